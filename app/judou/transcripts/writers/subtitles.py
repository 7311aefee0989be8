"""New SRT and WebVTT cues, which end where sentences do."""

import html
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import inf
from typing import NamedTuple

from judou.text.markup import tidy, unspace
from judou.transcripts.edits import edit_characters
from judou.transcripts.segments import speaking_time
from judou.transcripts.transcript import Answer, TranscriptError
from judou.transcripts.writers.line_breaks import (
    LONGEST_CUE,
    CueSize,
    Piece,
    break_into_cues,
    width,
)
from judou.transcripts.writers.recordings import speaker_names, split_recordings


class _NewCue(NamedTuple):
    start: float
    end: float
    text: str


def write_subtitles(
    answers: Iterable[Answer], size: CueSize, *, webvtt: bool, named: bool
) -> Iterator[str]:
    recording = _only_recording(answers)
    cues = sorted(_cues(recording, size, webvtt, named), key=lambda cue: cue.start)
    if webvtt:
        yield "WEBVTT\n\n"
    for number, (cue, following) in enumerate(pairwise([*cues, _NewCue(inf, inf, "")]), 1):
        times = (cue.start, _end(cue, following.start))
        start, end = (_clock(time, "." if webvtt else ",") for time in times)
        yield f"{number}\n{start} --> {end}\n{cue.text}\n\n"


def _only_recording(answers: Iterable[Answer]) -> list[Answer]:
    recordings = split_recordings(answer for answer in answers if answer.result.sentences)
    recording = next(recordings, [])
    if untimed := [each.transcript for each in recording if not each.transcript.segments]:
        raise TranscriptError(f"{untimed[0].place} has no times to make subtitles from")
    if other := next(recordings, None):
        place = other[0].transcript.place
        raise TranscriptError(f"{place} starts another recording; subtitles hold one")
    return recording


def _cues(recording: list[Answer], size: CueSize, webvtt: bool, named: bool) -> Iterator[_NewCue]:
    names = speaker_names(recording) if named else {}
    for answer in recording:
        characters = edit_characters(answer.edits, answer.transcript.text)
        yield from _take_sounds(answer, characters)
        for sentence in answer.result.sentences:
            name = names.get(answer.speaker(sentence))
            prefix = _name_prefix(name, webvtt) if name else ""
            pieces = _pieces(answer, characters, *answer.locate(sentence.start, sentence.end))
            for lines in break_into_cues(pieces, size, 0 if webvtt else width(prefix)):
                text = "\n".join("".join(each.text for each in line).strip() for line in lines)
                shown = html.escape(text, False) if webvtt else text
                yield _NewCue(lines[0][0].start, lines[-1][-1].end, prefix + shown)


def _name_prefix(name: str, webvtt: bool) -> str:
    return f"<v {html.escape(name, False)}>" if webvtt else f"{name}: "


def _take_sounds(answer: Answer, characters: list[str]) -> Iterator[_NewCue]:
    """Move each sound that is in no sentence of its own out of `characters`, and into a cue."""
    for left, right, start, end, has_units in answer.transcript.timing.sounds:
        if not has_units:
            text = " ".join(answer.transcript.text[left:right].split())
            characters[left:right] = " " * (right - left)
            if shown := tidy(text) if answer.tidied else text:
                yield _NewCue(start, end, shown)


def _pieces(answer: Answer, characters: list[str], left: int, right: int) -> list[Piece]:
    pieces: list[Piece] = []
    for unit in answer.transcript.timing.units_in(left, right):
        own = characters[max(left, unit.left) : min(right, unit.right)]
        before = pieces[-1].text[-1:] if pieces else ""
        text = before + "".join(own)
        text = unspace(tidy(text) if answer.tidied else text)[len(before) :]
        if pieces and not (own[0] and text):  # an edit has made it part of the unit before
            pieces[-1] = Piece(pieces[-1].text + text, pieces[-1].start, unit.end)
        else:
            pieces.append(Piece(text, unit.start, unit.end))
    return pieces


def _end(cue: _NewCue, next_start: float) -> float:
    """A cue must be on screen for a while, and one drawn-out word must not stay there."""
    if cue.end > cue.start:
        return min(cue.end, cue.start + LONGEST_CUE)
    end = cue.start + min(speaking_time(cue.text), LONGEST_CUE)
    return min(end, next_start) if next_start > cue.start else end


def _clock(time: float, point: str) -> str:
    seconds, milliseconds = divmod(round(time * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{point}{milliseconds:03}"
