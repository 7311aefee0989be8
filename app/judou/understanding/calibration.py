"""Turning a tagger's certainty about its tags into the chance that a triple is right."""

from math import exp, log

_CLOSEST = 1e-4  # to 0 or 1; nearer than that is rounding


def log_odds(probability: float) -> float:
    probability = min(max(probability, _CLOSEST), 1 - _CLOSEST)
    return log(probability / (1 - probability))


def calibrate(confidence: float, slope: float, intercept: float) -> float:
    """Platt scaling. A tagger can be sure of a value's ends while the value is misheard."""
    return 1 / (1 + exp(-slope * log_odds(confidence) - intercept))
