"""Passages: stretches of speech that no sentence or value runs out of."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import regex

from judou.text.gaps import Gap, read_gap
from judou.text.markup import blank_tags
from judou.text.numbers import inside_numbers
from judou.text.units import Unit, find_units

_LINE_BREAK = regex.compile(r"[\n\v\f\r\x85\u2028\u2029]")


@dataclass(frozen=True, slots=True)
class Passage:
    speech: str
    """The whole text, tags blanked. Units' offsets index it."""
    start: int
    end: int
    units: list[Unit]
    gaps: list[Gap]
    """The gap after each unit."""

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple([unit.key for unit in self.units])


def split_passages(text: str, breaks: Iterable[int] = ()) -> list[Passage]:
    """Split at line breaks and at the given offsets. Stretches without a unit are left out."""
    speech = blank_tags(text)
    cuts = sorted({0, len(text), *breaks, *(end.start() for end in _LINE_BREAK.finditer(text))})
    return [
        Passage(speech, start, end, units, _read_gaps(speech, units, end))
        for start, end in pairwise(cuts)
        if (units := find_units(speech, start, end))
    ]


def _read_gaps(speech: str, units: list[Unit], end: int) -> list[Gap]:
    gaps = [read_gap(speech[a.end : b.start], last=False) for a, b in pairwise(units)]
    gaps.append(read_gap(speech[units[-1].end : end], last=True))
    for index in inside_numbers(units):
        gaps[index] = gaps[index]._replace(mark_at=None)
    return gaps
