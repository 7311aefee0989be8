"""New subtitle cues, cut at sentence ends."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple
from unicodedata import east_asian_width

from judou.requests import Word
from judou.results import Punctuated
from judou.text.marks import KIND_OF_MARK
from judou.text.markup import tidy
from judou.text.passages import split_passages
from judou.text.timeline import Timeline
from judou.transcripts.timing import unit_spans

_LINE_WIDTH = 42  # columns, of which a Han character takes two


class NewCue(NamedTuple):
    start: float
    end: float
    lines: list[str]


class _Piece(NamedTuple):
    """A unit and its marks. No line is broken inside one."""

    text: str
    start: float
    end: float
    breaks_well: bool


def recut(words: Sequence[Word], result: Punctuated, *, tidied: bool) -> Iterator[NewCue]:
    """Give each sentence a cue, or several if two lines cannot hold it."""
    timeline = Timeline(words)
    marks = {mark.offset: mark.mark for mark in result.marks}
    for sentence in result.sentences:
        pieces = list(_pieces(timeline, marks, sentence.start, sentence.end))
        for lines in _cues(pieces):
            texts = ["".join(piece.text for piece in line).strip() for line in lines]
            shown = [tidy(text) if tidied else text for text in texts]
            yield NewCue(lines[0][0].start, lines[-1][-1].end, shown)


def _pieces(timeline: Timeline, marks: dict[int, str], start: int, end: int) -> Iterator[_Piece]:
    source = timeline.text
    for passage in split_passages(source[start:end]):
        for (left, right), unit in zip(unit_spans(passage), passage.units, strict=True):
            own = range(start + left, start + right)
            text = "".join(source[at] + marks.get(at + 1, "") for at in own)
            times = timeline.times(start + unit.start, start + unit.end)
            yield _Piece(text, *times, breaks_well=text[-1] in KIND_OF_MARK)


def _cues(pieces: list[_Piece]) -> Iterator[list[list[_Piece]]]:
    width = sum(map(_width, pieces))
    if len(pieces) == 1 or width <= _LINE_WIDTH:
        yield [pieces]
    elif two_lines := _halve(pieces, widest=_LINE_WIDTH):
        yield two_lines
    else:
        for half in _halve(pieces, widest=width * 3 // 4) or _halve(pieces, widest=width):
            yield from _cues(half)


def _halve(pieces: list[_Piece], widest: int) -> list[list[_Piece]]:
    """Cut after a mark, or else in the longest pause, or else in the middle, if both sides fit."""
    *befores, total = accumulate(map(_width, pieces))
    ranked = [
        (left.breaks_well, round(right.start - left.end, 1), -abs(2 * before - total), cut)
        for cut, (left, right, before) in enumerate(
            zip(pieces, pieces[1:], befores, strict=False), 1
        )
        if max(before, total - before) <= widest
    ]
    if not ranked:
        return []
    cut = max(ranked)[-1]
    return [pieces[:cut], pieces[cut:]]


def _width(piece: _Piece) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in piece.text)
