"""Fitting the curve that makes a tagger's confidence a probability."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from judou.understanding.calibration import log_odds

_SLOPES = [step / 20 for step in range(4, 31)]  # all positive, so that order is kept
_INTERCEPTS = [step / 10 for step in range(-30, 31)]
_FEWEST_TRIPLES = 100


def fit_calibration(judged: Sequence[tuple[float, bool]]) -> tuple[float, float]:
    """Return the slope and intercept that best predict which triples were right."""
    if len(judged) < _FEWEST_TRIPLES:
        return 1.0, 0.0
    odds = np.array([log_odds(confidence) for confidence, _ in judged])
    right = np.array([right for _, right in judged])
    # Platt's targets, which stop a flawless validation set from promising certainty.
    targets = np.where(right, 1 - 1 / (right.sum() + 2), 1 / ((~right).sum() + 2))

    def log_loss(curve: tuple[float, float]) -> float:
        scaled = curve[0] * odds + curve[1]
        return float((np.logaddexp(0, scaled) - targets * scaled).sum())

    return min(product(_SLOPES, _INTERCEPTS), key=log_loss)
