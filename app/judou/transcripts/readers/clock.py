"""Times as JSON writes them, and the unit that a file counts them in."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from math import isnan
from typing import Any

import regex

from judou.text.word_times import measure_pace
from judou.transcripts.readers.cues import TIME, parse_time
from judou.transcripts.segments import Segment, finest_parts
from judou.transcripts.transcript import TranscriptError

SECONDS = 1
MILLISECONDS = 1000

_LATEST = 1e9  # seconds
_CLOCK_TIME = regex.compile(TIME)
_SEGMENTS_SAMPLED = 200


def read_time(value: Any, name: str) -> float | None:
    """Read a number, a string such as `1.2`, `1.2s` or `00:01.2`, or protobuf's duration."""
    if value in (None, "") or (isinstance(value, float) and isnan(value)):
        return None  # These are how a table leaves a time out.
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
        self._proven = named
        self._votes = {SECONDS: 0, MILLISECONDS: 0}
        self.is_in_doubt = False
        """Whether the last record's unit matters, and no record so far has proved what it is."""

    def per_second(self, segments: Sequence[Segment]) -> float:
        parts = finest_parts(segments[:_SEGMENTS_SAMPLED])[:_SEGMENTS_SAMPLED]
        if pace := measure_pace(_timed_texts(parts)):
            if pace.is_impossible:
                raise TranscriptError("the times are too large to be seconds or milliseconds")
            unit = MILLISECONDS if pace.suggests_milliseconds else SECONDS
            if pace.is_sure and self._named not in (None, unit):
                found = "milliseconds" if unit == MILLISECONDS else "seconds"
                raise TranscriptError(f"the times look like {found}, unlike that vendor's")
            self._proven = unit if pace.is_sure else self._proven
            self._votes[unit] += pace.units
        self.is_in_doubt = not self._proven and any(part.start or part.end for part in parts)
        return self._proven or max(self._votes, key=self._votes.__getitem__)


def _timed_texts(parts: Sequence[Segment]) -> Iterator[tuple[str, float, float]]:
    for part, following in pairwise([*parts, Segment("")]):
        end = following.start if part.end is None else part.end
        if part.start is not None and end is not None:
            yield part.text, part.start, end
