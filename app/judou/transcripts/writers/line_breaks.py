"""Breaking a sentence into cues and lines: at marks, then at pauses, then between words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias
from unicodedata import east_asian_width

import regex

from judou.text.folding import fold_han
from judou.text.marks import KIND_OF_MARK

LINE_WIDTH = 42
MAX_LINES = 2
LONGEST_CUE = 7.0  # seconds
_SHORTEST_CUE = 0.8
_FEWEST_UNITS = 3  # so few are not spread over cues, however slow; their cue is cut short
_MOST_WORDS = 100
_PAUSE = 0.3
_SILENCE = 2.0  # a cue does not stay on screen through one

# What a break costs, by where it falls. A break at a mark is free.
_AT_PAUSE = 5
_BETWEEN_WORDS = 10
_BETWEEN_SINGLE_CHARACTERS = 14  # the dictionary is Mandarin, so they may be a Cantonese word
_BEFORE_PARTICLE = 20
_INSIDE_WORD = 1000

_PER_CUE = 6
_PER_BRIEF_CUE = 8
_PER_EMPTY_LINE = 3  # times the square of the share that is empty, which evens lines out

_HAN = regex.compile(r"\p{Han}")
_PARTICLES = frozenset(map(fold_han, "的地得了着过们吗呢吧啊啦嘛嘅咗哋紧晒喇㗎啫㖞啰咩"))


class Piece(NamedTuple):
    """A unit with its marks and any space before it. No line is broken inside one."""

    text: str
    start: float
    end: float


Line: TypeAlias = Sequence[Piece]


@dataclass(frozen=True, slots=True)
class CueSize:
    line_width: int = LINE_WIDTH
    """In columns, of which a Han character takes two."""
    lines: int = MAX_LINES


class _Plan(NamedTuple):
    cost: float
    starts: tuple[int, ...]
    """The first word of each line of the last cue."""


def break_into_cues(pieces: Sequence[Piece], size: CueSize, indent: int) -> list[list[Line]]:
    """Find the cheapest breaks. `indent` is the room for a speaker's name in a cue's first line."""
    spoken = pieces[-1].end - pieces[0].start
    if spoken < _SILENCE and indent + sum(width(each.text) for each in pieces) <= size.line_width:
        return [[pieces]]
    words, costs = _words(pieces, size.line_width - indent)
    edges = list(accumulate((sum(width(each.text) for each in word) for word in words), initial=0))
    best = {0: _Plan(0, ())}
    for first in range(len(words)):
        for stop, lines in _wrap(edges, costs, range(first, _reach(words, first)), size, indent):
            is_brief = words[stop - 1][-1].end - words[first][0].start < _SHORTEST_CUE
            cost = best[first].cost + lines.cost + costs[stop] + _PER_CUE
            cost = round(cost + is_brief * _PER_BRIEF_CUE, 6)
            if stop not in best or cost <= best[stop].cost:  # in a tie, earlier cues are fuller
                best[stop] = _Plan(cost, lines.starts)
    cues: list[list[Line]] = []
    stop = len(words)
    while stop:
        bounds = pairwise([*best[stop].starts, stop])
        cues.append([[each for word in words[a:b] for each in word] for a, b in bounds])
        stop = best[stop].starts[0]
    return cues[::-1]


def width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def _reach(words: list[Line], first: int) -> int:
    """Find the first word that comes too late for a cue that starts with `first`."""
    last = min(len(words), first + _MOST_WORDS)
    for stop in range(first + 1, last):
        too_long = words[stop][-1].end - words[first][0].start > LONGEST_CUE
        if too_long and sum(map(len, words[first : stop + 1])) > _FEWEST_UNITS:
            return stop
        if words[stop][0].start - words[stop - 1][-1].end >= _SILENCE:
            return stop
    return last


def _wrap(
    edges: list[int], costs: list[float], words: range, size: CueSize, indent: int
) -> Iterator[tuple[int, _Plan]]:
    """Yield each word that a cue could stop before, with the best lines up to there."""
    plans = {words.start: _Plan(0, ())}
    for room in [max(size.line_width - indent, 1)] + [size.line_width] * (size.lines - 1):
        longer: dict[int, _Plan] = {}
        for start, plan in plans.items():
            for stop in range(start + 1, words.stop + 1):
                empty = 1 - (edges[stop] - edges[start]) / room
                if empty < 0 and stop > start + 1:
                    break
                cost = plan.cost + costs[stop] + _PER_EMPTY_LINE * empty**2
                if stop not in longer or cost < longer[stop].cost:
                    longer[stop] = _Plan(cost, (*plan.starts, start))
        yield from longer.items()
        plans = longer


def _words(pieces: Sequence[Piece], line_width: int) -> tuple[list[Line], list[float]]:
    """Give the words, and the cost of a break at each of their edges."""
    words: list[Line] = []
    costs: list[float] = []
    before: Line = ()
    for word in _segment(pieces):
        costs.append(_break_cost(before, word) if before else 0)
        if sum(width(each.text) for each in word) <= line_width:
            words.append(word)
        else:
            words += ([each] for each in word)
            costs += [_INSIDE_WORD] * (len(word) - 1)
        before = word
    return words, [*costs, 0]


def _segment(pieces: Sequence[Piece]) -> Iterator[Line]:
    import rjieba  # its dictionary takes 30 MB, which only new subtitles need

    folded = [_HAN.sub(lambda han: fold_han(han[0]), each.text) for each in pieces]
    word_ends = set(accumulate(map(len, rjieba.cut("".join(folded)))))
    first = 0
    for stop, end in enumerate(accumulate(map(len, folded)), 1):
        if end in word_ends or stop == len(pieces):
            yield pieces[first:stop]
            first = stop


def _break_cost(before: Line, after: Line) -> float:
    if not KIND_OF_MARK.keys().isdisjoint(before[-1].text.rstrip("」』”’》）)")[-1:]):
        return 0
    if (pause := after[0].start - before[-1].end) > _PAUSE:
        return _AT_PAUSE - min(pause, _SILENCE)
    if len(after) == 1 and (han := _HAN.match(after[0].text)):
        if fold_han(han[0]) in _PARTICLES or before[-1].text[-1:].isdigit():
            return _BEFORE_PARTICLE
        if len(before) == 1:
            return _BETWEEN_SINGLE_CHARACTERS
    return _BETWEEN_WORDS
