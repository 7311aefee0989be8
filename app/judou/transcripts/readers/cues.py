"""Finding the cues of an SRT, WebVTT or ASS file.

Subtitle libraries rewrite numbers, times, settings and markup when they save. Here a cue only
points at its lines, so that everything else is written back as it came.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from judou.transcripts.transcript import BadRecord

_TIME = r"-?(?:\d{1,4}:){1,2}\d{1,4}(?:[,.:]\d{1,9})?"
_TIMING = regex.compile(rf"({_TIME})\s*-->\s*({_TIME})")
_BROKEN_TIMING = regex.compile(r"^\s*+(?:\d+:\d+:\d+[,.]\d|(?=.*?-->).*?\d:\d)")
_VTT_BLOCK = regex.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")

_ASS_ROW = regex.compile(r"\s*+(?:\[(?P<section>[^\]]*+)\]\s*+$|(?P<kind>Format|Dialogue):)")
_ASS_FIELDS = "layer,start,end,style,name,marginl,marginr,marginv,effect,text"
_ASS_LINE = regex.compile(r"(?:\{[^{}]*+\}|.)++")


class LinePlace(NamedTuple):
    row: int
    left: int
    right: int


@dataclass(slots=True)
class Cue:
    start: float
    end: float
    lines: list[LinePlace] = field(default_factory=list)
    speaker: str | None = None


def find_cues(lines: Sequence[str], *, webvtt: bool) -> tuple[list[Cue], list[BadRecord]]:
    """A cue whose times cannot be read is reported, and is taken to follow the one before."""
    cues: list[Cue] = []
    bad = []
    in_cue = in_other_block = False
    for row, line in enumerate(lines):
        if timing := _TIMING.search(line):
            cues.append(Cue(parse_time(timing[1]), parse_time(timing[2])))
            in_cue = True
        elif _BROKEN_TIMING.match(line) and not in_other_block:
            bad.append(BadRecord(f"line {row + 1}", "expected a cue's times, `START --> END`"))
            follows = cues[-1].end if cues else 0
            cues.append(Cue(follows, follows))
            in_cue = True
        elif not line.strip():
            # YouTube starts some cues with a line of one space. SRT text may follow a blank line.
            in_cue = in_cue and not (webvtt and (cues[-1].lines or not line))
            in_other_block = False
        elif in_cue:
            if webvtt or not _is_cue_number(lines, row):
                cues[-1].lines.append(LinePlace(row, 0, len(line)))
        elif not in_other_block:
            in_other_block = bool(webvtt and _VTT_BLOCK.match(line))
            if not in_other_block and not _is_timing(lines, _next_filled(lines, row)):
                bad.append(BadRecord(f"line {row + 1}", "this text is in no cue"))
                in_other_block = True
    return cues, bad


def find_events(lines: Sequence[str]) -> tuple[list[Cue], list[BadRecord]]:
    """Read the `Dialogue` rows of ASS or SSA, whose fields the `Format` row names."""
    cues, bad = [], []
    names, section = _ASS_FIELDS.split(","), ""
    for row, line in enumerate(lines):
        if not (head := _ASS_ROW.match(line)):
            continue
        section = (head["section"] or section).lower()
        if head["kind"] == "Format" and section == "events":
            names = [name.strip() for name in line[head.end() :].lower().split(",")[:50]]
        elif head["kind"] == "Dialogue":
            fields = dict(zip(names, line[head.end() :].split(",", len(names) - 1), strict=False))
            times = _TIMING.fullmatch(f"{fields.get('start')}-->{fields.get('end')}".strip())
            if not times or names[-1] != "text" or "text" not in fields:
                message = "expected the fields of the `Format` row, with Start, End and a last Text"
                bad.append(BadRecord(f"line {row + 1}", message))
                continue
            texts = _ASS_LINE.finditer(line.replace("\\N", "\n\n"), len(line) - len(fields["text"]))
            places = [LinePlace(row, *text.span()) for text in texts]
            speaker = fields.get("name", fields.get("actor", "")).strip() or None
            cues.append(Cue(parse_time(times[1]), parse_time(times[2]), places, speaker))
    if not section and not cues and not bad and any(map(str.strip, lines)):
        bad.append(BadRecord("line 1", "expected ASS subtitles, with an [Events] section"))
    return cues, bad


def _is_cue_number(lines: Sequence[str], row: int) -> bool:
    """Tell the next cue's number from a cue that says only a number."""
    if not lines[row].strip().isdecimal():
        return False
    following = _next_filled(lines, row)
    return _is_timing(lines, following) and (following == row + 1 or not lines[row - 1].strip())


def _next_filled(lines: Sequence[str], row: int) -> int:
    return next((at for at in range(row + 1, len(lines)) if lines[at].strip()), len(lines))


def _is_timing(lines: Sequence[str], row: int) -> bool:
    return row < len(lines) and bool(_TIMING.search(lines[row]) or _BROKEN_TIMING.match(lines[row]))


def parse_time(time: str) -> float:
    fields = regex.split(r"[,.]|(?<=:\d+:\d+):", time.removeprefix("-"))
    clock = reversed(fields[0].split(":"))
    seconds = sum(int(count) * 60**place for place, count in enumerate(clock))
    return float(f"{'-' if time.startswith('-') else ''}{seconds}.{''.join(fields[1:])}")
