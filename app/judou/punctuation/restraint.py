"""Holding back new marks where the text has most of its marks already."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from judou.scoring import Scores
from judou.text.marks import MarkKind

_REACH = 80  # units on either side
_SPARSE, _COMPLETE = 0.45, 0.75  # shares of the expected marks


def restrain(scores: Scores, written: Sequence[int], strength: float) -> Scores:
    """Favour no mark, by up to `strength` in log-odds, where the expected marks are written.

    `scores` are by `MarkKind`, and `written` is the kind already after each unit. The scores do not
    depend on written marks, so more of those only ever hold back more, and punctuating a result
    again adds nothing.
    """
    if not strength or not any(written):
        return scores
    kinds, chances = np.array(written), np.exp(scores)
    expected = _sum_nearby(1 - chances[:, MarkKind.NONE])
    share = _sum_nearby(kinds != MarkKind.NONE) / np.maximum(expected, 1)
    # Text that ends its sentences but has no commas is sparse too. Writers differ most in their
    # commas, so half of the expected ones are enough.
    commas = 2 * _sum_nearby(kinds == MarkKind.COMMA)
    share = np.minimum(share, (commas + 1) / (_sum_nearby(chances[:, MarkKind.COMMA]) + 1))
    restrained = scores.copy()
    restrained[:, MarkKind.NONE] += np.interp(share, (_SPARSE, _COMPLETE), (0, strength))
    return restrained


def _sum_nearby(values: NDArray[np.bool] | NDArray[np.floating]) -> NDArray[np.float64]:
    sums: NDArray[np.float64] = np.convolve(values, np.ones(2 * _REACH + 1))
    return sums[_REACH:-_REACH]
