"""A list of entries, searchable by spelling and by sound."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from judou.requests import Entry
from judou.understanding.matching.edits import distance
from judou.understanding.matching.index import SoundIndex
from judou.understanding.matching.sounds import Language, languages
from judou.understanding.matching.spelling import spell

LONGEST_INEXACT = 40
"""Comparing costs the square of a value's length, so longer ones must be spelt as listed."""

_MOST_NAMESAKES = 20
_COMPARED = 6  # in each language
_COMPARED_WITHIN = 0.2
_LEAST_SCORE = 0.5


class Match(NamedTuple):
    value: str
    id: str | int | None
    name: str
    """The value or alias that matched."""
    cost: float
    """Of the edits from what was heard: 1 for each character that is unlike, extra or missing."""
    length: int
    """Of the longer spelling."""

    @property
    def score(self) -> float:
        return round(1 - self.cost / self.length, 4)


class Lexicon:
    def __init__(self, entries: Iterable[str | Entry]) -> None:
        # A row for each name, in columns of tuples, which the garbage collector does not walk.
        values, ids, names = _columns(entries)
        self._values, self._ids, self._names = tuple(values), tuple(ids), tuple(names)
        spellings = [spell(name) for name in self._names]
        self._order = tuple(sorted(range(len(spellings)), key=spellings.__getitem__))
        self._spellings = tuple([spellings[row] for row in self._order])
        self._indexes = [
            (language, SoundIndex(self._spellings, language))
            for language in (languages() if spellings else ())
        ]

    def __len__(self) -> int:
        return len(self._names)

    def names(self) -> Iterator[tuple[str, Match]]:
        """Yield the spelling of each name and alias with its entry, in the order listed."""
        for at in sorted(range(len(self)), key=self._order.__getitem__):
            if spelling := self._spellings[at]:
                yield spelling, self._match(at, spelling, 0)

    def exact(self, spelling: str) -> list[Match]:
        """The entries that have this spelling, or the first few if it is a common one."""
        first = bisect_left(self._spellings, spelling)
        end = bisect_right(self._spellings, spelling, first)
        rows = range(first, min(end, first + _MOST_NAMESAKES))
        return ranked(self._match(at, spelling, 0) for at in rows) if spelling else []

    def prefixes(self, spelling: str) -> Iterator[int]:
        """The length of each entry's spelling that `spelling` starts with, longest first."""
        while spelling and (at := bisect_right(self._spellings, spelling)):
            before = self._spellings[at - 1]
            shared = Prefix.similarity(before, spelling)
            if shared == len(before) > 0:
                yield shared
                shared -= 1
            spelling = spelling[:shared]

    def nearest(self, spelling: str) -> list[Match]:
        """The entries most like a spelling in either language, best first."""
        matches = self.exact(spelling)
        if matches or not 0 < len(spelling) <= LONGEST_INEXACT:
            return matches
        costs: dict[int, float] = {}
        for at, language in self._shortlist(spelling):
            cost = distance(spelling, self._spellings[at], language)
            costs[at] = min(cost, costs.get(at, cost))
        as_listed = sorted(costs, key=self._order.__getitem__)  # the first of equals wins
        matches = [self._match(at, spelling, costs[at]) for at in as_listed]
        return ranked(match for match in matches if match.score >= _LEAST_SCORE)

    def _shortlist(self, spelling: str) -> list[tuple[int, Language]]:
        found = [
            (share, at, language)
            for language, index in self._indexes
            for share, at in index.search(spelling, _COMPARED)
            if len(self._spellings[at]) <= LONGEST_INEXACT
        ]
        best = max((share for share, _, _ in found), default=0)
        return [(at, language) for share, at, language in found if share >= best - _COMPARED_WITHIN]

    def _match(self, at: int, heard: str, cost: float) -> Match:
        row, length = self._order[at], max(len(heard), len(self._spellings[at]))
        return Match(self._values[row], self._ids[row], self._names[row], cost, length)


def _columns(entries: Iterable[str | Entry]) -> tuple[list[str], list[str | int | None], list[str]]:
    values, ids, names = [], [], []
    for entry in entries:
        value, id_, aliases = (
            (entry, None, []) if isinstance(entry, str) else (entry.value, entry.id, entry.aliases)
        )
        for name in (value, *aliases):
            values.append(value)
            ids.append(id_)
            names.append(name)
    return values, ids, names


def ranked(matches: Iterable[Match]) -> list[Match]:
    """Best first, and each entry once."""
    best: dict[tuple[str, str | int | None], Match] = {}
    for match in sorted(matches, key=lambda match: -match.score):
        best.setdefault((match.value, match.id), match)
    return list(best.values())
