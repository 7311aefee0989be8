"""Fitting the curves that make a tagger's confidence a probability."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from judou.scoring import Scores
from judou.understanding.calibration import log_odds

_SLOPES = [step / 20 for step in range(4, 31)]  # all positive, so that order is kept
_INTERCEPTS = [step / 10 for step in range(-30, 31)]
_TEMPERATURES = [step / 10 for step in range(5, 41)]
FEWEST_CASES = 10


def fit_calibration(judged: Sequence[tuple[float, bool]]) -> tuple[float, float]:
    """Return the slope and intercept that best predict which triples were right."""
    if len(judged) < FEWEST_CASES:
        return 1.0, 0.0
    odds = np.array([log_odds(confidence) for confidence, _ in judged])
    right = np.array([right for _, right in judged])
    # Platt's targets, which stop a flawless validation set from promising certainty.
    targets = np.where(right, 1 - 1 / (right.sum() + 2), 1 / ((~right).sum() + 2))

    def log_loss(curve: tuple[float, float]) -> float:
        scaled = curve[0] * odds + curve[1]
        return float((np.logaddexp(0, scaled) - targets * scaled).sum())

    return min(product(_SLOPES, _INTERCEPTS), key=log_loss)


def fit_temperature(intents: Sequence[tuple[Scores, int]]) -> float:
    """Return what to divide intent scores by, given each turn's scores and its right label."""
    if len(intents) < FEWEST_CASES:
        return 1.0
    # As with Platt's targets, a few turns that were all right do not promise certainty.
    doubt = 1 / (len(intents) + 2)

    def log_loss(temperature: float) -> float:
        total = 0.0
        for scores, right in intents:
            scaled = scores / temperature - np.logaddexp.reduce(scores / temperature)
            wrong = np.logaddexp.reduce(np.delete(scaled, right))
            total -= (1 - doubt) * scaled[right] + doubt * wrong
        return total

    return min(_TEMPERATURES, key=log_loss)
