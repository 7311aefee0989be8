"""Making edits to a text that a file keeps in pieces, or spells more than once.

Here a mark is an edit too, one that replaces nothing.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from judou.results import Edit
from judou.text.passages import split_passages
from judou.transcripts.alignment import letter_offsets, match_letters

_SPACE_BEFORE_HAN = regex.compile(r"[\t\p{Zs}]++(?=\p{Han}|[「『“《（])")


def edit_characters(edits: Sequence[Edit], text: str) -> list[str]:
    """Say what each character becomes. A new spelling and its mark go to the first character."""
    characters = list(text)
    owners = {}
    for edit in edits:
        if edit.start < edit.end:
            characters[edit.start : edit.end] = [edit.text] + [""] * (edit.end - edit.start - 1)
            owners[edit.end - 1] = edit.start
    for mark in edits:
        if mark.start == mark.end:
            characters[owners.get(mark.end - 1, mark.end - 1)] += mark.text
    return characters


def apply_edits(edits: Sequence[Edit], pieces: Sequence[str]) -> list[str]:
    """Edit the text that the pieces spell, and give it back in the same pieces."""
    characters = edit_characters(edits, "".join(pieces))
    bounds = pairwise(accumulate(map(len, pieces), initial=0))
    return ["".join(characters[start:end]) for start, end in bounds]


def split_capitals(edits: Iterable[Edit], text: str) -> Iterator[Edit]:
    """Make a change of case letter by letter, so that subwords and markup keep their places."""
    for edit in edits:
        old = text[edit.start : edit.end]
        if len(old) == len(edit.text) and old.lower() == edit.text.lower():
            yield from (Edit(at, at + 1, new) for at, new in enumerate(edit.text, edit.start))
        else:
            yield edit


def close_up(edits: Sequence[Edit], text: str) -> list[Edit]:
    """Add the edits by which a Chinese mark replaces the space that stood for it."""
    marks = (edit for edit in edits if edit.start == edit.end and not edit.text.isascii())
    spaces = (_SPACE_BEFORE_HAN.match(text, mark.end) for mark in marks)
    return [*edits, *(Edit(*space.span(), "") for space in spaces if space)]


class EditedWord(NamedTuple):
    text: str
    continues: bool
    """Whether an edit that began in an earlier word took some of this one."""


def copy_edits(edits: Sequence[Edit], source: str, words: Sequence[str]) -> list[EditedWord]:
    """Make the edits of `source` to words or segments that spell the same speech."""
    pieces = list(_kept_apart(words))
    target = "".join(pieces)
    own = edits if target == source else list(_align(edits, source, target))
    taken = {at for edit in own for at in range(edit.start + 1, edit.end)}
    texts = apply_edits(close_up(own, target), pieces)
    starts = accumulate(map(len, pieces), initial=0)
    return [EditedWord(text, at in taken) for text, at in zip(texts, starts, strict=False)][::2]


def _kept_apart(words: Sequence[str]) -> Iterator[str]:
    """Words may have been stripped of the spaces between them."""
    for word, following in pairwise([*words, ""]):
        yield word
        yield " " if following[:1].isalnum() else ""


def _align(edits: Sequence[Edit], source: str, target: str) -> Iterator[Edit]:
    """An edit is left out where the target says something else, or has a mark already."""
    source_letters, target_letters = letter_offsets(source), letter_offsets(target)
    counterparts = match_letters(
        (source[at] for at in source_letters), (target[at] for at in target_letters)
    )
    place_after_letter = {
        bisect_left(target_letters, unit.end) - 1: unit.end + gap.mark_at
        for passage in split_passages(target)
        for unit, gap in zip(passage.units, passage.gaps, strict=True)
        if gap.mark_at is not None
    }
    for edit in edits:
        first, last = bisect_left(source_letters, edit.start), bisect_left(source_letters, edit.end)
        if last - 1 not in counterparts:
            continue
        final = counterparts[last - 1][-1]
        if edit.start == edit.end:
            if final in place_after_letter:
                yield Edit(place_after_letter[final], place_after_letter[final], edit.text)
        elif first in counterparts:
            start, end = target_letters[counterparts[first][0]], target_letters[final] + 1
            if _bare(source[edit.start : edit.end]) == _bare(target[start:end]):
                yield Edit(start, end, edit.text)


def _bare(text: str) -> str:
    return "".join(text.lower().split())
