"""Segments of speech, and estimates of the times that a file leaves out."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from math import inf
from typing import NamedTuple, TypeAlias

from judou.text.units import find_units
from judou.transcripts.alignment import letter_offsets

Speaker: TypeAlias = str | int | None

_SLOW_UNIT = 0.3  # seconds


class Segment(NamedTuple):
    """A cue, a phrase or a word, with whichever of its times the file gives."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: Speaker = None
    words: Sequence["Segment"] = ()
    """Its words, if they have times or speakers of their own."""
    rough: bool = False
    """Whether the times may belong to a neighbouring word, so that a pause proves nothing."""
    is_sound: bool = False
    """Whether the file says that it describes a sound, and is not speech."""


class Letter(NamedTuple):
    letter: str
    start: float
    end: float
    speaker: Speaker = None
    stretch: int = -1
    """A number that goes up at each time that the file gives. Other times are estimates."""


def speaking_time(text: str) -> float:
    """Return the longest that a text is likely to take."""
    return _SLOW_UNIT * max(len(find_units(text)), 1)


def has_times(segments: Sequence[Segment]) -> bool:
    return any(
        each.start is not None or each.end is not None or has_times(each.words) for each in segments
    )


def time_letters(segments: Sequence[Segment]) -> Iterator[Letter]:
    """Share the time between two given times equally among the letters spoken in it."""
    stretches = _stretches(finest_parts(segments))
    end = 0.0
    for number, (words, following) in enumerate(pairwise([*stretches, [Segment("")]])):
        start, end = _bounds(words, end, following[0])
        letters = [(word, at) for word in words for at in letter_offsets(word.text)]
        steps = accumulate([(end - start) / len(letters)] * len(letters), initial=start)
        for (word, at), (begins, ends) in zip(letters, pairwise(steps), strict=True):
            stretch = -1 if word.rough else number
            yield Letter(word.text[at], round(begins, 3), round(ends, 3), word.speaker, stretch)


def finest_parts(segments: Sequence[Segment]) -> list[Segment]:
    """Return the spoken words of each segment that has any, and otherwise the segment itself."""
    return [part for segment in segments for part in _finest(segment)]


def _finest(segment: Segment) -> list[Segment]:
    """Words take from their segment the speaker and the times that they lack."""
    words = [
        word._replace(speaker=segment.speaker) if word.speaker is None else word
        for word in finest_parts(segment.words)
    ]
    if not words:
        return [segment] if letter_offsets(segment.text) else []
    if words[0].start is None:
        words[0] = words[0]._replace(start=segment.start)
    if words[-1].end is None:
        words[-1] = words[-1]._replace(end=segment.end)
    return words


def _stretches(words: list[Segment]) -> list[list[Segment]]:
    """Group the words that no time parts."""
    stretches: list[list[Segment]] = []
    for word in words:
        if not stretches or word.start is not None or stretches[-1][-1].end is not None:
            stretches.append([])
        stretches[-1].append(word)
    return stretches


def _bounds(words: list[Segment], previous_end: float, following: Segment) -> tuple[float, float]:
    start, end = words[0].start, words[-1].end
    is_open = start is None or end is None
    estimate = speaking_time(" ".join(word.text for word in words)) if is_open else 0
    if start is None:
        start = previous_end if end is None else min(max(previous_end, end - estimate), end)
    start = max(start, 0)
    next_start = inf if following.start is None or following.start < start else following.start
    if end is None:
        return start, min(start + estimate, next_start)
    if following.speaker == words[-1].speaker and start < next_start:
        end = min(end, next_start)  # captions may stay on screen after they have been spoken
    return start, max(start, end)
