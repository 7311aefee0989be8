"""Gives a pretrained encoder the subword tokens that it knows, with an index from units to them.

XLM-R reads 我们改用grpc as 我们, 改, 用, gr and pc. So one token may span several units, and one
unit several tokens. The graph uses the index to return one row of logits for each unit.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import regex

from judou.runtime.encoding import (
    MAX_TOKENS_PER_UNIT,
    EncodedWindows,
    WindowTokenizer,
    input_values,
    pad,
    shorten,
)
from judou.runtime.manifest import Input
from judou.scoring import Window

LAST_TOKENS, NEXT_TOKENS, PLACES = "last_tokens", "next_tokens", "places"
PLACE_COUNT = 8
_POSITIONS = 510  # An encoder has 512, and the start and end tokens take two.

_is_han = regex.compile(r"\p{Han}").fullmatch


class _Subwords(NamedTuple):
    ids: list[int]
    """The tokens, between the start and the end token."""
    last_tokens: list[int]
    """For each unit, the index in `ids` of the token in which it ends."""
    next_tokens: list[int]
    """For each unit, the index of the token in which the next unit starts."""


class SubwordTokenizer(WindowTokenizer):
    tokenisation = "subword"

    def encode(self, windows: Sequence[Window], inputs: Mapping[str, Input]) -> EncodedWindows:
        split = [self._split(window.keys) for window in windows]
        columns = {
            LAST_TOKENS: [each.last_tokens for each in split],
            NEXT_TOKENS: [each.next_tokens for each in split],
            PLACES: [*map(_places, split)],
        }
        for name, described in inputs.items():
            columns[described.tensor] = [[*input_values(window, name)] for window in windows]
        width = max(len(window.keys) for window in windows)
        arrays = {name: pad(column, width, 0) for name, column in columns.items()}
        arrays |= self._token_arrays([each.ids for each in split])
        return EncodedWindows(arrays, [range(len(window.keys)) for window in windows])

    def cost(self, window: Window) -> int:
        return len(self._split(window.keys).ids)

    def _split(self, keys: Sequence[str]) -> _Subwords:
        text, unit_starts, unit_ends = _join(keys)
        encoding = self.vocabulary.encode(text, add_special_tokens=False)
        ids, token_starts, token_ends = [self.special.start], [-1], [0]
        started: Counter[int] = Counter()
        spare = _POSITIONS - len(keys)
        for token, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
            # A URL would otherwise take more positions than the encoder has.
            started[unit := bisect_right(unit_ends, start)] += 1
            if started[unit] == 1 or (started[unit] <= MAX_TOKENS_PER_UNIT and spare > 0):
                spare -= started[unit] > 1
                ids.append(token)
                token_starts.append(start)
                token_ends.append(end)
        return _Subwords(
            [*ids, self.special.end],
            [bisect_left(token_starts, end) - 1 for end in unit_ends],
            [*(bisect_right(token_ends, start) for start in unit_starts[1:]), len(ids)],
        )


def _join(keys: Sequence[str]) -> tuple[str, list[int], list[int]]:
    """Return the units as text, spaced except between Han characters, and where each one lies."""
    text, starts, ends = "", [], []
    after_han = False
    for key in keys:
        han = bool(_is_han(key))
        if text and not (han and after_han):
            text += " "
        starts.append(len(text))
        text += shorten(key)
        ends.append(len(text))
        after_han = han
    return text, starts, ends


def _places(subwords: _Subwords) -> list[int]:
    """Tell apart the units that share a token: by how many came before, and whether one follows."""
    places, before, previous = [], 0, None
    for last, following in zip(subwords.last_tokens, subwords.next_tokens, strict=True):
        before = min(before + 1, PLACE_COUNT // 2 - 1) if last == previous else 0
        places.append(2 * before + (last == following))
        previous = last
    return places
