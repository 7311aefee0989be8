"""Letting hints and the ontology move a value's ends, where the tagger was unsure of them."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import exp, inf

from judou.scoring import Scores
from judou.text.passages import Passage
from judou.understanding.cuts import near_cuts
from judou.understanding.domain import Domain
from judou.understanding.matching.sounds import ALIKE
from judou.understanding.matching.spelling import NUMERALS, spell
from judou.understanding.resolution import Resolution, Resolver, heard_in
from judou.understanding.tags import Span

_MOST_SEARCHED_REGRET = 2.0

# What a match adds to a span's log-odds. Each character adds 1, but two may match by chance.
_BY_CHANCE = 2
_PER_EDIT = 4.0
_MOST_SUPPORT = 6.0
_HINTED = 3.0
_CLOSED_WORDING = 1.0
_UNMATCHED = -3.0  # in a complete ontology


def recut(
    passage: Passage, scores: Scores, spans: Sequence[Span], resolver: Resolver
) -> list[Span]:
    """The likeliest spans, once each is credited with how well it matches a list."""
    weighed = []
    for span, tagged in _contenders(passage, scores, spans, resolver):
        resolution = resolver.resolve(span.slot, heard_in(passage, span.first, span.last))
        if tagged or resolution.match:
            support = _support(span.slot, resolution, resolver)
            weight = _log_odds(span, scores, resolver.domain) + support
            weighed.append((span if tagged else _believed(span, support), weight))
    return _heaviest_apart(weighed)


def _contenders(
    passage: Passage, scores: Scores, spans: Sequence[Span], resolver: Resolver
) -> Iterator[tuple[Span, bool]]:
    """The tagger's sure spans, then other cuts that are listed or worth a search."""
    sure = {_units(span): span for span in spans if resolver.domain.is_sure(span)}
    owners = {unit: span for span in spans for unit in _units(span)}
    searched: set[int] = set()  # inexact searches are dear, so a unit is in at most one more
    for units, span in sure.items():
        yield span, True
        match = resolver.resolve(span.slot, heard_in(passage, span.first, span.last)).match
        searched.update(units if match and match.cost <= ALIKE else ())
    numerals = {span: _numerals(passage, span) for span in spans}
    for regret, cut in near_cuts(scores, resolver.domain):
        units = _units(cut)
        source = resolver.listed_in(cut.slot, heard_in(passage, cut.first, cut.last))
        worth_a_search = regret <= _MOST_SEARCHED_REGRET and searched.isdisjoint(units)
        if units in sure or not (source or worth_a_search):
            continue
        # Part of an unlisted name is another place, and so is any name without its number.
        whole_only = source != "hint" and not resolver.is_complete(cut.slot)
        touched = [owners[unit] for unit in (cut.first, cut.last) if unit in owners]
        kept = (_units(span) if whole_only else numerals[span] for span in touched)
        if all(unit in units for each in kept for unit in each):
            searched.update(() if source else units)
            yield cut, False


def _units(span: Span) -> range:
    return range(span.first, span.last + 1)


def _numerals(passage: Passage, span: Span) -> list[int]:
    return [at for at in _units(span) if not NUMERALS.isdisjoint(spell(heard_in(passage, at, at)))]


def _support(slot: str, resolution: Resolution, resolver: Resolver) -> float:
    match, least = resolution.match, _UNMATCHED if resolver.is_complete(slot) else 0.0
    if not match:
        return -inf if least and not resolution.near else least
    if slot in resolver.domain.closed:
        return least if match.cost else _CLOSED_WORDING
    support = min(match.length - _BY_CHANCE - _PER_EDIT * match.cost, _MOST_SUPPORT)
    return max(support, least) + _HINTED * (resolution.source == "hint")


def _log_odds(span: Span, scores: Scores, domain: Domain) -> float:
    """How much likelier the tagger finds the span than no value there."""
    kind = next(kind for kind in domain.kinds if kind[:2] == span[:2])
    own = scores[span.first : span.last + 1]
    return float(own[0, kind.begin] + own[1:, kind.inside].sum() - own[:, domain.outside].sum())


def _believed(span: Span, support: float) -> Span:
    raised = span.confidence * exp(support)
    return span._replace(confidence=raised / (raised + 1 - span.confidence))


def _heaviest_apart(weighed: list[tuple[Span, float]]) -> list[Span]:
    """Weighted interval scheduling: the spans that do not overlap and weigh most, in order."""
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
