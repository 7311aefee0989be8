"""From windows of units to a graph's input arrays, and from its logits back to units."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
import tokenizers
from numpy.typing import NDArray

from judou.runtime.manifest import Input, SpecialTokens
from judou.scoring import HeadScores, Window

TOKEN_IDS, ATTENTION_MASK = "input_ids", "attention_mask"
MAX_TOKENS_PER_UNIT = 3
_MAX_KEY_LENGTH = 48  # bounds the cache, whatever clients send

Inputs: TypeAlias = dict[str, NDArray[np.int64]]
"""By tensor name, each of shape (windows, tokens)."""
Logits: TypeAlias = dict[str, NDArray[np.float32]]
"""By head: (windows, tokens, labels) at unit level, (windows, labels) at utterance level."""


class EncodedWindows(NamedTuple):
    inputs: Inputs
    positions: list[list[int]]
    """For each window, the token at which each unit's label is read."""

    def read_scores(self, logits: Logits) -> list[HeadScores]:
        scores: list[HeadScores] = [{} for _ in self.positions]
        for head, array in logits.items():
            array -= array.max(axis=-1, keepdims=True)
            array -= np.log(np.exp(array).sum(axis=-1, keepdims=True))
            for own, row, tokens in zip(scores, array, self.positions, strict=True):
                own[head] = row[tokens] if array.ndim == 3 else row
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
        rows = [self._encode_keys(window.keys) for window in windows]
        shape = (len(rows), max(len(ids) for ids, _ in rows))
        token_ids, mask = np.full(shape, self.special.pad, np.int64), np.zeros(shape, np.int64)
        for row, (ids, _) in enumerate(rows):
            token_ids[row, : len(ids)] = ids
            mask[row, : len(ids)] = 1
        arrays = {TOKEN_IDS: token_ids, ATTENTION_MASK: mask}
        for name, described in inputs.items():
            array = arrays[described.tensor] = np.zeros(shape, np.int64)
            for row, (window, (ids, positions)) in enumerate(zip(windows, rows, strict=True)):
                if values := window.inputs.get(name):
                    end = len(ids) - 1
                    split = end - 1 > len(values)  # each token of a unit has the unit's value
                    array[row, 1:end] = (
                        np.repeat(values, np.diff([*positions, end])) if split else values
                    )
        return EncodedWindows(arrays, [positions for _, positions in rows])

    def _encode_keys(self, keys: Sequence[str]) -> tuple[list[int], list[int]]:
        ids, positions = [self.special.start], []
        for key in keys:
            positions.append(len(ids))
            ids += self._token_ids(key[:_MAX_KEY_LENGTH])
        return [*ids, self.special.end], positions
