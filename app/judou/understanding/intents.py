"""From a tagger's scores to the requests in a turn, and to its main intent."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, pairwise
from math import exp, log, sqrt
from typing import NamedTuple

import numpy as np

from judou.results import Intent
from judou.scoring import INTENT, REFUSALS, REQUEST_STARTS, HeadScores, Scores
from judou.understanding.tags import DENY, INFORM, Span, log_chances, mean_chances

OUT_OF_DOMAIN = "out_of_domain"
AFFIRM, NEGATE, REPEAT = REPLIES = ("affirm", "negate", "repeat")
"""The intents that every domain has. They answer the dialogue, and ask for nothing new."""

START_LABELS = ("later", "first")
REFUSAL_LABELS = (INFORM, DENY)

_MOST_RANKED = 10
_HEAD_WEIGHT = 0.6  # Beside cues, the head's scores count for so much.


class SpokenRequest(NamedTuple):
    """A stretch of a passage that has one intent."""

    units: range
    scores: Scores
    refusal: float
    """The chance that the speaker refuses it."""
    is_outside: bool
    has_values: bool


class IntentClassifier:
    def __init__(
        self,
        labels: Sequence[str],
        temperature: float = 1.0,
        bias: float = 0.0,
        cues: Mapping[str, Mapping[str, float]] = {},
        reply_intents: Mapping[str, str] = {},
    ) -> None:
        self._labels, self._temperature, self._bias = labels, temperature, bias
        self._outside = labels.index(OUT_OF_DOMAIN) if OUT_OF_DOMAIN in labels else None
        self._replies = {name: reply_intents.get(name, name) for name in REPLIES}
        self._cued = [at for at, label in enumerate(labels) if label in cues]
        self._cues = {
            key: [cues[labels[at]].get(key, 0.0) for at in self._cued]
            for key in {*chain.from_iterable(cues.values())}
        }

    def find_requests(
        self, scores: HeadScores, keys: Sequence[str], spans: Sequence[Span], windows: int = 1
    ) -> list[SpokenRequest]:
        """Split a passage where the tagger hears a new request, which is never inside a value."""
        starts: list[int] = []
        if REQUEST_STARTS in scores:
            inside = {0, *(unit for span in spans for unit in span.units[1:])}
            likely = np.flatnonzero(scores[REQUEST_STARTS][:, 1] > log(0.5)).tolist()
            starts = [unit for unit in likely if unit not in inside]
        valued = {span.first for span in spans}
        requests = []
        for start, stop in pairwise([0, *starts, len(keys)]):
            units, intent = range(start, stop), scores[INTENT]
            if intent.ndim == 2:
                intent, windows = log_chances(mean_chances(intent, units)), 1
            intent = self._with_bias(self._with_cues(intent, keys[start:stop]))
            refusal = mean_chances(scores[REFUSALS], units).item(1) if REFUSALS in scores else 0.0
            # A whole passage's scores are the mean of its windows', and any one may hold a command.
            outside = self._outside is not None and (1 - exp(intent[self._outside])) * windows < 0.5
            has_values = not outside and not valued.isdisjoint(units)
            requests.append(SpokenRequest(units, intent, refusal, outside, has_values))
        return requests

    def rank(self, request: SpokenRequest) -> list[Intent]:
        """List a request's intents, likeliest first. One with values is never out of the domain."""
        weights = np.exp(request.scores / self._temperature)
        chances = weights / weights.sum()
        order = (-chances).argsort().tolist()
        if request.has_values and order[0] == self._outside and len(order) > 1:
            del order[0]
        return [Intent(self._labels[at], round(chances.item(at), 4)) for at in order[:_MOST_RANKED]]

    def is_refused(self, request: SpokenRequest) -> bool:
        return request.refusal > 0.5 and self._asks_for_something(request)

    def keep_requested(
        self, spans: Sequence[Span], requests: Sequence[SpokenRequest]
    ) -> list[Span]:
        """Drop the values of requests outside the domain, and deny those of refused ones."""
        holders = [request for request in requests for _ in request.units]
        return [
            span._replace(action=DENY) if self.is_refused(holder) else span
            for span in spans
            if not (holder := holders[span.first]).is_outside
        ]

    def main_request(self, requests: Iterable[SpokenRequest]) -> SpokenRequest | None:
        return max(requests, key=self._importance, default=None)

    def rank_turn(self, requests: Iterable[SpokenRequest]) -> list[Intent]:
        """Rank the intents of a turn's main request, so that acting on the first does no harm."""
        if (main := self.main_request(requests)) is None:
            return [Intent(OUT_OF_DOMAIN, 1.0)]
        if not self.is_refused(main):
            return self.rank(main)
        negate = self._replies[NEGATE]
        return [Intent(negate, round(main.refusal, 4))] + [
            Intent(each.name, round(each.confidence * (1 - main.refusal), 4))
            for each in self.rank(main)[: _MOST_RANKED - 1]
            if each.name != negate
        ]

    def _importance(self, request: SpokenRequest) -> tuple[bool, bool, bool, bool, int]:
        return (
            not request.is_outside,
            not self.is_refused(request),
            request.has_values,
            self._asks_for_something(request),
            len(request.units),
        )

    def _asks_for_something(self, request: SpokenRequest) -> bool:
        likeliest = self._labels[int(request.scores.argmax())]
        return not request.is_outside and likeliest not in self._replies.values()

    def _with_cues(self, scores: Scores, keys: Sequence[str]) -> Scores:
        """Cues choose among the intents that have them, and leave the others as they were."""
        if not self._cues:
            return scores
        found = [self._cues[key] for key in dict.fromkeys(keys) if key in self._cues]
        cued = scores[self._cued]
        mixed = _HEAD_WEIGHT * cued + np.sum(found, axis=0) / sqrt(len(found) or 1)
        weighed = scores.copy()
        weighed[self._cued] = mixed - np.logaddexp.reduce(mixed) + np.logaddexp.reduce(cued)
        return weighed

    def _with_bias(self, scores: Scores) -> Scores:
        if not self._bias or self._outside is None:
            return scores
        biased = scores.copy()
        biased[self._outside] += self._bias
        biased -= np.logaddexp.reduce(biased)
        return biased
