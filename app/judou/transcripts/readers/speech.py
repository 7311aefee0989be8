"""The speech in one recogniser's result: its text, in an order that can be read, and its times."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

import regex

from judou.text.markup import blank_tags
from judou.text.timed_text import Speaker
from judou.text.word_times import Interval, order_turns
from judou.transcripts.readers.clock import SECONDS, Clock, in_seconds, read_time
from judou.transcripts.readers.layouts import (
    DURATION,
    END,
    SPEAKER,
    START,
    Layout,
    has_channels,
    read_segments,
    read_speaker,
)
from judou.transcripts.readers.paths import Json, get, text_of
from judou.transcripts.readers.unknown_times import DATES
from judou.transcripts.segments import Segment, has_times, join_segments
from judou.transcripts.transcript import TranscriptError

# A text may be shorter than its words, because it has their numbers in figures.
_MOST_SHRINKAGE = 2
_LONGEST_NUMBER = 30  # letters
_NAME_BEFORE_TEXT = regex.compile(r"\s*+([^:：\n]{1,60})[:：]")


class Speech(NamedTuple):
    text: str
    segments: list[Segment]
    """In seconds, or empty if the result has no times."""
    per_second: float
    """The unit of the result's own times."""
    word_order: Sequence[int]
    """The index in the result of each word that is listed apart from the segments."""
    is_mixed: bool
    """Whether people talk at once, so that the result's whole text shuffles their words."""


def read_speech(layout: Layout, result: Json, clock: Clock) -> Speech:
    segments, words = read_segments(layout, result)
    text = text_of(result, layout.text)
    if _names_speakers(text, segments) or _leaves_speech_out(text, segments or words):
        text = _join(segments, words)
    timed = next(filter(has_times, (words, segments)), None) or _record_times(result, text)
    order: Sequence[int] = range(len(words))
    if not timed:
        return Speech(text, [], SECONDS, order, is_mixed=False)

    are_words = timed is words
    per_second = layout.per_second or clock.per_second(timed)
    timed = _said_by(_record_speaker(result), in_seconds(timed, per_second))
    if are_words:
        order = order_turns(_spans(timed))
        timed = [timed[index] for index in order]
    is_mixed = has_channels(layout.words if are_words else layout.segments, result) or any(
        later < earlier for earlier, later in pairwise(order)
    )
    if is_mixed:
        text = _join(timed, [])
    return Speech(text, timed, per_second, order, is_mixed)


def _names_speakers(text: str, segments: Sequence[Segment]) -> bool:
    """OpenAI's diarised text has `A: ` before each turn, though nobody said it."""
    name = _NAME_BEFORE_TEXT.match(text)
    first = next((segment for segment in segments if segment.text.strip()), None)
    if not name or not first or first.speaker is None:
        return False
    return str(first.speaker) in name[1] and not first.text.lstrip().startswith(name[1])


def _leaves_speech_out(text: str, parts: Sequence[Segment]) -> bool:
    """Tell whether the whole text is missing, or is only an excerpt of what the parts say."""
    letters = sum(map(str.isalnum, text))
    said = sum(each.isalnum() for part in parts for each in blank_tags(part.text))
    return not text or said > _MOST_SHRINKAGE * letters + _LONGEST_NUMBER


def _join(segments: Sequence[Segment], words: Sequence[Segment]) -> str:
    if any(segment.text for segment in segments):
        return join_segments(segments)
    return join_segments(words or [word for segment in segments for word in segment.words])


def _record_times(result: Json, text: str) -> list[Segment]:
    """An utterance's `start` and `end` can time its subtitles, but may be anything else too."""
    with suppress(TranscriptError):
        start, end = (read_time(get(result, path), path) for path in (START, END))
        if start is not None and end is None and get(result, DURATION) is not None:
            end = start + (read_time(get(result, DURATION), DURATION) or 0)
        if start is not None and end is not None and 0 <= start < DATES and 0 <= end < DATES:
            return [Segment(text, start, end)]
    return []


def _record_speaker(result: Json) -> Speaker:
    with suppress(TranscriptError):
        return read_speaker(get(result, SPEAKER), "speaker")
    return None


def _said_by(speaker: Speaker, segments: list[Segment]) -> list[Segment]:
    if speaker is None:
        return segments
    return [each._replace(speaker=speaker) if each.speaker is None else each for each in segments]


def _spans(words: Sequence[Segment]) -> list[Interval]:
    """A word without times, such as a mark, stays with the one before it."""
    spans = [Interval(0, 0)]
    for word in words:
        if word.start is None:
            spans.append(spans[-1])
        else:
            spans.append(Interval(word.start, word.end or word.start, word.speaker))
    return spans[1:]
