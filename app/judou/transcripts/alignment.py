"""Carrying places from one spelling of some speech to another.

A recogniser spells its result several times: as a text, as segments and as tokens. These differ in
spacing, case and punctuation, and now and then in a word, so they are matched letter by letter.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import regex
from rapidfuzz.distance import Levenshtein

from judou.results import Punctuated
from judou.text.markup import blank_tags
from judou.text.passages import split_passages

_LETTER = regex.compile(r"[\p{L}\p{N}]")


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


def copy_marks(result: Punctuated, pieces: Sequence[str]) -> list[str]:
    """Insert the marks of timed speech into pieces that, joined, spell the same speech."""
    marks = _find_places(result, "".join(pieces))
    bounds = pairwise(accumulate(map(len, pieces), initial=0))
    return [
        "".join(character + marks.get(at, "") for at, character in enumerate(piece, start + 1))
        for piece, (start, _) in zip(pieces, bounds, strict=True)
    ]


def copy_marks_to_words(result: Punctuated, words: Sequence[str]) -> list[str]:
    """As `copy_marks`, for pieces that may have been stripped of the spaces between them."""
    return copy_marks(result, list(_kept_apart(words)))[::2]


def _kept_apart(words: Sequence[str]) -> Iterator[str]:
    for word, following in pairwise([*words, ""]):
        yield word
        yield " " if following[:1].isalnum() else ""


def _find_places(result: Punctuated, target: str) -> dict[int, str]:
    source = result.source_text or ""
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
    return {
        place_after_letter[letter]: mark.mark
        for mark in result.marks
        if (letter := counterparts.get(bisect_left(source_letters, mark.offset) - 1)) is not None
        and letter in place_after_letter
    }
