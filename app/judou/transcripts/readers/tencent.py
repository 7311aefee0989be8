"""Tencent Cloud's `Result`, a text whose lines begin with their times: `[0:1.020,0:2.380,1]`."""

import regex

from judou.transcripts.readers.paths import Json, get, text_of
from judou.transcripts.segments import Segment

_TIME = r"(\d{1,5}):(\d{1,2}(?:\.\d{1,9})?)"
_LINE = regex.compile(rf"(?m)^\[{_TIME},{_TIME}(?:,(\d{{1,9}}))?\][ \t]*+(.*)")


def has_timed_lines(result: Json) -> bool:
    return isinstance(text := get(result, "Result"), str) and bool(_LINE.match(text))


def read_lines(result: Json) -> list[Segment]:
    return [
        Segment(
            line[6],
            60 * int(line[1]) + float(line[2]),
            60 * int(line[3]) + float(line[4]),
            int(line[5]) if line[5] else None,
        )
        for line in _LINE.finditer(text_of(result, "Result"))
    ]
