"""Times as JSON writes them, and the unit that a file counts them in."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

import regex

from judou.text.units import unit_keys
from judou.text.word_times import are_milliseconds
from judou.transcripts.readers.cues import TIME, parse_time
from judou.transcripts.segments import Segment, finest_parts
from judou.transcripts.transcript import TranscriptError

SECONDS = 1
MILLISECONDS = 1000

_LATEST = 1e9  # seconds
_CLOCK_TIME = regex.compile(TIME)
_SEGMENTS_SAMPLED = 200
_ENOUGH_UNITS = 8  # with fewer, one drawn-out word could be mistaken for milliseconds


def read_time(value: Any, name: str) -> float | None:
    """Read a number, a string such as `1.2`, `1.2s` or `00:01.2`, or protobuf's duration."""
    if value is None:
        return None
    with suppress(TypeError, ValueError, OverflowError):
        if isinstance(value, dict):
            value = float(value.get("seconds", 0)) + float(value.get("nanos", 0)) / 1e9
        elif isinstance(value, str):
            value = parse_time(value) if _CLOCK_TIME.fullmatch(value) else value.removesuffix("s")
        if abs(time := float(value)) <= _LATEST * MILLISECONDS:
            return time
    raise TranscriptError(f"{name}: expected a time")


def in_seconds(segments: Sequence[Segment], per_second: float) -> list[Segment]:
    def convert(time: float | None) -> float | None:
        return None if time is None else time / per_second

    return [
        each._replace(
            start=convert(each.start),
            end=convert(each.end),
            words=in_seconds(each.words, per_second),
        )
        for each in segments
    ]


class Clock:
    """Settles the unit of each record whose layout has none, by how fast its speech would be."""

    def __init__(self, named: float | None) -> None:
        """`named` is the unit of the vendor that the user named, if any, as a count per second."""
        self._named = named
        self._latest = named
        self.is_in_doubt = False
        """Whether the last record's unit matters, and neither it nor any before it gave a clue."""

    def per_second(self, segments: Sequence[Segment]) -> float:
        parts = finest_parts(segments[:_SEGMENTS_SAMPLED])[:_SEGMENTS_SAMPLED]
        durations = list(_durations(parts))
        if (verdict := are_milliseconds(durations)) is not None:
            unit = MILLISECONDS if verdict else SECONDS
            is_sure = sum(len(unit_keys(text)) for text, _ in durations) >= _ENOUGH_UNITS
            if is_sure and self._named and unit != self._named:
                found = "milliseconds" if verdict else "seconds"
                raise TranscriptError(f"the times look like {found}, unlike that vendor's")
            self._latest = unit if is_sure else self._latest or unit
        self.is_in_doubt = self._latest is None and any(part.start for part in parts)
        return self._latest or SECONDS


def _durations(parts: Sequence[Segment]) -> Iterator[tuple[str, float]]:
    for part, following in pairwise([*parts, Segment("")]):
        end = following.start if part.end is None else part.end
        if part.start is not None and end is not None and end > part.start:
            yield part.text, end - part.start
