"""Weighing every way to cut a phrase into words and numbers.

A reading is a series of pieces that covers the phrase, and its cost is the sum of theirs. Costs are
negative log-probabilities, so 统一|十个 is cheaper than 统|一十个.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import inf, log
from typing import NamedTuple

_MARGIN = 3.5  # A reading is clear if it is about 30 times as likely as any other.
_MARK_WEIGHT = 6
_SUREST_MARK = 0.7  # A punctuator is sometimes sure of a mark in the middle of 一百.


class Piece(NamedTuple):
    start: int
    stop: int
    cost: float
    number: str = ""
    """The numerals that the piece starts with, if they are a number. A measure word may follow."""


def best_reading(
    pieces: Iterable[Piece], mark_chances: Sequence[float]
) -> Iterator[tuple[Piece, bool]]:
    """Yield each piece of the cheapest reading, and whether the phrase clearly holds it.

    A piece is in doubt if a reading that is nearly as cheap has another number in its place, or has
    a number where it has none. There must be a piece for each single character.
    """
    length = len(mark_chances)
    # No piece runs across a mark, so each pays for the marks that are likely inside it.
    crossing = [-_MARK_WEIGHT * log(1 - min(chance, _SUREST_MARK)) for chance in mark_chances]
    weighed = sorted(
        piece._replace(cost=piece.cost + sum(crossing[piece.start : piece.stop - 1]))
        for piece in pieces
    )
    before, after = [0.0] + [inf] * length, [inf] * length + [0.0]
    cheapest: dict[int, Piece] = {}
    for piece in weighed:
        before[piece.stop] = min(before[piece.stop], before[piece.start] + piece.cost)
    for piece in reversed(weighed):
        if (cost := piece.cost + after[piece.stop]) < after[piece.start]:
            after[piece.start], cheapest[piece.start] = cost, piece

    # What each character can be in a reading within the margin: part of some number, or of none.
    roles: list[set[tuple[int, str] | None]] = [set() for _ in range(length)]
    for start, stop, cost, number in weighed:
        if before[start] + cost + after[stop] < after[0] + _MARGIN:
            for at in range(start, stop):
                roles[at].add((start, number) if at < start + len(number) else None)

    at = 0
    while at < length:
        piece = cheapest[at]
        judged = roles[at : at + len(piece.number) if piece.number else piece.stop]
        yield piece, all(len(each) == 1 for each in judged)
        at = piece.stop
