"""Overlapping windows over a long passage."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

_WIDEST_MARGIN = 21  # Words further off than so many units hardly bear on a mark.


class WindowPlan(NamedTuple):
    """A model reads `start:end` and is believed on `keep_start:keep_end`."""

    start: int
    end: int
    keep_start: int
    keep_end: int


def plan_windows(length: int, size: int, boundaries: Sequence[int] = ()) -> list[WindowPlan]:
    """Cover `length` units once, handing over at one of the sorted `boundaries` if one is near.

    Each window has context beyond what it keeps, so a poor place to hand over costs nothing.
    """
    margin = min(size // 6, _WIDEST_MARGIN)
    plans = []
    kept = 0
    while kept < length:
        start = max(kept - margin, 0)
        end = min(start + size, length)
        hand_over = length if end == length else end - margin
        nearest = bisect_right(boundaries, hand_over) - 1
        if end < length and nearest >= 0 and boundaries[nearest] > start + size // 2:
            hand_over = boundaries[nearest]
            end = hand_over + margin
        plans.append(WindowPlan(start, end, kept, hand_over))
        kept = hand_over
    return plans
