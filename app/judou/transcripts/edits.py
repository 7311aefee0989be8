"""Making edits to a text that a file keeps in pieces, or spells more than once.

A recogniser spells its result several times: as a text, as segments and as tokens. These differ in
spacing, case and punctuation, and now and then in a word, so they are matched letter by letter.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex
from rapidfuzz.distance import Levenshtein

from judou.text.markup import blank_tags
from judou.text.passages import split_passages

_LETTER = regex.compile(r"[\p{L}\p{N}]")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def apply_edits(edits: Iterable[Edit], pieces: Sequence[str]) -> list[str]:
    """Edit the text that the pieces spell. A mark joins the piece before it."""
    characters = list("".join(pieces))
    for edit in edits:
        characters[edit.end - 1] += edit.text
    bounds = pairwise(accumulate(map(len, pieces), initial=0))
    return ["".join(characters[start:end]) for start, end in bounds]


def copy_edits(edits: Sequence[Edit], source: str, words: Sequence[str]) -> list[str]:
    """Make the edits of `source` to words or segments that spell the same speech."""
    pieces = list(_kept_apart(words))
    return apply_edits(_align(edits, source, "".join(pieces)), pieces)[::2]


def letter_offsets(text: str) -> list[int]:
    return [letter.start() for letter in _LETTER.finditer(blank_tags(text))]


def match_letters(source: Sequence[str], target: Sequence[str]) -> dict[int, int]:
    """Map the index of each letter that has a counterpart to the index of that counterpart."""
    folded = [[letter.lower() for letter in letters] for letters in (source, target)]
    return {
        block.src_start + step: block.dest_start + step
        for block in Levenshtein.opcodes(*folded, score_hint=64)
        if block.tag in ("equal", "replace")
        for step in range(block.src_end - block.src_start)
    }


def _kept_apart(words: Sequence[str]) -> Iterator[str]:
    """Words may have been stripped of the spaces between them."""
    for word, following in pairwise([*words, ""]):
        yield word
        yield " " if following[:1].isalnum() else ""


def _align(edits: Sequence[Edit], source: str, target: str) -> Iterator[Edit]:
    source_letters, target_letters = letter_offsets(source), letter_offsets(target)
    counterparts = match_letters(
        [source[at] for at in source_letters], [target[at] for at in target_letters]
    )
    place_after_letter = {
        bisect_left(target_letters, unit.end) - 1: unit.end + gap.mark_at
        for passage in split_passages(target)
        for unit, gap in zip(passage.units, passage.gaps, strict=True)
        if gap.mark_at is not None
    }
    for edit in edits:
        letter = counterparts.get(bisect_left(source_letters, edit.end) - 1)
        if letter is not None and letter in place_after_letter:
            yield Edit(place_after_letter[letter], place_after_letter[letter], edit.text)
