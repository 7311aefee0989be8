"""Segments of speech, and estimates of the times that a file leaves out."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from judou.text.joining import are_subwords, space_words
from judou.text.syllables import count_syllables, speaking_time
from judou.text.timed_text import Speaker, share_time
from judou.transcripts.alignment import letter_offsets

_MOST_SKIPPED = 100  # So many characters of the text may lie between two segments.


class Segment(NamedTuple):
    """A cue, a phrase or a word, with whichever of its times the file gives."""

    text: str
    start: float | None = None
    end: float | None = None
    speaker: Speaker = None
    words: Sequence["Segment"] = ()
    """Its words, if the file gives them times or speakers."""
    is_estimate: bool = False
    """Whether its start is only estimated, so that a pause before it proves nothing."""
    is_sound: bool = False
    """Whether the file says that it describes a sound, and is not speech."""
    no_speech_prob: float = 0
    compression_ratio: float = 0


def has_times(segments: Sequence[Segment]) -> bool:
    return any(
        each.start is not None or each.end is not None or has_times(each.words) for each in segments
    )


def locate_segments(text: str, segments: Sequence[Segment]) -> Iterator[tuple[int, int, Segment]]:
    """Yield the start and end of each segment that the text spells in just the same way."""
    end = 0
    for segment in segments:
        said = segment.text.strip()
        if said and (start := text.find(said, end, end + len(said) + _MOST_SKIPPED)) >= 0:
            end = start + len(said)
            yield start, end, segment


def join_segments(segments: Sequence[Segment]) -> str:
    """Join segments or words as a request's words are joined."""
    subwords = are_subwords(segment.text for segment in segments)
    return "".join(space_words(((each.text, each.speaker) for each in segments), subwords=subwords))


def estimate_times(segments: Sequence[Segment]) -> Iterator[Segment]:
    """Yield the finest parts with both times. The words between two given times share them."""
    stretches = _stretches(finest_parts(segments))
    end = 0.0
    for words, following in pairwise([*stretches, [Segment("")]]):
        start, end = (round(time, 3) for time in _bounds(words, end, following[0]))
        shares = share_time(start, end, [count_syllables(word.text) for word in words])
        for index, (word, times) in enumerate(zip(words, shares, strict=True)):
            is_estimate = word.is_estimate or index > 0
            yield Segment(word.text, *times, word.speaker, is_estimate=is_estimate)


def finest_parts(segments: Sequence[Segment]) -> list[Segment]:
    """Return the spoken words of each segment that has any, and otherwise the segment itself."""
    return [part for segment in segments for part in _finest(segment)]


def _finest(segment: Segment) -> list[Segment]:
    """Words take from their segment the speaker and the times that they lack."""
    has_speaker = segment.speaker is not None
    words = [
        word._replace(speaker=segment.speaker) if word.speaker is None and has_speaker else word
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
        end = min(end, next_start)  # Captions may stay on screen after they have been spoken.
    return start, max(start, end)
