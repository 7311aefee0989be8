"""Finding the few spellings, of very many, that sound roughly like one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel

from judou.understanding.matching.sounds import Language

_EDGE = "\n"
# Each stage of a search is slower and more exact than the one before, and keeps fewer.
_MOST_POSTINGS = 8000
"""A search reads no more than this, rarest pairs first, so its time does not grow with the list."""
_RETRIEVED = 80


class SoundIndex:
    def __init__(self, spellings: Sequence[str], language: Language) -> None:
        self._language = language
        self._lengths = np.fromiter(map(len, spellings), np.int32, len(spellings))
        self._ends = np.cumsum(self._lengths + 1)
        self._sounds = language.phonetic_key(_EDGE.join(["", *spellings, ""]))
        # One integer a posting, the pair above its row, so that a single sort builds the index.
        postings = _pairs(self._sounds).astype(np.uint64)
        postings <<= 32
        postings |= np.repeat(np.arange(len(spellings), dtype=np.uint32), self._lengths + 1)
        postings.sort()
        self._rows = postings.astype(np.uint32)
        postings >>= 32
        self._sorted_pairs = postings.astype(np.uint32)

    def search(self, spelling: str, most: int) -> list[tuple[float, int]]:
        """The rows with most sounds in common with a spelling, each after its share of them."""
        sounds = self._language.phonetic_key(spelling)
        rows = self._sharing_pairs(sounds)
        ends = self._ends[rows]
        places = map(slice, (ends - self._lengths[rows]).tolist(), ends.tolist())
        retrieved = [self._sounds[place] for place in places]
        nearest = process.extract(sounds, retrieved, scorer=Indel.normalized_similarity, limit=most)
        return [(share, rows.item(at)) for _, share, at in nearest]

    def _sharing_pairs(self, sounds: str) -> NDArray[np.uint32]:
        """The rows that share most pairs of sounds, and of those the nearest in length."""
        pairs = _pairs(f"{_EDGE}{sounds}{_EDGE}")
        starts = self._sorted_pairs.searchsorted(pairs, "left").tolist()
        ends = self._sorted_pairs.searchsorted(pairs, "right").tolist()
        postings = sorted(map(self._rows.__getitem__, map(slice, starts, ends)), key=len)
        read, left = [], _MOST_POSTINGS
        for each in postings:
            read.append(each[:left])
            left -= len(read[-1])
        rows, shared = np.unique(np.concatenate(read), return_counts=True)
        if len(rows) <= _RETRIEVED:
            return rows
        distance = np.abs(self._lengths[rows] - len(sounds)) - 4 * shared
        return rows[np.argpartition(distance, _RETRIEVED)[:_RETRIEVED]]


def _pairs(sounds: str) -> NDArray[np.uint32]:
    """Hash each two neighbouring sounds."""
    codes = np.frombuffer(sounds.encode("utf-32-le"), np.uint32)
    return codes[:-1] * np.uint32(2_654_435_761) + codes[1:]
