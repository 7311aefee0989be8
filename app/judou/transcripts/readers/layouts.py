"""Descriptions of where a recogniser's JSON keeps its text and times, and how to follow them."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import isnan
from typing import Any, Literal, TypeAlias, TypeVar

from judou.text.timed_text import Speaker
from judou.transcripts.options import Vendor
from judou.transcripts.readers.paths import Json, get, name_of, select, text_of
from judou.transcripts.readers.times import VENDOR_UNITS, in_seconds, read_time
from judou.transcripts.segments import Segment, finest_parts
from judou.transcripts.transcript import Answer, TranscriptError

WordReader: TypeAlias = Callable[[Json], list[Segment]]
"""A reader of words that are not objects, such as a list of tokens beside a list of times."""

_Field = TypeVar("_Field")

POSITION = "#"
START = "start|start_time|startTime|begin_time|beginTime|begin|start_ms|start_sec|start_seconds"
END = "end|end_time|endTime|end_ms|end_sec|end_seconds"
DURATION = "duration|dur"
SPEAKER = "speaker|speaker_id|speakerId|speaker_label|spk"


@dataclass(frozen=True)
class Items:
    """The objects that each hold a segment or a word. Other paths start from such an object."""

    path: str
    text: str = "text"
    start: str = START
    end: str = END
    duration: str = DURATION
    speaker: str = SPEAKER
    channel: str = ""
    """A path, or `POSITION` if each item is a channel."""
    mark: str = ""
    """Where the mark after a word is kept, if that is apart from its text."""
    words: Sequence["Items | WordReader"] = ()
    """Where a segment's words may be. The first place that has any gives the times."""
    gets: Literal["marks", "edits", "nothing"] = "marks"
    """What is written back. A list that the recogniser never punctuates gets only edits."""
    are_words: bool = False
    """Whether items merge when an edit spans them, as 二十 and 五 do in 25, and go if dropped."""
    are_relative: bool = False
    """Whether the times count from the start of the segment."""
    per_unit: float = 1
    """How many of these items' ticks make one unit of the layout's other times."""


@dataclass(frozen=True)
class Layout:
    vendor: Vendor | None
    """Whose layout it is, or None if many programs write it."""
    sign: Sequence[str] | Callable[[Json], bool]
    """The paths that its results have, and no others'."""
    per_second: float | None = None
    """The unit of its times, if that is not its vendor's usual one."""
    root: str = ""
    """Where the other paths start, if a result has that wrapper."""
    text: str = "text"
    """The whole text. Without one, the segments or words are joined."""
    segments: Items | None = None
    words: Items | WordReader | None = None
    """Words that are listed apart from the segments."""
    copies: Sequence[Items] = ()
    """Further spellings of the speech, which are only written to."""
    other_keys: Sequence[str] = ()
    """The keys that a `WordReader` reads."""
    finish: Callable[[Json, Answer, float], None] | None = None
    """Any last changes to a result whose text has been edited, given the unit of its times."""

    @property
    def unit(self) -> float | None:
        """Its times' count per second, or None if that differs from file to file."""
        return self.per_second or (VENDOR_UNITS[self.vendor] if self.vendor else None)


def find_items(items: Items, holders: Sequence[Json]) -> list[Json]:
    """Channels come one after another, so that overlapping talk does not shred sentences."""
    return [item for _, item in _by_channel(items, holders)]


def has_channels(items: Items | WordReader | None, result: Json) -> bool:
    if not isinstance(items, Items) or not items.channel:
        return False
    return len({channel for channel, _ in _by_channel(items, [result])}) > 1


def read_segments(layout: Layout, result: Json) -> tuple[list[Segment], list[Segment]]:
    """Give the segments, and any words listed apart from them, in the file's own unit of time."""
    segments, words = (
        _read(place, result) if place else [] for place in (layout.segments, layout.words)
    )
    return segments, list(_with_speakers(words, segments))


def read_times(items: Items, item: Json, place: str) -> tuple[float | None, float | None]:
    start, end = (_field(item, path, place, read_time) for path in (items.start, items.end))
    if start is not None and end is None:
        duration = _field(item, items.duration, place, read_time)
        end = None if duration is None else start + duration
    return start, end


def read_speaker(value: Any, name: str) -> Speaker:
    """A table's column of numbers turns into floats once it has a gap, so 1.0 is speaker 1."""
    if isinstance(value, float):
        if isnan(value):
            return None
        return int(value) if value.is_integer() else str(value)
    if isinstance(value, str):
        return value.encode(errors="replace").decode() or None
    if isinstance(value, int | None):
        return value
    raise TranscriptError(f"{name}: expected a name or a number")


def _by_channel(items: Items, holders: Sequence[Json]) -> list[tuple[str, Json]]:
    found = [item for holder in holders for item in select(holder, items.path)]
    if not all(isinstance(item, dict) for item in found):
        raise TranscriptError(f"{items.path.split('|')[0].removesuffix('.*')}: expected objects")
    if items.channel == POSITION:
        return [(str(index), item) for index, item in enumerate(found)]
    # A mark that is an item of its own names no channel, and belongs with the word before it.
    named = (get(item, items.channel) for item in found)
    channels: Iterator[object] = accumulate(named, lambda last, new: last if new is None else new)
    return sorted(zip(map(str, channels), found, strict=True), key=lambda pair: pair[0])


def _read(items: Items | WordReader, holder: Json, origin: Segment | None = None) -> list[Segment]:
    if not isinstance(items, Items):
        return items(holder)
    found = _by_channel(items, [holder])
    first_step, dot, rest = items.path.partition(".")
    path = name_of(holder, first_step) + dot + rest
    segments = [
        _read_item(items, item, path.replace("*", str(index), 1))
        for index, (_, item) in enumerate(found)
    ]
    if items.per_unit != 1:
        segments = in_seconds(segments, items.per_unit)
    if items.are_relative and origin:
        segments = _counted_from(origin, segments)
    if found and found[0][0] != found[-1][0]:
        channels = [channel for channel, _ in found]
        if not _speakers_tell_channels_apart(segments, channels):
            return [*map(_on_channel, segments, channels)]
    return segments


def _field(item: Json, path: str, place: str, read: Callable[[Any, str], _Field]) -> _Field | None:
    value = get(item, path)
    return None if value is None else read(value, f"{place}.{name_of(item, path)}")


def _read_item(items: Items, item: Json, place: str) -> Segment:
    segment = Segment(
        text_of(item, items.text) + text_of(item, items.mark),
        *read_times(items, item, place),
        _field(item, items.speaker, place, read_speaker),
        is_sound=item.get("type") == "audio_event",
        no_speech_prob=_figure(item.get("no_speech_prob")),
        compression_ratio=_figure(item.get("compression_ratio")),
    )
    for listed in items.words:
        if words := _read(listed, item, segment):
            return segment._replace(words=words)
    return segment


def _figure(value: Any) -> float:
    return value if isinstance(value, int | float) else 0


def _counted_from(origin: Segment, words: list[Segment]) -> list[Segment]:
    """Some of Tencent's engines count from the start of the recording after all."""
    start, end = origin.start or 0, origin.end or 0
    if not words or ((words[0].start or 0) >= start and (words[-1].end or 0) > end - start):
        return words
    return [
        word._replace(start=start + (word.start or 0), end=start + (word.end or 0))
        for word in words
    ]


def _speakers_tell_channels_apart(segments: list[Segment], channels: list[str]) -> bool:
    """Tell whether every word has a speaker, and no speaker is named on two channels."""
    voices = {
        (part.speaker, channel)
        for segment, channel in zip(segments, channels, strict=True)
        for part in finest_parts([segment])
    }
    speakers = {speaker for speaker, _ in voices}
    return None not in speakers and len(speakers) == len(voices)


def _on_channel(segment: Segment, channel: str) -> Segment:
    """Name a speaker after the channel, since each channel numbers its speakers afresh."""
    name = f"Channel {channel:.40}" if channel.isdecimal() else channel[:40]
    if segment.speaker is not None:
        name += f", speaker {segment.speaker}"
    words = [word if word.speaker is None else _on_channel(word, channel) for word in segment.words]
    return segment._replace(speaker=name, words=words)


def _with_speakers(words: list[Segment], segments: list[Segment]) -> Iterator[Segment]:
    turns = sorted(segments, key=lambda segment: segment.start or 0)
    starts = [turn.start or 0 for turn in turns]
    speaker = None
    for word in words:
        if turns and word.start is not None:
            middle = word.start if word.end is None else (word.start + word.end) / 2
            speaker = turns[max(bisect_right(starts, middle) - 1, 0)].speaker
        yield word._replace(speaker=speaker) if word.speaker is None else word
