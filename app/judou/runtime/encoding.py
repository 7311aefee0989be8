"""From windows of units to a model's input arrays."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import tokenizers
from numpy.typing import NDArray

from judou.runtime.manifest import SpecialTokens
from judou.scoring import Window

INPUT_NAMES = ("input_ids", "attention_mask", "token_type_ids")
MAX_TOKENS_PER_UNIT = 3
_MAX_KEY_LENGTH = 48  # bounds the cache, whatever clients send


class Batch(NamedTuple):
    inputs: dict[str, NDArray[np.int64]]
    """`input_ids`, `attention_mask` and `token_type_ids` (the cues), each (windows, tokens)."""
    positions: list[list[int]]
    """For each window, the token at which each unit's label is read."""


class UnitEncoder:
    """Tokenises units one by one, so that no token spans two."""

    def __init__(self, tokenizer: tokenizers.Tokenizer, special: SpecialTokens) -> None:
        self.tokenizer = tokenizer
        self.special = special
        self._token_ids = lru_cache(maxsize=2**15)(self._tokenise)

    def _tokenise(self, key: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(key, add_special_tokens=False).ids
        return ids[:MAX_TOKENS_PER_UNIT] or [self.special.unknown]

    def encode(self, windows: Sequence[Window]) -> Batch:
        rows = [self._encode_window(window) for window in windows]
        shape = (len(rows), max(len(ids) for ids, _, _ in rows))
        input_ids = np.full(shape, self.special.pad, np.int64)
        mask, cue_ids = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
        for row, (ids, cues, _) in enumerate(rows):
            input_ids[row, : len(ids)] = ids
            cue_ids[row, : len(ids)] = cues
            mask[row, : len(ids)] = 1
        inputs = dict(zip(INPUT_NAMES, (input_ids, mask, cue_ids), strict=True))
        return Batch(inputs, [positions for _, _, positions in rows])

    def _encode_window(self, window: Window) -> tuple[list[int], list[int], list[int]]:
        ids, cues, positions = [self.special.start], [0], []
        for key, cue in zip(window.keys, window.cues, strict=True):
            tokens = self._token_ids(key[:_MAX_KEY_LENGTH])
            positions.append(len(ids))
            ids += tokens
            cues += [cue] * len(tokens)
        return [*ids, self.special.end], [*cues, 0], positions
