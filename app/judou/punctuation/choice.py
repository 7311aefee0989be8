"""Choosing the mark after each unit."""

from collections.abc import Mapping

import numpy as np

from judou.scoring import Scores
from judou.text.marks import MarkKind

LABELS = [kind.name.lower() for kind in MarkKind]

_SHORTEST_PAUSE = 0.3  # seconds; fluent speech has gaps up to about this long
_LONGEST_PAUSE = 2.0
_EVIDENCE_PER_SECOND = np.array([0, 3, 6, 6], np.float32)  # log-odds, by kind of mark

_ALWAYS_OPEN = 6  # units
_OPEN_IF_CLOSE = 24
_CLEAR_LEAD = 0.7  # log-odds


def bias_vector(biases: Mapping[str, float]) -> Scores:
    return np.array([biases.get(label, 0.0) for label in LABELS], np.float32)


def weigh_pauses(scores: Scores, pauses: list[float]) -> Scores:
    """Make a mark likelier after a unit in step with the silence that follows it."""
    excess = np.clip(np.array(pauses, np.float32), _SHORTEST_PAUSE, _LONGEST_PAUSE)
    weighed = scores + (excess[:, None] - _SHORTEST_PAUSE) * _EVIDENCE_PER_SECOND
    normalised: Scores = weighed - np.logaddexp.reduce(weighed, axis=1, keepdims=True)
    return normalised


def choose_kinds(scores: Scores, bias: Scores, *, final: bool) -> list[int]:
    """Pick a `MarkKind` for each unit. Finished speech ends a sentence; unfinished has no end."""
    biased = scores + bias
    kinds: list[int] = biased.argmax(axis=1).tolist()
    if not final:
        kinds[-1] = MarkKind.NONE
    elif kinds[-1] < MarkKind.PERIOD:
        kinds[-1] = MarkKind.PERIOD + int(biased[-1, MarkKind.PERIOD :].argmax())
    return kinds


def count_settled(scores: Scores, bias: Scores) -> int:
    """Count the units of unfinished speech before the newest few or a recent close call."""
    newest = max(len(scores) - _ALWAYS_OPEN, 0)
    recent = max(len(scores) - _OPEN_IF_CLOSE, 0)
    ranked = np.sort(scores[recent:newest] + bias, axis=1)
    close_calls = np.flatnonzero(ranked[:, -1] - ranked[:, -2] < _CLEAR_LEAD)
    return recent + int(close_calls[0]) if len(close_calls) else newest
