"""Rescoring spans by how well they match hints and the ontology, where the tagger was unsure."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import exp, inf
from typing import NamedTuple

import numpy as np

from judou.scoring import BOUNDS, HeadScores, Scores
from judou.text.numbers import UP_TO_TEN
from judou.text.passages import Passage
from judou.understanding.expectation import label_value
from judou.understanding.matching.lexicon import LONGEST_INEXACT
from judou.understanding.matching.sounds import ALIKE
from judou.understanding.matching.spelling import spell
from judou.understanding.resolution import Resolution, Resolver, heard_in
from judou.understanding.tags import BEGIN, INSIDE, OUTSIDE, Span

_MOST_PENALTY = 7.0
_MOST_SEARCHED_PENALTY = 2.0

# What a match adds to a span's log-odds. Each character adds 1, but two may match by chance.
_BY_CHANCE = 2
_PER_EDIT = 4.0
_MOST_SUPPORT = 6.0
_HINTED = 3.0
_CLOSED_WORDING = 1.0
_UNMATCHED = -3.0  # in a complete ontology


class _Alternative(NamedTuple):
    penalty: float
    """The log-probability that its bounds lose against the best ones, its ending included."""
    first: int
    last: int
    confidence: float


def rescore_spans(
    passage: Passage, scores: HeadScores, spans: Sequence[Span], resolver: Resolver
) -> list[Span]:
    """Return the likeliest spans, once each is credited with how well it matches a list."""
    weighed = []
    for span, tagged in _candidates(passage, scores, spans, resolver):
        resolution = resolver.resolve(span.slot, heard_in(passage, span.first, span.last))
        if tagged or resolution.match:
            support = _support(span.slot, resolution, resolver)
            weight = _log_odds(span, scores[BOUNDS]) + support
            weighed.append((span if tagged else _with_support(span, support), weight))
    return _best_disjoint(weighed)


def _candidates(
    passage: Passage, scores: HeadScores, spans: Sequence[Span], resolver: Resolver
) -> Iterator[tuple[Span, bool]]:
    """Yield the tagger's sure spans, then other spans that are listed or worth a search."""
    sure = {span.units: span for span in spans if resolver.domain.is_sure(span)}
    tagged = {span.units for span in spans}
    owners = {unit: span for span in spans for unit in span.units}
    searched: set[int] = set()  # Inexact searches are slow, so a unit is in at most one more.
    for units, span in sure.items():
        yield span, True
        match = resolver.resolve(span.slot, heard_in(passage, span.first, span.last)).match
        searched.update(units if match and match.cost <= ALIKE else ())
    numerals = {span: _numerals(passage, span) for span in spans}
    for penalty, first, last, confidence in sorted(_alternatives(scores[BOUNDS])):
        if (units := range(first, last + 1)) in sure:
            continue
        other = label_value(passage, scores, units, confidence, resolver)
        source = resolver.listed_in(other.slot, heard_in(passage, first, last))
        if not source and (penalty > _MOST_SEARCHED_PENALTY or not searched.isdisjoint(units)):
            continue
        whole_only = source != "hint" and not resolver.is_complete(other.slot)
        # Closed wordings are short and common, so a list is no reason to look for more of them.
        if whole_only and other.slot not in resolver.domain.open_slots and units not in tagged:
            continue
        # Part of an unlisted name is another place, and so is any name without its number.
        touched = [owners[unit] for unit in (first, last) if unit in owners]
        kept = (span.units if whole_only else numerals[span] for span in touched)
        if all(unit in units for each in kept for unit in each):
            searched.update(() if source else units)
            yield other, False


def _alternatives(bounds: Scores) -> Iterator[_Alternative]:
    """Yield each stretch that could well be a value."""
    penalties = bounds.max(axis=1, keepdims=True) - bounds
    # A span ends where the next unit is outside, or begins another.
    endings = [*penalties[1:, [OUTSIDE, BEGIN]].min(axis=1).tolist(), 0.0]
    for first in np.flatnonzero(penalties[:, BEGIN] <= _MOST_PENALTY).tolist():
        penalty, weakest = penalties.item(first, BEGIN), bounds.item(first, BEGIN)
        for last in range(first, min(first + LONGEST_INEXACT, len(bounds))):
            if last > first:
                penalty += penalties.item(last, INSIDE)
                weakest = min(weakest, bounds.item(last, INSIDE))
            if penalty > _MOST_PENALTY:
                break
            if (total := penalty + endings[last]) <= _MOST_PENALTY:
                yield _Alternative(total, first, last, exp(min(weakest, -endings[last])))


def _numerals(passage: Passage, span: Span) -> list[int]:
    return [at for at in span.units if not UP_TO_TEN.isdisjoint(spell(heard_in(passage, at, at)))]


def _support(slot: str, resolution: Resolution, resolver: Resolver) -> float:
    match, least = resolution.match, _UNMATCHED if resolver.is_complete(slot) else 0.0
    if not match:
        return -inf if least and not resolution.near else least
    if slot not in resolver.domain.open_slots:
        return least if match.cost else _CLOSED_WORDING
    support = min(match.length - _BY_CHANCE - _PER_EDIT * match.cost, _MOST_SUPPORT)
    return max(support, least) + _HINTED * (resolution.source == "hint")


def _log_odds(span: Span, bounds: Scores) -> float:
    """Return how much likelier the tagger finds the span than no value there."""
    rows = bounds[span.first : span.last + 1]
    return float(rows[0, BEGIN] + rows[1:, INSIDE].sum() - rows[:, OUTSIDE].sum())


def _with_support(span: Span, support: float) -> Span:
    raised = span.confidence * exp(support)
    return span._replace(confidence=raised / (raised + 1 - span.confidence))


def _best_disjoint(weighed: list[tuple[Span, float]]) -> list[Span]:
    """Return the spans that do not overlap and weigh most, by weighted interval scheduling."""
    weighed.sort(key=lambda each: each[0].last)
    lasts = [span.last for span, _ in weighed]
    totals = [0.0]
    for span, weight in weighed:
        totals.append(max(totals[-1], totals[bisect_left(lasts, span.first)] + weight))
    chosen, count = [], len(weighed)
    while count:
        if totals[count] == totals[count - 1]:
            count -= 1
        else:
            chosen.append(weighed[count - 1][0])
            count = bisect_left(lasts, chosen[-1].first)
    return chosen[::-1]
