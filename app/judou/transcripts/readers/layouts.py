"""Descriptions of where a recogniser's JSON keeps its text and times, and how to follow them.

A path is keys joined by dots. A number indexes a list, `*` stands for every item of one, and `a|b`
for the first of those keys that has a value.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from judou.transcripts.segments import Segment, Speaker
from judou.transcripts.transcript import Answer, TranscriptError

Json: TypeAlias = dict[str, Any]
WordReader: TypeAlias = Callable[[Json], list[Segment]]
"""For words that are not objects, such as a list of tokens beside a list of times."""

POSITION = "#"
_LATEST = 1e9  # seconds


@dataclass(frozen=True)
class Items:
    """The objects that each hold a segment or a word. Other paths start from such an object."""

    path: str
    text: str = "text"
    start: str = "start"
    end: str = "end"
    duration: str = ""
    speaker: str = "speaker"
    channel: str = ""
    """A path, or `POSITION` if each item is a channel."""
    words: Sequence["Items | WordReader"] = ()
    """Where a segment's words may be. The first place that has any gives the times."""
    gets: Literal["marks", "edits", "nothing"] = "marks"
    """What is written back. A list that the recogniser never punctuates gets only edits."""
    are_words: bool = False
    """Whether items merge when an edit spans them, as 二十 and 五 do in 25."""


@dataclass(frozen=True)
class Layout:
    name: str
    sign: Sequence[str] | Callable[[Json], bool]
    """The paths that its results have, and no others'."""
    root: str = ""
    """Where the other paths start, if a result has that wrapper."""
    text: str = "text"
    """The whole text. Without one, the segments or words are joined with `separator`."""
    separator: str = " "
    segments: Items | None = None
    words: Items | WordReader | None = None
    """Words that are listed apart from the segments."""
    copies: Sequence[Items] = ()
    """Further spellings of the speech, which are only written to."""
    per_second: float = 1
    other_keys: Sequence[str] = ()
    """The keys that a `WordReader` reads."""
    finish: Callable[[Json, Answer], None] | None = None
    """Any last changes to a result whose text has been edited."""


def select(value: Any, path: str) -> list[Any]:
    found = [value]
    for step in path.split(".") if path else ():
        if step == "*":
            found = [item for each in found if isinstance(each, list) for item in each]
        else:
            found = [each[key] for each in found if (key := key_for(each, step)) is not None]
    return found


def get(value: Any, path: str) -> Any:
    return next(iter(select(value, path)), None) if path else None


def put(value: Any, path: str, new: Any) -> None:
    """Replace the value at a path, if there is one."""
    parent, _, step = path.rpartition(".")
    for holder in select(value, parent)[:1]:
        if (key := key_for(holder, step)) is not None:
            holder[key] = new


def key_for(holder: Any, step: str) -> str | int | None:
    if isinstance(holder, dict):
        keys = [key for key in step.split("|") if holder.get(key) is not None]
        return next((key for key in keys if holder[key] != []), keys[0] if keys else None)
    if isinstance(holder, list) and holder and step.removeprefix("-").isdecimal():
        return int(step) if int(step) < len(holder) and holder[int(step)] is not None else None
    return None


def find_items(items: Items, holders: Sequence[Json]) -> list[Json]:
    """Channels come one after another, so that overlapping talk does not shred sentences."""
    found = [item for holder in holders for item in select(holder, items.path)]
    for item in found:
        if not isinstance(item, dict):
            raise TranscriptError(f"{items.path}: expected objects")
    return sorted(found, key=lambda item: str(get(item, items.channel))) if items.channel else found


def text_of(item: Json, path: str) -> str:
    text = get(item, path)
    if not isinstance(text, str | None):
        raise TranscriptError(f"`{path}` must be a string")
    return text or ""


def read_segments(layout: Layout, result: Json) -> tuple[list[Segment], list[Segment]]:
    """Give the segments, and any words listed apart from them, with their segments' speakers."""
    segments, words = (
        _read(place, result, layout.per_second) if place else []
        for place in (layout.segments, layout.words)
    )
    return segments, list(_with_speakers(words, segments))


def read_time(value: Any, per_second: float, name: str) -> float | None:
    """Read a number, a string such as `1.2` or `1.2s`, or protobuf's `seconds` and `nanos`."""
    if value is None:
        return None
    with suppress(TypeError, ValueError, OverflowError):
        if isinstance(value, dict):
            value = float(value.get("seconds", 0)) + float(value.get("nanos", 0)) / 1e9
        time = float(value.removesuffix("s") if isinstance(value, str) else value) / per_second
        if abs(time) <= _LATEST:
            return time
    raise TranscriptError(f"{name}: expected a time")


def _read(items: Items | WordReader, holder: Json, per_second: float) -> list[Segment]:
    if not isinstance(items, Items):
        return items(holder)
    found = find_items(items, [holder])
    channels = [
        index if items.channel == POSITION else get(item, items.channel)
        for index, item in enumerate(found)
    ]
    has_channels = len(set(map(str, channels))) > 1
    segments = []
    for index, (item, channel) in enumerate(zip(found, channels, strict=True)):
        place = items.path.replace("*", str(index), 1)
        start, end, duration = (
            read_time(get(item, path), per_second, f"{place}.{path}")
            for path in (items.start, items.end, items.duration)
        )
        if start is not None and duration is not None:
            end = start + duration
        words = next(filter(None, (_read(each, item, per_second) for each in items.words)), [])
        speaker = get(item, items.speaker)
        if not isinstance(speaker, Speaker):
            raise TranscriptError(f"{place}.{items.speaker}: expected a name or a number")
        segment = Segment(text_of(item, items.text), start, end, speaker, words)
        segments.append(_on_channel(segment, channel) if has_channels else segment)
    return segments


def _on_channel(segment: Segment, channel: object) -> Segment:
    """Each channel numbers its speakers afresh."""
    speaker = "" if segment.speaker is None else f", speaker {segment.speaker}"
    words = [word if word.speaker is None else _on_channel(word, channel) for word in segment.words]
    return segment._replace(speaker=f"Channel {channel!s:.40}{speaker}", words=words)


def _with_speakers(words: list[Segment], segments: list[Segment]) -> Iterator[Segment]:
    turns = sorted(segments, key=lambda segment: segment.start or 0)
    starts = [turn.start or 0 for turn in turns]
    speaker = None
    for word in words:
        if turns and word.start is not None:
            middle = word.start if word.end is None else (word.start + word.end) / 2
            speaker = turns[max(bisect_right(starts, middle) - 1, 0)].speaker
        yield word._replace(speaker=speaker) if word.speaker is None else word
