"""From an intent head's scores to a turn's intent."""

from collections.abc import Mapping, Sequence
from itertools import chain
from math import exp, sqrt

import numpy as np

from judou.results import Intent
from judou.scoring import Scores

OUT_OF_DOMAIN = "out_of_domain"

_MOST_RANKED = 10
_HEAD_WEIGHT = 0.6  # Beside cues, the head's scores count for so much.


class IntentClassifier:
    def __init__(
        self,
        labels: Sequence[str],
        temperature: float = 1.0,
        bias: float = 0.0,
        cues: Mapping[str, Mapping[str, float]] = {},
    ) -> None:
        self._labels, self._temperature, self._bias = labels, temperature, bias
        self._outside = labels.index(OUT_OF_DOMAIN) if OUT_OF_DOMAIN in labels else None
        self._inside = [at for at in range(len(labels)) if at != self._outside]
        self._cues = {
            key: [cues.get(labels[at], {}).get(key, 0.0) for at in self._inside]
            for key in {*chain.from_iterable(cues.values())}
        }

    def weigh(self, scores: Scores, keys: Sequence[str]) -> Scores:
        """Return the head's scores for a passage, given the bundle's bias and cues."""
        return self._with_bias(self._with_cues(scores, keys) if self._cues else scores)

    def _with_cues(self, scores: Scores, keys: Sequence[str]) -> Scores:
        """Cues choose among the domain's intents, and leave `out_of_domain` as likely as it was."""
        found = [self._cues[key] for key in dict.fromkeys(keys) if key in self._cues]
        inside = scores[self._inside]
        mixed = _HEAD_WEIGHT * inside + np.sum(found, axis=0) / sqrt(len(found) or 1)
        weighed = scores.copy()
        weighed[self._inside] = mixed - np.logaddexp.reduce(mixed) + np.logaddexp.reduce(inside)
        return weighed

    def _with_bias(self, scores: Scores) -> Scores:
        if not self._bias or self._outside is None:
            return scores
        biased = scores.copy()
        biased[self._outside] += self._bias
        biased -= np.logaddexp.reduce(biased)
        return biased

    def is_out_of_domain(self, scores: Scores, windows: int = 1) -> bool:
        """A long passage has the mean of its windows' scores, and any one may hold a command."""
        return self._outside is not None and (1 - exp(scores[self._outside])) * windows < 0.5

    def rank(self, passages: Sequence[Scores], *, has_triples: bool) -> list[Intent]:
        """List a turn's intents, likeliest first. Its passages in the domain decide, if any."""
        if not passages:
            return [Intent(OUT_OF_DOMAIN, 1.0)]
        inside = [scores for scores in passages if not self.is_out_of_domain(scores)]
        weights = np.exp(np.array(inside or passages) / self._temperature)
        chances = (weights / weights.sum(axis=1, keepdims=True)).sum(axis=0) / len(weights)
        order = (-chances).argsort().tolist()
        if has_triples and order[0] == self._outside and len(order) > 1:
            del order[0]
        return [Intent(self._labels[at], round(chances.item(at), 4)) for at in order[:_MOST_RANKED]]
