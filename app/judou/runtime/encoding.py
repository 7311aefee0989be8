"""Turns windows of units into a graph's input arrays, and its logits into each unit's scores."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain, repeat
from operator import itemgetter
from typing import ClassVar, NamedTuple, TypeAlias

import numpy as np
import tokenizers
from numpy.typing import NDArray

from judou.runtime.manifest import Input, SpecialTokens, Tokenisation
from judou.scoring import REPEAT, HeadScores, Window, repeat_distances

TOKEN_IDS, ATTENTION_MASK = "input_ids", "attention_mask"
MAX_TOKENS_PER_UNIT = 3
shorten = itemgetter(slice(48))  # This bounds the cost of a unit, whatever clients send.

Inputs: TypeAlias = dict[str, NDArray[np.int64]]
"""A graph's inputs by tensor name. Each has one row for each window."""
Logits: TypeAlias = dict[str, NDArray[np.float32]]
"""A graph's outputs by head: (windows, positions, labels), or (windows, labels) for utterances."""


class EncodedWindows(NamedTuple):
    inputs: Inputs
    positions: list[Sequence[int]]
    """For each window, this is where the graph's output holds each unit's logits."""

    def read_scores(self, logits: Logits) -> list[HeadScores]:
        # A slice costs a tenth of an index array.
        units = [slice(at.start, at.stop) if isinstance(at, range) else at for at in self.positions]
        scores: list[HeadScores] = [{} for _ in units]
        for head, raw in logits.items():
            # This copies, since `raw` is in ONNX Runtime's arena, which never gives memory back.
            # With the few labels on the first axis, numpy reduces them several times as fast.
            by_label = raw.T.copy()
            by_label -= by_label.max(axis=0)
            by_label -= np.log(np.exp(by_label).sum(axis=0))
            array = by_label.T.copy()
            for row, (heads, at) in enumerate(zip(scores, units, strict=True)):
                heads[head] = array[row, at] if array.ndim == 3 else array[row]
        return scores


class WindowTokenizer(ABC):
    """Makes a graph's inputs from windows, with a bundle's vocabulary."""

    tokenisation: ClassVar[Tokenisation]

    def __init__(self, vocabulary: tokenizers.Tokenizer, special: SpecialTokens) -> None:
        self.vocabulary = vocabulary
        self.special = special

    @abstractmethod
    def encode(self, windows: Sequence[Window], inputs: Mapping[str, Input]) -> EncodedWindows: ...

    def cost(self, window: Window) -> int:
        """Return about how many steps a model takes to read the window."""
        return len(window.keys)

    def _token_arrays(self, rows: Sequence[list[int]]) -> Inputs:
        lengths = [*map(len, rows)]
        width = max(lengths)
        return {
            TOKEN_IDS: pad(rows, width, self.special.pad),
            ATTENTION_MASK: np.greater.outer(lengths, np.arange(width)).astype(np.int64),
        }


class UnitTokenizer(WindowTokenizer):
    """Tokenises each unit by itself. Its logits are read at its first token."""

    tokenisation = "unit"

    def __init__(self, vocabulary: tokenizers.Tokenizer, special: SpecialTokens) -> None:
        super().__init__(vocabulary, special)
        self._token_ids = lru_cache(maxsize=2**15)(self._tokenise)

    def encode(self, windows: Sequence[Window], inputs: Mapping[str, Input]) -> EncodedWindows:
        start, end = self.special.start, self.special.end
        rows: list[list[int]] = []
        positions: list[Sequence[int]] = []
        columns: dict[str, list[list[int]]] = {name: [] for name in inputs}
        for window in windows:
            count = len(window.keys)
            tokens = [*map(self._token_ids, map(shorten, window.keys))]
            rows.append([start, *chain.from_iterable(tokens), end])
            split = len(rows[-1]) > count + 2
            counts = [*map(len, tokens)] if split else []
            positions.append([*accumulate([1, *counts[:-1]])] if split else range(1, count + 1))
            for name, column in columns.items():
                values = input_values(window, name)
                # Each token of a unit has the unit's value.
                column.append([0, *(chain(*map(repeat, values, counts)) if split else values)])
        arrays = self._token_arrays(rows)
        width = arrays[TOKEN_IDS].shape[1]
        arrays |= {inputs[name].tensor: pad(column, width, 0) for name, column in columns.items()}
        return EncodedWindows(arrays, positions)

    def _tokenise(self, key: str) -> list[int]:
        ids: list[int] = self.vocabulary.encode(key, add_special_tokens=False).ids
        return ids[:MAX_TOKENS_PER_UNIT] or [self.special.unknown]


def input_values(window: Window, name: str) -> Sequence[int]:
    """Return an input's value at each unit. It is empty if the caller left the input out."""
    return repeat_distances(window.keys) if name == REPEAT else window.inputs.get(name, ())


def pad(rows: Sequence[list[int]], width: int, filler: int) -> NDArray[np.int64]:
    flat: list[int] = []
    for row in rows:
        flat += row + [filler] * (width - len(row))
    return np.fromiter(flat, np.int64, len(flat)).reshape(len(rows), width)
