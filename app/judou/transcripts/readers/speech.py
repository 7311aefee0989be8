"""The speech in one recogniser's result: its text, in an order that can be read, and its times."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

import regex

from judou.text.markup import blank_tags
from judou.text.timed_text import Speaker
from judou.text.word_times import Interval, order_turns
from judou.transcripts.readers.layouts import (
    SPEAKER,
    Items,
    Layout,
    has_channels,
    read_segments,
    read_speaker,
    read_times,
)
from judou.transcripts.readers.paths import Json, get, text_of
from judou.transcripts.readers.times import DATES, SECONDS, in_seconds
from judou.transcripts.segments import Segment, has_times, join_segments
from judou.transcripts.transcript import TranscriptError

# A text may be shorter than its words, because it has their numbers in figures.
_MOST_SHRINKAGE = 2
_LONGEST_NUMBER = 30  # This is in letters.
_NAME_BEFORE_TEXT = regex.compile(r"\s*+([^:：\n]{1,60})[:：]")


class Speech:
    """Its times are in the result's unit until `count_in` has been called."""

    def __init__(self, layout: Layout, result: Json) -> None:
        segments, words = read_segments(layout, result)
        self.text = text_of(result, layout.text)
        if _names_speakers(self.text, segments) or _leaves_speech_out(self.text, segments or words):
            self.text = _join(segments, words)
        timed = next(filter(has_times, (words, segments)), None) or _record_times(result, self.text)
        self._are_words = timed is words
        self.segments = _said_by(_record_speaker(result), timed)
        self.per_second: float = SECONDS
        self.word_order: Sequence[int] = range(len(words))
        """The index in the result of each word that is listed apart from the segments."""
        place = layout.words if self._are_words else layout.segments
        self.is_mixed = bool(timed) and has_channels(place, result)
        """Whether people talk at once, so that the result's whole text shuffles their words."""

    def count_in(self, per_second: float) -> None:
        """Turn the times into seconds, and put each turn that is talked over in one piece."""
        self.per_second, self.segments = per_second, in_seconds(self.segments, per_second)
        if self._are_words:
            self.word_order = order_turns(_intervals(self.segments))
            self.segments = [self.segments[index] for index in self.word_order]
            self.is_mixed |= any(later < earlier for earlier, later in pairwise(self.word_order))
        if self.is_mixed:
            self.text = _join(self.segments, [])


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
        start, end = read_times(Items(""), result, "")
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


def _intervals(words: Sequence[Segment]) -> list[Interval]:
    """A word without times, such as a mark, stays with the one before it."""
    intervals = [Interval(0, 0)]
    for word in words:
        if word.start is None:
            intervals.append(intervals[-1])
        else:
            intervals.append(Interval(word.start, word.end or word.start, word.speaker))
    return intervals[1:]
