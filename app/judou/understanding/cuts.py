"""Spans that a tagger did not choose, but nearly did."""

from collections.abc import Iterator
from math import exp
from typing import NamedTuple

import numpy as np

from judou.scoring import Scores
from judou.understanding.domain import Domain
from judou.understanding.matching.lexicon import LONGEST_INEXACT
from judou.understanding.tags import Span

_MOST_REGRET = 7.0


class Cut(NamedTuple):
    regret: float
    """The log-probability that its tags lose against the best ones, the tag after it included."""
    span: Span


def near_cuts(scores: Scores, domain: Domain) -> list[Cut]:
    """Each likely stretch of units with its likeliest action and slot, least regret first."""
    best: dict[tuple[int, int], Cut] = {}
    for cut in sorted(_all_cuts(scores, domain)):
        best.setdefault((cut.span.first, cut.span.last), cut)
    return list(best.values())


def _all_cuts(scores: Scores, domain: Domain) -> Iterator[Cut]:
    regrets = scores.max(axis=1, keepdims=True) - scores
    begins = regrets[:, [kind.begin for kind in domain.kinds]]
    # A span ends where the next unit is outside, or begins another.
    endings = [*np.minimum(begins.min(axis=1), regrets[:, domain.outside]).tolist()[1:], 0.0]
    for first, index in np.argwhere(begins <= _MOST_REGRET).tolist():
        action, slot, begin, inside = domain.kinds[index]
        regret, weakest = regrets.item(first, begin), scores.item(first, begin)
        for last in range(first, min(first + LONGEST_INEXACT, len(scores))):
            if last > first:
                regret += regrets.item(last, inside)
                weakest = min(weakest, scores.item(last, inside))
            if regret > _MOST_REGRET:
                break
            if regret + endings[last] <= _MOST_REGRET:
                confidence = exp(min(weakest, -endings[last]))
                yield Cut(regret + endings[last], Span(action, slot, first, last, confidence))
