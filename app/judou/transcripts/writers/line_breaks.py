"""Breaking a sentence into cues and lines: at marks, then at pauses, then between words."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import TypeAlias

from judou.transcripts.options import TranscriptOptions
from judou.transcripts.writers.cue_times import LONGEST_CUE, SHORTEST_CUE, reading_time
from judou.transcripts.writers.words import SILENCE, CueUnit, Line, find_words, width

_FEWEST_UNITS = 3  # So few are not spread over cues, however slow; their cue is cut short.
_MOST_WORDS = 100

# Costs, on the scale of those of the breaks.
_PER_CUE = 6
_PER_BRIEF_CUE = 8
_PER_SECOND_LACKING = 10  # The seconds are those that a cue lacks to be read.
_PER_EMPTY_LINE = 3  # It is paid for the square of the empty share, which evens lines out.
_TIE = 1e-6


_Plan: TypeAlias = tuple[float, tuple[int, ...]]
"""A cost, and the first word of each line of the last cue."""

_LinesFrom: TypeAlias = list[list[tuple[int, float]]]
"""For each word, where a line that starts with it could stop, and at what cost."""


def break_into_cues(
    pieces: Sequence[CueUnit], options: TranscriptOptions, indent: int, until: float
) -> list[list[Line]]:
    """Find the cheapest breaks.

    `indent` is the room for a speaker's name in a cue's first line, and `until` is when the next
    sentence starts.
    """
    is_quick = pieces[-1].end - pieces[0].start < SILENCE
    if is_quick and indent + sum(width(each.text) for each in pieces) <= options.line_width:
        return [[pieces]]
    words, costs = find_words(pieces, options.line_width - indent)
    edges = list(accumulate((sum(width(each.text) for each in word) for word in words), initial=0))
    starts = [*(word[0].start for word in words), max(until, pieces[-1].end)]
    opening = _price_lines(edges, costs, max(options.line_width - indent, 1))
    further = _price_lines(edges, costs, options.line_width) if indent else opening
    rows = [opening] + [further] * (options.max_lines - 1)
    best: dict[int, _Plan] = {0: (0, ())}
    for first in range(len(words)):
        for stop, (of_lines, line_starts) in _wrap(rows, first, _reach(words, first)):
            cost = best[first][0] + of_lines + costs[stop] + _PER_CUE
            if stop in best and cost > best[stop][0] + _TIE:
                continue
            room = min(starts[stop] - starts[first], LONGEST_CUE)
            lack = max(reading_time(edges[stop] - edges[first], options.reading_speed) - room, 0)
            cost += (room < SHORTEST_CUE) * _PER_BRIEF_CUE + lack * _PER_SECOND_LACKING
            if (
                stop not in best or cost <= best[stop][0] + _TIE
            ):  # In a tie, earlier cues are fuller.
                best[stop] = cost, line_starts
    cues: list[list[Line]] = []
    stop = len(words)
    while stop:
        bounds = pairwise([*best[stop][1], stop])
        cues.append([[each for word in words[a:b] for each in word] for a, b in bounds])
        stop = best[stop][1][0]
    return cues[::-1]


def _reach(words: list[Line], first: int) -> int:
    """Find the first word that comes too late for a cue that starts with `first`."""
    last = min(len(words), first + _MOST_WORDS)
    for stop in range(first + 1, last):
        # A word may be timed up to the end of a long silence, which the cue need not last for.
        unit = words[stop][-1]
        end = unit.start if unit.end - unit.start > SILENCE else unit.end
        too_long = end - words[first][0].start > LONGEST_CUE
        if too_long and sum(map(len, words[first : stop + 1])) > _FEWEST_UNITS:
            return stop
        if words[stop][0].start - words[stop - 1][-1].end >= SILENCE:
            return stop
    return last


def _price_lines(edges: list[int], costs: list[float], room: int) -> _LinesFrom:
    """A word that is wider than the room gets a line all the same."""
    return [
        [
            (stop, costs[stop] + _PER_EMPTY_LINE * (1 - (edges[stop] - left) / room) ** 2)
            for stop in range(start + 1, max(bisect_right(edges, left + room), start + 2))
        ]
        for start, left in enumerate(edges[:-1])
    ] + [[]]


def _wrap(rows: list[_LinesFrom], first: int, reach: int) -> Iterator[tuple[int, _Plan]]:
    """Yield each word that a cue could stop before, with the best lines up to there."""
    plans: dict[int, _Plan] = {first: (0, ())}
    for lines_from in rows:
        longer: dict[int, _Plan] = {}
        for start, (so_far, line_starts) in plans.items():
            for stop, of_line in lines_from[start]:
                if stop > reach:
                    break
                if stop not in longer or so_far + of_line < longer[stop][0]:
                    longer[stop] = so_far + of_line, (*line_starts, start)
        yield from longer.items()
        plans = longer
