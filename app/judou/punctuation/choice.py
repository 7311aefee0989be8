"""Choosing the mark after each unit."""

from collections.abc import Mapping, Sequence

import numpy as np

from judou.scoring import Scores
from judou.text.marks import FINER_MARKS, KIND_LABELS, MARK_LABELS, MarkKind
from judou.text.windows import plan_windows

_SHORTEST_PAUSE = 0.3  # seconds; fluent speech has gaps up to about this long
_LONGEST_PAUSE = 2.0
_EVIDENCE_PER_SECOND = np.array([0, 3, 6, 6], np.float32)  # log-odds, by kind of mark

_ALWAYS_OPEN = 4  # units
_DRIFT = 28  # more speech seldom moves a unit's log-odds by more than this divided by its age


def bias_vector(biases: Mapping[str, float]) -> Scores:
    return np.array([biases.get(label, 0.0) for label in KIND_LABELS], np.float32)


def coarse_scores(scores: Scores) -> Scores:
    """Give the probability of 、 to the comma, and that of ！ to the full stop."""
    if scores.shape[1] == len(MarkKind):
        return scores
    coarse = scores[:, : len(MarkKind)].copy()
    shared = coarse[:, MarkKind.COMMA : MarkKind.PERIOD + 1]
    np.logaddexp(shared, scores[:, len(MarkKind) :], out=shared)
    return coarse


def weigh_pauses(scores: Scores, pauses: Mapping[int, float]) -> Scores:
    """Make a mark likelier after a unit in step with the silence that follows it."""
    seconds = np.zeros(len(scores), np.float32)
    seconds[list(pauses)] = list(pauses.values())
    excess = np.clip(seconds, _SHORTEST_PAUSE, _LONGEST_PAUSE)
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


def prefer_finer(scores: Scores, kinds: Sequence[int], biases: Mapping[str, float]) -> set[int]:
    """The units whose chosen mark is likelier to be one of the finer labels that `biases` names."""
    finer: set[int] = set()
    for label, bias in biases.items():
        kind = FINER_MARKS[label]
        likelier = scores[:, MARK_LABELS.index(label)] + bias > scores[:, kind]
        finer.update(np.flatnonzero(likelier & np.equal(kinds, kind)).tolist())
    return finer


def count_settled(scores: Scores, bias: Scores, *rivals: Scores, window_size: int) -> int:
    """Count the units of unfinished speech before the newest few, or the first that is in doubt.

    A unit is in doubt if it is a close call in the window that is still filling, or if `rivals`,
    which are other biased scores that the finished speech may get, choose another mark for it.
    """
    views = np.stack([scores + bias, *rivals])
    ranked, kinds = np.sort(views, axis=2), views.argmax(axis=2)
    age = np.arange(len(scores), 0, -1)
    close = (ranked[..., -1] - ranked[..., -2] < _DRIFT / age).any(axis=0)
    close[: plan_windows(len(scores), window_size)[-1].keep_start] = False
    return int((close | (kinds != kinds[0]).any(axis=0) | (age <= _ALWAYS_OPEN)).argmax())
