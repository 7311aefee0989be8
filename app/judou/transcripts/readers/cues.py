"""Finding the cues of an SRT, WebVTT or ASS file.

Subtitle libraries rewrite numbers, times, settings and markup when they save. Here a cue only
points at its lines, so that everything else is written back as it came.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from judou.transcripts.sources import DAMAGED, is_damaged
from judou.transcripts.transcript import BadRecord

TIME = r"-?(?:\d{1,4}:){1,2}\d{1,4}(?:[,.:]\d{1,9})?"

_TIMES = rf"(?P<start>{TIME})\s*+-->\s*+(?P<end>{TIME})"
_SETTINGS = r"(?:\s++[A-Za-z]\w*+:\S++)*+\s*+"
# Careless tools put a cue's number before its times, or its text after them.
_TIMING = regex.compile(rf"\s*+(?:\d++\s++)?{_TIMES}{_SETTINGS}")
_EXACT_TIME = r"-?[\d:]{4,12}[,.:]\d++"
_BARE_TIMING = regex.compile(rf"\s*+{_EXACT_TIME}\s*+[-–—]*+>\s*+{_EXACT_TIME}{_SETTINGS}")
_BROKEN_TIMING = regex.compile(r"\s*+(?:\d+:\d+:\d+[,.]\d|(?=.*?-->)\W*+\w{0,4}:\w)", regex.ASCII)
_EVENT_TIMES = regex.compile(rf"\s*+{_TIMES}\s*+")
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
    style: str = ""
    first_row: int = 0
    """The row of its number or id, or else of its times."""


def find_cues(lines: Sequence[str], *, webvtt: bool) -> tuple[list[Cue], list[BadRecord]]:
    """A cue whose times cannot be read is reported, and is taken to follow the one before."""
    cues: list[Cue] = []
    bad = []
    in_cue = in_other_block = False
    for row, line in enumerate(lines):
        is_timing = _is_timing(lines, row, in_cue=in_cue)
        if is_damaged(line):
            bad.append(_bad_row(lines, row, DAMAGED))
        elif is_timing and (timing := _TIMING.match(line)):
            start, end = parse_time(timing["start"]), parse_time(timing["end"])
            cues.append(Cue(start, end, first_row=_first_row(lines, row, cues)))
            if timing.end() < len(line):
                cues[-1].lines.append(LinePlace(row, timing.end(), len(line)))
            in_cue = True
        elif is_timing and not in_other_block:
            bad.append(_bad_row(lines, row, "expected a cue's times, `START --> END`"))
            follows = cues[-1].end if cues else 0
            cues.append(Cue(follows, follows, first_row=row))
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
            is_label = _is_timing(lines, _next_filled(lines, row), in_cue=False)
            if not in_other_block and not (is_label and (webvtt or line.strip().isdecimal())):
                bad.append(_bad_row(lines, row, "this text is in no cue"))
                in_other_block = True
    return cues, bad


def find_events(lines: Sequence[str]) -> tuple[list[Cue], list[BadRecord]]:
    """Read the `Dialogue` rows of ASS or SSA, whose fields the `Format` row names."""
    cues, bad = [], []
    names, section = _ASS_FIELDS.split(","), ""
    for row, line in enumerate(lines):
        if is_damaged(line):
            bad.append(_bad_row(lines, row, DAMAGED))
            continue
        if not (head := _ASS_ROW.match(line)):
            continue
        section = (head["section"] or section).lower()
        if head["kind"] == "Format" and section == "events":
            names = [name.strip() for name in line[head.end() :].lower().split(",")[:50]]
        elif head["kind"] == "Dialogue":
            fields = dict(zip(names, line[head.end() :].split(",", len(names) - 1), strict=False))
            times = _EVENT_TIMES.fullmatch(f"{fields.get('start')}-->{fields.get('end')}")
            if not times or names[-1] != "text" or "text" not in fields:
                message = "expected the fields of the `Format` row, with Start, End and a last Text"
                bad.append(_bad_row(lines, row, message))
                continue
            texts = _ASS_LINE.finditer(line.replace("\\N", "\n\n"), len(line) - len(fields["text"]))
            places = [LinePlace(row, *text.span()) for text in texts]
            speaker = fields.get("name", fields.get("actor", "")).strip() or None
            start, end = map(parse_time, times.groups())
            cues.append(Cue(start, end, places, speaker, fields.get("style", "").strip(), row))
    if not section and not cues and not bad and any(map(str.strip, lines)):
        bad.append(_bad_row(lines, 0, "expected ASS subtitles, with an [Events] section"))
    return cues, bad


def _bad_row(lines: Sequence[str], row: int, message: str) -> BadRecord:
    return BadRecord(f"line {row + 1}", message, f"{lines[row]}\n")


def _first_row(lines: Sequence[str], row: int, earlier: Sequence[Cue]) -> int:
    """Return the row above a cue's times if that holds its label, and otherwise `row`."""
    above = lines[row - 1] if row else ""
    is_speech = bool(earlier) and any(line.row == row - 1 for line in earlier[-1].lines[-1:])
    is_label = above.strip() and not (is_speech or "-->" in above or _VTT_BLOCK.match(above))
    return row - 1 if is_label else row


def _is_cue_number(lines: Sequence[str], row: int) -> bool:
    """Tell the next cue's number from a cue that says only a number."""
    if not lines[row].strip().isdecimal():
        return False
    following = _next_filled(lines, row)
    is_placed = following == row + 1 or not lines[row - 1].strip()
    return is_placed and _is_timing(lines, following, in_cue=True)


def _next_filled(lines: Sequence[str], row: int) -> int:
    return next((at for at in range(row + 1, len(lines)) if lines[at].strip()), len(lines))


def _is_timing(lines: Sequence[str], row: int, *, in_cue: bool) -> bool:
    """Tell a cue's times, even broken ones, from speech such as `9:00 --> 10:30 开会`."""
    if row >= len(lines) or not (_TIMING.match(lines[row]) or _BROKEN_TIMING.match(lines[row])):
        return False
    if not in_cue or _BARE_TIMING.fullmatch(lines[row]):
        return True
    above = lines[row - 1].strip()
    return not above or (above.isdecimal() and not _TIMING.match(lines[row - 2]))


def parse_time(time: str) -> float:
    fields = regex.split(r"[,.]|(?<=:\d+:\d+):", time.removeprefix("-"))
    clock = reversed(fields[0].split(":"))
    seconds = sum(int(count) * 60**place for place, count in enumerate(clock))
    return float(f"{'-' if time.startswith('-') else ''}{seconds}.{''.join(fields[1:])}")
