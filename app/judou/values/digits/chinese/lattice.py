"""Weighing every way to cut a phrase into words and numbers.

A reading is a series of pieces that covers the phrase, and its cost is the sum of theirs. Costs are
negative log-probabilities, so 统一|十个 is cheaper than 统|一十个.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
from math import inf, log
from typing import NamedTuple

import numpy as np

_MARGIN = 3.5  # A reading is clear if it is about 30 times as likely as any other.
_MARK_WEIGHT = 6
_SUREST_MARK = 0.7  # A punctuator is sometimes sure of a mark in the middle of 一百.


class Piece(NamedTuple):
    start: int
    stop: int
    cost: float
    numerals: int = 0
    """The length of the number that the piece starts with, if any. A measure word may follow."""


# A long phrase has several pieces for each character, so they and their costs are kept in arrays.
_ROW = np.dtype([*zip(Piece._fields, ("i4", "i4", "f8", "i4"), strict=True)])


def best_reading(
    pieces: Iterable[Piece], mark_chances: Sequence[float]
) -> Iterator[tuple[Piece, bool]]:
    """Yield each piece of the cheapest reading, and whether the phrase clearly holds it.

    A piece is in doubt if a reading that is nearly as cheap has another number in its place, or has
    a number where it has none. There must be a piece for each single character.
    """
    length = len(mark_chances)
    # No piece runs across a mark, so each pays for the marks that are likely inside it.
    crossing = array(
        "d", (-_MARK_WEIGHT * log(1 - min(chance, _SUREST_MARK)) for chance in mark_chances)
    )
    rows = (
        (start, stop, cost + sum(crossing[start : stop - 1]), numerals)
        for start, stop, cost, numerals in pieces
    )
    weighed = np.fromiter(rows, _ROW)
    weighed = weighed[np.lexsort([weighed[field] for field in reversed(Piece._fields)])]
    before, after = array("d", [0] + [inf] * length), array("d", [inf] * length + [0])
    cheapest = array("i", [0] * length)
    for start, stop, cost, _ in map(np.void.item, weighed):
        before[stop] = min(before[stop], before[start] + cost)
    for row in reversed(range(len(weighed))):
        start, stop, cost, _ = weighed.item(row)
        if cost + after[stop] < after[start]:
            after[start], cheapest[start] = cost + after[stop], row

    reading, at = [], 0
    while at < length:
        reading.append(Piece(*weighed.item(cheapest[at])))
        at = reading[-1].stop

    roles, doubtful = [role for piece in reading for role in _roles(piece)], [False] * length
    for rival in starmap(Piece, map(np.void.item, weighed)):
        if before[rival.start] + rival.cost + after[rival.stop] < after[0] + _MARGIN:
            for at, role in enumerate(_roles(rival), rival.start):
                doubtful[at] |= role != roles[at]
    for piece in reading:
        end = piece.start + piece.numerals if piece.numerals else piece.stop
        yield piece, not any(doubtful[piece.start : end])


def _roles(piece: Piece) -> list[tuple[int, int] | None]:
    """Return, for each character of a piece, the span of the number that it is part of."""
    end = piece.start + piece.numerals
    return [*[(piece.start, end)] * piece.numerals, *[None] * (piece.stop - end)]
