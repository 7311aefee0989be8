"""Lines that begin with their times, as Whisper prints them, and LRC and Tencent write them."""

import regex

from judou.text.markup import TIME_STAMP
from judou.transcripts.readers.cues import parse_time
from judou.transcripts.segments import Segment

_LINE = regex.compile(rf"(?m)^[ \t]*+{TIME_STAMP}(?P<text>.*)")


def read_timed_lines(text: str) -> list[Segment]:
    return [
        Segment(
            line["text"],
            parse_time(line["start"].removesuffix("s")),
            parse_time(line["end"].removesuffix("s")) if line["end"] else None,
            int(line["speaker"]) if line["speaker"] else None,
        )
        for line in _LINE.finditer(text)
    ]
