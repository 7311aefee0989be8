"""New SRT and WebVTT cues, which end where sentences do."""

import html
from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import inf
from typing import NamedTuple

from judou.text.markup import tidy, unspace
from judou.transcripts.edits import edit_characters
from judou.transcripts.segments import Speaker, speaking_time
from judou.transcripts.timing import TimedUnit
from judou.transcripts.transcript import Answer, TranscriptError
from judou.transcripts.writers.line_breaks import LONGEST_CUE, CueSize, break_into_cues
from judou.transcripts.writers.recordings import LATE_MARKS, speaker_names, split_recordings
from judou.transcripts.writers.words import PAUSE, Piece, width

_FLASH = 0.5  # seconds; nobody can read a briefer cue


class _NewCue(NamedTuple):
    start: float
    end: float
    text: str


def write_subtitles(
    answers: Iterable[Answer], size: CueSize, *, webvtt: bool, named: bool
) -> Iterator[str]:
    timed = [_with_times(answer) for answer in answers]
    cues = sorted(_cues(timed, size, webvtt, named), key=lambda cue: cue.start)
    if webvtt:
        yield "WEBVTT\n\n"
    for number, (cue, following) in enumerate(pairwise([*cues, _NewCue(inf, inf, "")]), 1):
        times = (cue.start, _end(cue, following.start))
        start, end = (_clock(time, "." if webvtt else ",") for time in times)
        yield f"{number}\n{start} --> {end}\n{cue.text}\n\n"


def _with_times(answer: Answer) -> Answer:
    if answer.result.sentences and not answer.transcript.segments:
        raise TranscriptError(f"{answer.transcript.place} has no times to make subtitles from")
    return answer


def _cues(answers: list[Answer], size: CueSize, webvtt: bool, named: bool) -> Iterator[_NewCue]:
    if others := list(split_recordings(answers))[1:]:
        place = others[0][0].transcript.place
        raise TranscriptError(f"{place} starts another recording; subtitles hold one")
    names = speaker_names(answers) if named else {}
    for answer in answers:
        characters = edit_characters(answer.edits, answer.transcript.text)
        yield from _take_sounds(answer, characters)
        for speaker, left, right in _sentences(answer):
            name = names.get(speaker)
            prefix = _name_prefix(name, webvtt) if name else ""
            pieces = _pieces(answer, characters, left, right)
            for lines in break_into_cues(pieces, size, 0 if webvtt else width(prefix)):
                text = "\n".join("".join(each.text for each in line).strip() for line in lines)
                shown = html.escape(text, False) if webvtt else text
                yield _NewCue(lines[0][0].start, lines[-1][-1].end, prefix + shown)


def _sentences(answer: Answer) -> list[tuple[Speaker, int, int]]:
    """Give each one's speaker and range. One too brief to read joins its neighbour."""
    found: list[tuple[Speaker, int, int]] = []
    before: list[TimedUnit] = []
    for sentence in answer.result.sentences:
        left, right = answer.locate(sentence.start, sentence.end)
        units = answer.transcript.timing.units_in(left, right)
        if before and _belong_together(before, units):
            found[-1] = (*found[-1][:2], right)
        else:
            found.append((units[0].speaker, left, right))
        before = units
    return found


def _belong_together(before: list[TimedUnit], after: list[TimedUnit]) -> bool:
    is_brief = min(units[-1].end - units[0].start for units in (before, after)) < _FLASH
    pause = after[0].start - before[-1].end
    return is_brief and pause <= PAUSE and before[-1].turn == after[0].turn


def _name_prefix(name: str, webvtt: bool) -> str:
    return f"<v {html.escape(name, False)}>" if webvtt else f"{name}: "


def _take_sounds(answer: Answer, characters: list[str]) -> Iterator[_NewCue]:
    """Move each sound that is not a sentence already out of `characters`, and into a cue."""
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
            pieces.append(Piece(text if pieces else text.lstrip(LATE_MARKS), unit.start, unit.end))
    return pieces


def _end(cue: _NewCue, next_start: float) -> float:
    """A cue must be on screen for a while, and one drawn-out word must not stay there."""
    if cue.end - cue.start >= _FLASH:
        return min(cue.end, cue.start + LONGEST_CUE)
    wanted = _FLASH if cue.end > cue.start else max(speaking_time(cue.text), _FLASH)
    end = cue.start + min(wanted, LONGEST_CUE)
    return max(cue.end, min(end, next_start)) if next_start > cue.start else end


def _clock(time: float, point: str) -> str:
    seconds, milliseconds = divmod(round(time * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{point}{milliseconds:03}"
