"""Keeping test and validation text out of training."""

import zlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from judou_export.punctuation.labels import LabelledText

SHARED_UNITS = 8
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class LeakFilter:
    """Compares folded units, so neither marks nor spelling can hide a match."""

    def __init__(self, protected: Iterable[LabelledText]) -> None:
        self._protected = np.concatenate(
            [np.zeros(SHARED_UNITS, np.uint64), *map(_hash, protected)]
        )
        self._runs = np.unique(_runs(self._protected, SHARED_UNITS))

    def clean(self, text: LabelledText, *, short_too: bool = False) -> LabelledText:
        """Drop the sentences that have a part in eight units in a row of protected text.

        With `short_too`, also drop shorter ones that lie wholly inside it.
        """
        hashes, starts = _hash(text), text.starts
        runs = _runs(hashes, SHARED_UNITS)
        nearest = self._runs[np.searchsorted(self._runs, runs) % len(self._runs)]
        shared = np.flatnonzero(nearest == runs)[:, None] + np.arange(SHARED_UNITS)
        leaks = np.zeros(len(starts), bool)
        leaks[np.searchsorted(starts, shared, "right") - 1] = True
        for size in range(1, SHARED_UNITS) if short_too else ():
            short = np.flatnonzero(text.lengths == size)
            leaks[short] |= np.isin(
                _runs(hashes, size)[starts[short]], _runs(self._protected, size)
            )
        return text.take([np.flatnonzero(~leaks)])


def _hash(text: LabelledText) -> NDArray[np.uint64]:
    return np.array([zlib.crc32(key.encode()) for key in text.spellings], np.uint64)[text.units]


def _runs(hashes: NDArray[np.uint64], size: int) -> NDArray[np.uint64]:
    """A hash of the `size` units that start at each place."""
    runs = np.zeros(max(len(hashes) - size + 1, 0), np.uint64)
    for shift in range(size):
        runs = runs * _MULTIPLIER + hashes[shift : shift + len(runs)]
    return runs
