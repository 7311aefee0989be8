"""Breaking a sentence into cues and lines: at marks, then at pauses, then between words."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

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


class _Plan(NamedTuple):
    cost: float
    starts: tuple[int, ...]
    """The first word of each line of the last cue."""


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
    best = {0: _Plan(0, ())}
    for first in range(len(words)):
        for stop, lines in _wrap(edges, costs, range(first, _reach(words, first)), options, indent):
            room = min(starts[stop] - starts[first], LONGEST_CUE)
            lack = max(reading_time(edges[stop] - edges[first], options.reading_speed) - room, 0)
            hurry = (room < SHORTEST_CUE) * _PER_BRIEF_CUE + lack * _PER_SECOND_LACKING
            cost = round(best[first].cost + lines.cost + costs[stop] + _PER_CUE + hurry, 6)
            if stop not in best or cost <= best[stop].cost:  # In a tie, earlier cues are fuller.
                best[stop] = _Plan(cost, lines.starts)
    cues: list[list[Line]] = []
    stop = len(words)
    while stop:
        bounds = pairwise([*best[stop].starts, stop])
        cues.append([[each for word in words[a:b] for each in word] for a, b in bounds])
        stop = best[stop].starts[0]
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


def _wrap(
    edges: list[int], costs: list[float], words: range, options: TranscriptOptions, indent: int
) -> Iterator[tuple[int, _Plan]]:
    """Yield each word that a cue could stop before, with the best lines up to there."""
    plans = {words.start: _Plan(0, ())}
    for room in [max(options.line_width - indent, 1)] + [options.line_width] * (
        options.max_lines - 1
    ):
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
