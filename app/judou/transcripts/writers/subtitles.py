"""New SRT and WebVTT cues, which end where sentences do."""

import html
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple
from unicodedata import east_asian_width

from judou.results import Sentence
from judou.text.marks import KIND_OF_MARK
from judou.text.markup import tidy, unspace
from judou.transcripts.edits import apply_edits
from judou.transcripts.transcript import Answer, TranscriptError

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


def write_subtitles(answers: Iterable[Answer], *, webvtt: bool, tidied: bool) -> Iterator[str]:
    cues = _all_cues(answers, tidied)
    if webvtt:
        yield "WEBVTT\n\n"
    for number, cue in enumerate(cues, 1):
        start, end = (_clock(time, "." if webvtt else ",") for time in (cue.start, cue.end))
        text = "\n".join(cue.lines)
        yield f"{number}\n{start} --> {end}\n{html.escape(text, False) if webvtt else text}\n\n"


def _clock(time: float, point: str) -> str:
    seconds, milliseconds = divmod(round(time * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{point}{milliseconds:03}"


def _all_cues(answers: Iterable[Answer], tidied: bool) -> list[NewCue]:
    cues: list[NewCue] = []
    recordings = set()
    latest_starts: dict[str, float] = {}
    for answer in (answer for answer in answers if answer.result.sentences):
        place, labels = answer.transcript.place, answer.transcript.labels
        if not answer.transcript.segments:
            raise TranscriptError(f"{place} has no times to make subtitles from")
        own = list(_sentence_cues(answer, tidied))
        recordings.add(str(labels.get("file", labels.get("key"))))
        channel = str(labels.get("channel"))
        if len(recordings) > 1 or own[0].start <= latest_starts.get(channel, -1):
            raise TranscriptError(f"{place} starts another recording; subtitles hold one")
        latest_starts[channel] = own[-1].start
        cues += own
    return sorted(cues, key=lambda cue: cue.start)


def _sentence_cues(answer: Answer, tidied: bool) -> Iterator[NewCue]:
    """Give each sentence a cue, or several if two lines cannot hold it."""
    marked = apply_edits(answer.edits, answer.transcript.text)
    for sentence in answer.result.sentences:
        for lines in _cues(list(_pieces(answer, marked, sentence))):
            texts = [unspace("".join(piece.text for piece in line)) for line in lines]
            shown = [tidy(text) if tidied else text for text in texts]
            yield NewCue(lines[0][0].start, lines[-1][-1].end, shown)


def _pieces(answer: Answer, marked: list[str], sentence: Sentence) -> Iterator[_Piece]:
    left, right = answer.locate(sentence.start, sentence.end)
    before = ""
    for unit in answer.transcript.timing.units_in(left, right):
        text = "".join(marked[max(left, unit.left) : min(right, unit.right)])
        text = unspace(before + text)[len(before) :]
        before = text[-1:]
        yield _Piece(text, unit.start, unit.end, breaks_well=before in KIND_OF_MARK)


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
