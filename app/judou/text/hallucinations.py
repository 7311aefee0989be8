"""What a recogniser writes over silence or music: loops, and credits from the subtitles it learnt.

People repeat themselves too, and thank their viewers. Such words count only if the recogniser's
own figures cast doubt on them.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from judou.text.english_numbers import WORD_VALUES
from judou.text.numbers import NUMERALS
from judou.text.timed_text import TimedText

# Whisper itself takes a segment for silence, or for a failure, past these.
_NO_SPEECH, _COMPRESSION = 0.6, 2.4

_REPEATS = re.compile(r"(.{1,60}?)\1{3,}", re.DOTALL)  # A cheer said three times stays.
# These were chosen on training text. A loop has at least so many units, and so many copies.
_SHORTEST_LOOP, _FEWEST_COPIES = 24, 5
_SHORTEST_DOUBTED_LOOP = 8

# The patterns match folded units, with nothing between them.
_CREDIT = re.compile(
    r"(?:小编|中文|本)?字幕由amara\.org社[区群]提供|由amara\.org社[区群]提供的字幕"
    r"|subtitlesbytheamara\.orgcommunity|请不吝点赞(?:订阅)?转发打赏支持明镜[与及]点点栏目"
    r"|优优独播剧场yoyotelevisionseriesexclusive"
)
_CREDIT_LINE = re.compile(r"(?:中文)?字幕(?:志愿者|by)[^的是们了在很都有]{2,4}")
_SIGN_OFF = re.compile(
    r"(?:谢谢|感谢|多谢)(?:大家|您|你|各位)?的?(?:观看|收看|收睇)|(?:请|欢迎|记得)(?:点赞|订阅).{0,12}"
    r"|(?:中文|本)?字幕(?:由.{1,12}提供|(?:制作|提供|组).{0,8})|thank(?:s|you)forwatching"
)


class Hallucination(NamedTuple):
    """Its span leaves out a loop's first copy, which may have been said."""

    start: int
    end: int
    kind: Literal["loop", "credit"]


class _Units(NamedTuple):
    """The units of all the passages, since a loop may have a line for each copy."""

    keys: list[str]
    starts: list[int]
    ends: list[int]

    def within(self, start: int, end: int) -> range:
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def span(self, indices: range) -> tuple[int, int]:
        return self.starts[indices[0]], self.ends[indices[-1]]


def find_hallucinations(speech: TimedText) -> list[Hallucination]:
    """Return them in order. A credit that loops is found as both."""
    units = _Units([], [], [])
    for passage in speech.passages:
        units.keys.extend(passage.keys)
        units.starts.extend(passage.starts)
        units.ends.extend(passage.ends)
    found = {Hallucination(*units.span(each), "loop") for each in _find_loops(speech, units)}
    found |= {Hallucination(*units.span(each), "credit") for each in _find_credits(speech, units)}
    return sorted(found)


def _find_loops(speech: TimedText, units: _Units) -> Iterator[range]:
    codes: dict[str, str] = {}
    coded = "".join([codes.setdefault(key, chr(len(codes) % 0x110000)) for key in units.keys])
    doubted = {
        index
        for each in speech.segments
        if each.compression_ratio > _COMPRESSION or each.no_speech_prob > _NO_SPEECH
        for index in units.within(each.start, each.end)
    }
    edges = {bisect_left(units.starts, each.start) for each in speech.segments}
    edges.update(at + 1 for at, end in enumerate(units.ends[:-1]) if end < units.starts[at + 1])
    edges.update((0, len(coded)))
    turns = [bisect_left(units.starts, offset) for offset in speech.speaker_changes()]
    for turn in pairwise([0, *turns, len(coded)]):  # Ten people may each say goodbye.
        for repeats in _REPEATS.finditer(coded, *turn):
            first, size = repeats.start(), len(repeats[1])
            is_long = len(repeats[0]) >= max(_SHORTEST_LOOP, _FEWEST_COPIES * size)
            is_doubted = len(repeats[0]) >= _SHORTEST_DOUBTED_LOOP and repeats.end() - 1 in doubted
            if (is_long or is_doubted) and not _is_number(units.keys[first : first + size]):
                yield _later_copies(repeats, edges)


def _is_number(keys: Sequence[str]) -> bool:
    return all(key in NUMERALS or key in WORD_VALUES or key[0].isdigit() for key in keys)


def _later_copies(repeats: re.Match[str], edges: set[int]) -> range:
    """Cut at the edges of clauses, though the words around a loop may resemble its ends."""
    (first, stop), size, coded = repeats.span(), len(repeats[1]), repeats.string
    while stop < repeats.endpos and coded[stop] == coded[stop - size]:
        stop += 1
    second = next((at for at in range(first + size, first + 2 * size) if at in edges), first + size)
    return range(second, stop if stop in edges else stop - (stop - second) % size)


def _find_credits(speech: TimedText, units: _Units) -> Iterator[range]:
    spelling = "".join(units.keys)
    offsets = [*accumulate(map(len, units.keys), initial=0)]
    for credit in _CREDIT.finditer(spelling):
        yield range(bisect_right(offsets, credit.start()) - 1, bisect_left(offsets, credit.end()))
    lines = [(each.start, each.end, False) for each in speech.passages]
    lines += [(each.start, each.end, each.no_speech_prob > _NO_SPEECH) for each in speech.segments]
    for start, end, is_silent in lines:
        span = units.within(start, end)
        line = spelling[offsets[span.start] : offsets[span.stop]]
        if _CREDIT_LINE.fullmatch(line) or (is_silent and _SIGN_OFF.fullmatch(line)):
            yield span
