"""From windows of units to a graph's input arrays, and from its logits back to units."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain, repeat
from operator import itemgetter
from typing import NamedTuple, TypeAlias

import numpy as np
import tokenizers
from numpy.typing import NDArray

from judou.runtime.manifest import Input, SpecialTokens
from judou.scoring import HeadScores, Window

TOKEN_IDS, ATTENTION_MASK = "input_ids", "attention_mask"
MAX_TOKENS_PER_UNIT = 3
_shorten = itemgetter(slice(48))  # bounds the cache, whatever clients send

Inputs: TypeAlias = dict[str, NDArray[np.int64]]
"""By tensor name, each of shape (windows, tokens)."""
Logits: TypeAlias = dict[str, NDArray[np.float32]]
"""By head: (windows, tokens, labels) at unit level, (windows, labels) at utterance level."""


class EncodedWindows(NamedTuple):
    inputs: Inputs
    positions: list[Sequence[int]]
    """For each window, the token at which each unit's label is read."""

    def read_scores(self, logits: Logits) -> list[HeadScores]:
        # A slice costs a tenth of an index array.
        units = [slice(at.start, at.stop) if isinstance(at, range) else at for at in self.positions]
        scores: list[HeadScores] = [{} for _ in units]
        for head, raw in logits.items():
            # Not in place: `raw` is in ONNX Runtime's arena, which never gives memory back.
            array = raw - raw.max(axis=-1, keepdims=True)
            array -= np.log(np.exp(array).sum(axis=-1, keepdims=True))
            for row, own in enumerate(scores):
                own[head] = array[row, units[row]] if array.ndim == 3 else array[row]
        return scores


class UnitEncoder:
    """Tokenises units one by one, so that no token spans two."""

    def __init__(self, tokenizer: tokenizers.Tokenizer, special: SpecialTokens) -> None:
        self.tokenizer = tokenizer
        self.special = special
        self._token_ids = lru_cache(maxsize=2**15)(self._tokenise)

    def _tokenise(self, key: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(key, add_special_tokens=False).ids
        return ids[:MAX_TOKENS_PER_UNIT] or [self.special.unknown]

    def encode(self, windows: Sequence[Window], inputs: Mapping[str, Input]) -> EncodedWindows:
        start, end, pad = self.special.start, self.special.end, self.special.pad
        rows: list[list[int]] = []
        positions: list[Sequence[int]] = []
        columns: dict[str, list[list[int]]] = {name: [] for name in inputs}
        for keys, given in windows:
            tokens = [*map(self._token_ids, map(_shorten, keys))]
            rows.append([start, *chain.from_iterable(tokens), end])
            split = len(rows[-1]) > len(keys) + 2  # each token of a unit has the unit's value
            counts = [*map(len, tokens)] if split else []
            positions.append([*accumulate([1, *counts[:-1]])] if split else range(1, len(keys) + 1))
            for name, column in columns.items():
                values = given.get(name, ())
                column.append([0, *(chain(*map(repeat, values, counts)) if split else values)])
        lengths = [*map(len, rows)]
        width = max(lengths)
        arrays = {inputs[name].tensor: _pad(column, width, 0) for name, column in columns.items()}
        arrays[TOKEN_IDS] = _pad(rows, width, pad)
        arrays[ATTENTION_MASK] = np.greater.outer(lengths, np.arange(width)).astype(np.int64)
        return EncodedWindows(arrays, positions)


def _pad(rows: Sequence[list[int]], width: int, filler: int) -> NDArray[np.int64]:
    flat: list[int] = []
    for row in rows:
        flat += row + [filler] * (width - len(row))
    return np.fromiter(flat, np.int64, len(flat)).reshape(len(rows), width)
