"""A list of entries, searchable by spelling and by sound."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from judou.requests import Entry
from judou.understanding.matching.edits import distance
from judou.understanding.matching.index import SoundIndex
from judou.understanding.matching.sounds import languages
from judou.understanding.matching.spelling import spell

LONGEST_INEXACT = 40
"""Comparing costs the square of a value's length, so longer ones must be spelt as listed."""

# Each stage of a search is dearer and more exact than the one before, and keeps fewer.
_RETRIEVED = 150
_COMPARED = 8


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
        # A row for each name, in columns: a million small objects would slow garbage collection.
        self._values: list[str] = []
        self._ids: list[str | int | None] = []
        self._names: list[str] = []
        for entry in entries:
            self._add(entry)
        spellings = [spell(name) for name in self._names]
        self._order = sorted(range(len(spellings)), key=spellings.__getitem__)
        self._spellings = [spellings[row] for row in self._order]
        self._indexes = [
            (language, SoundIndex(self._spellings, language))
            for language in (languages() if spellings else ())
        ]

    def __len__(self) -> int:
        return len(self._names)

    def exact(self, spelling: str) -> list[Match]:
        """The entries that have this spelling, or the first few if it is a common one."""
        first = bisect_left(self._spellings, spelling)
        end = bisect_right(self._spellings, spelling, first)
        rows = range(first, min(end, first + _RETRIEVED))
        return ranked(self._match(at, spelling, 0) for at in rows) if spelling else []

    def nearest(self, spelling: str) -> list[Match]:
        """The entries most like a spelling in either language, best first."""
        matches = self.exact(spelling)
        if matches or not 0 < len(spelling) <= LONGEST_INEXACT:
            return matches
        costs: dict[int, float] = {}
        for language, index in self._indexes:
            retrieved = {
                at: language.blur(self._spellings[at])
                for at in index.search(spelling, _RETRIEVED)
                if len(self._spellings[at]) <= LONGEST_INEXACT
            }
            shortlist = process.extract(
                language.blur(spelling),
                retrieved,
                scorer=Indel.normalized_similarity,
                limit=_COMPARED,
            )
            for _, _, at in shortlist:
                cost = distance(spelling, self._spellings[at], language)
                costs[at] = min(cost, costs.get(at, cost))
        as_listed = sorted(costs, key=self._order.__getitem__)  # the first of equals wins
        return ranked(self._match(at, spelling, costs[at]) for at in as_listed)

    def _add(self, entry: str | Entry) -> None:
        value, id_, aliases = (
            (entry, None, []) if isinstance(entry, str) else (entry.value, entry.id, entry.aliases)
        )
        for name in (value, *aliases):
            self._values.append(value)
            self._ids.append(id_)
            self._names.append(name)

    def _match(self, at: int, heard: str, cost: float) -> Match:
        row, length = self._order[at], max(len(heard), len(self._spellings[at]))
        return Match(self._values[row], self._ids[row], self._names[row], cost, length)


def ranked(matches: Iterable[Match]) -> list[Match]:
    """Best first, and each entry once."""
    best: dict[tuple[str, str | int | None], Match] = {}
    for match in sorted(matches, key=lambda match: -match.score):
        best.setdefault((match.value, match.id), match)
    return list(best.values())
