"""Holding back new marks where the text has most of its marks already."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from judou.scoring import Scores
from judou.text.marks import MarkKind

_REACH = 40  # units on either side
_PRIOR = 0.25  # marks expected even in the shortest text
_SPARSE, _COMPLETE = 0.3, 0.8  # shares of the expected marks


def restrain(scores: Scores, written: Sequence[int], strength: float) -> Scores:
    """Favour no mark, by up to `strength` in log-odds, where the expected marks are written.

    `scores` are by `MarkKind`, and `written` is the kind already after each unit. The scores do not
    depend on written marks, so more of those only ever hold back more, and punctuating a result
    again adds nothing. The last mark is not counted: a recogniser that writes no other writes it.
    """
    if not strength or not any(written[:-1]):
        return scores
    found = _sum_nearby(np.array(written[:-1], bool))
    expected = _sum_nearby(1 - np.exp(scores[:-1, MarkKind.NONE]))
    share = found / (expected + _PRIOR)
    restrained = scores.copy()
    restrained[:-1, MarkKind.NONE] += np.interp(share, (_SPARSE, _COMPLETE), (0, strength))
    return restrained


def _sum_nearby(values: NDArray[np.bool] | NDArray[np.floating]) -> NDArray[np.float64]:
    sums: NDArray[np.float64] = np.convolve(values, np.ones(2 * _REACH + 1))
    return sums[_REACH:-_REACH]
