"""Choosing from a list by a part of a name.

With 星巴克万达广场店 and 星巴克国贸店 on the screen, 万达 picks the first, and 星巴克 fits both.
The tagger is shown such parts, and says whether they are a value and whether it is refused.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from judou.text.negations import NEGATIONS
from judou.text.numbers import UP_TO_TEN
from judou.text.passages import Passage
from judou.understanding.listed_names import spell_passage
from judou.understanding.matching.lexicon import LONGEST_INEXACT, Lexicon, Match, ranked
from judou.understanding.matching.sounds import languages

LONGEST_LINK = 3
"""So many characters may stand between two parts of one name, as in 国贸那家星巴克."""

_SHORTEST_PART = 2
_MOST_NAMES_MATCHED_BY_SOUND = 30  # In a longer list, some two syllables sound alike by chance.


class _Part(NamedTuple):
    start: int
    end: int
    rows: frozenset[int]
    """The names that hold it."""


class Choices:
    """The entries that were offered for one slot."""

    def __init__(self, lexicons: Iterable[Lexicon]) -> None:
        listed = [pair for lexicon in lexicons for pair in lexicon.names()]
        self._spellings = [spelling for spelling, _ in listed]
        self._entries = [entry for _, entry in listed]
        self._all_spellings = " ".join(self._spellings)
        few = len(listed) <= _MOST_NAMES_MATCHED_BY_SOUND
        self._sounds = {
            language: [*map(language.phonetic_key, self._spellings)]
            for language in (languages() if few else ())
        }

    def fitting(self, spelling: str) -> list[Match]:
        """Return the entries whose names hold every part of a value, in the order of likeness."""
        parts = [*self._parts(spelling)] if len(spelling) <= LONGEST_INEXACT else []
        if not parts or parts[0].start:
            return []
        rows, heard, end = parts[0].rows, 0, 0
        for part in parts:
            rows &= part.rows if part.start - end <= LONGEST_LINK else frozenset()
            heard, end = heard + part.end - part.start, part.end
        # An abbreviation keeps the last character of a name, as in 万达店.
        ending = spelling[end:]
        names = [row for row in sorted(rows) if self._spellings[row].endswith(ending)]
        entries = [self._entries[row] for row in names]
        heard += len(ending)
        return ranked(each._replace(cost=max(each.length - heard, 0)) for each in entries)

    def units_in_names(self, passage: Passage) -> Iterator[int]:
        """Yield the units of a reply that are a part of some name."""
        pieces, spelling, offsets = spell_passage(passage)
        covered = {at for part in self._parts(spelling) for at in range(part.start, part.end)}
        for piece, offset in zip(pieces, offsets, strict=False):
            yield from piece if offset in covered else ()

    def _parts(self, spelling: str) -> Iterator[_Part]:
        """Yield the longest parts of names from left to right, by spelling or else by sound."""
        start = 0
        while start < len(spelling):
            longest = None
            for end in range(start + _SHORTEST_PART, len(spelling) + 1):
                words = spelling[start:end]
                is_spelt = words in self._all_spellings
                rows = self._spelt_in(words) if is_spelt else self._heard_in(words)
                if not rows and not is_spelt:
                    break
                longest = _Part(start, end, rows) if rows else longest
            if longest:
                yield longest
            start = longest.end if longest else start + 1

    def _spelt_in(self, part: str) -> frozenset[int]:
        return frozenset(row for row, name in enumerate(self._spellings) if _holds(name, part))

    def _heard_in(self, part: str) -> frozenset[int]:
        if not (UP_TO_TEN.isdisjoint(part) and NEGATIONS.isdisjoint(part)):  # 四 sounds like 十.
            return frozenset()
        return frozenset(
            row
            for language, names in self._sounds.items()
            if (sound := language.phonetic_key(part))
            for row, name in enumerate(names)
            if (at := name.find(sound)) >= 0
            and _holds(self._spellings[row], self._spellings[row][at : at + len(part)])
        )


def _holds(name: str, part: str) -> bool:
    """Return whether a name has the part, and not as a piece of a number or after a negation."""
    before, found, after = name.partition(part)
    edges = (before[-1:] + part[0], part[-1] + after[:1])
    cuts_number = any(len(edge) == 2 and UP_TO_TEN.issuperset(edge) for edge in edges)
    return bool(found) and not cuts_number and before[-1:] not in NEGATIONS
