"""Finding the few spellings, of very many, that share pairs of sounds with one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from judou.understanding.matching.sounds import Language

_EDGE = "\n"
_MOST_POSTINGS = 20_000
"""A search reads no more than this, rarest pairs first, so its time does not grow with the list."""


class SoundIndex:
    def __init__(self, spellings: Sequence[str], language: Language) -> None:
        self._language = language
        self._lengths = np.fromiter(map(len, spellings), np.int32, len(spellings))
        # One integer a posting, the pair above its row, so that a single sort builds the index.
        postings = self._pairs(_EDGE.join(spellings)).astype(np.uint64)
        postings <<= 32
        postings |= np.repeat(np.arange(len(spellings), dtype=np.uint32), self._lengths + 1)
        postings.sort()
        self._rows = postings.astype(np.uint32)
        postings >>= 32
        self._sorted_pairs = postings.astype(np.uint32)

    def search(self, spelling: str, most: int) -> list[int]:
        """The rows that share most pairs with a spelling, and of those the nearest in length."""
        pairs = self._pairs(spelling)
        starts = self._sorted_pairs.searchsorted(pairs, "left").tolist()
        ends = self._sorted_pairs.searchsorted(pairs, "right").tolist()
        postings = sorted(map(self._rows.__getitem__, map(slice, starts, ends)), key=len)
        read, left = [], _MOST_POSTINGS
        for each in postings:
            read.append(each[:left])
            left -= len(read[-1])
        rows, shared = np.unique(np.concatenate(read), return_counts=True)
        if len(rows) > most:
            distance = np.abs(self._lengths[rows] - len(spelling)) - 4 * shared
            rows = rows[np.argpartition(distance, most)[:most]]
        found: list[int] = rows.tolist()
        return found

    def _pairs(self, text: str) -> NDArray[np.uint32]:
        """Hash each two neighbouring sounds. The first and last are paired with the edges."""
        blurred = self._language.blur(f"{_EDGE}{text}{_EDGE}")
        sounds = np.frombuffer(blurred.encode("utf-32-le"), np.uint32)
        return sounds[:-1] * np.uint32(2_654_435_761) + sounds[1:]
