"""Times as JSON writes them, and the unit that a file counts them in."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from math import isnan
from typing import Any

import regex

from judou.text.word_times import Pace, measure_pace
from judou.transcripts.options import InputFormat
from judou.transcripts.readers.cues import TIME, parse_time
from judou.transcripts.segments import Segment, finest_parts
from judou.transcripts.transcript import TranscriptError

SECONDS = 1
MILLISECONDS = 1000
DATES = 1e9
"""From so many seconds up, a time counts from 1970 and not from the start of a recording."""

VENDOR_UNITS: dict[InputFormat, float] = {
    **dict.fromkeys(("whisper", "sherpa-onnx", "vosk", "amazon", "deepgram"), SECONDS),
    **dict.fromkeys(("elevenlabs", "google"), SECONDS),
    **dict.fromkeys(("funasr", "dashscope", "volcengine", "tencent", "iflytek"), MILLISECONDS),
    **dict.fromkeys(("assemblyai", "azure"), MILLISECONDS),
}
"""The unit that each vendor uses unless a layout says otherwise."""

_CLOCK_TIME = regex.compile(TIME)
_SEGMENTS_SAMPLED = 200


def read_time(value: Any, name: str) -> float | None:
    """Read a number, a string such as `1.2`, `1.2s` or `00:01.2`, or protobuf's duration."""
    if type(value) is float and 0 <= value < DATES:  # Most times take this cheaper way.
        return value
    if value in (None, "") or (isinstance(value, float) and isnan(value)):
        return None  # These are how a table leaves a time out.
    with suppress(TypeError, ValueError, OverflowError):
        if isinstance(value, dict):
            value = float(value.get("seconds", 0)) + float(value.get("nanos", 0)) / 1e9
        elif isinstance(value, str):
            value = parse_time(value) if _CLOCK_TIME.fullmatch(value) else value.removesuffix("s")
        if abs(time := float(value)) <= DATES * MILLISECONDS:
            return time
    raise TranscriptError(f"{name}: expected a time")


def in_seconds(segments: Sequence[Segment], per_second: float) -> list[Segment]:
    def convert(time: float | None) -> float | None:
        return None if time is None else time / per_second

    if per_second == SECONDS:
        return list(segments)
    return [
        each._replace(
            start=convert(each.start),
            end=convert(each.end),
            words=in_seconds(each.words, per_second),
        )
        for each in segments
    ]


def pace_of(results: Iterable[Sequence[Segment]]) -> Pace | None:
    """Measure the speech of several results together, since one short one may prove nothing."""
    return measure_pace(timed for segments in results for timed in _timed_texts(segments))


def unit_of(pace: Pace | None, named: float | None = None) -> float:
    """Return the count per second in which speech has a possible pace, or else the `named` one."""
    if pace and pace.is_impossible:
        raise TranscriptError("the times are too large to be seconds or milliseconds")
    unit = MILLISECONDS if pace and pace.suggests_milliseconds else SECONDS
    if pace and pace.is_sure and named not in (None, unit):
        found = "milliseconds" if unit == MILLISECONDS else "seconds"
        raise TranscriptError(f"the times look like {found}, unlike that vendor's")
    return named or unit


def _timed_texts(segments: Sequence[Segment]) -> Iterator[tuple[str, float, float]]:
    for part, following in pairwise([*finest_parts(segments[:_SEGMENTS_SAMPLED]), Segment("")]):
        end = following.start if part.end is None else part.end
        if part.start is not None and end is not None:
            yield part.text, part.start, end
