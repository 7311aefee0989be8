"""A user's names and jargon, found in speech whatever their script, width or case."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress, count, pairwise
from pathlib import Path
from typing import NamedTuple

from judou.errors import JudouError
from judou.text.marks import KIND_OF_MARK
from judou.text.passages import Passage
from judou.text.units import find_units, unit_keys

LONGEST_TERM = 100  # This is in characters.


class TermMatch(NamedTuple):
    units: range
    spelling: str
    """The term as it was listed."""


class Terms:
    """An index of terms. The time that a search takes hardly depends on how many there are."""

    def __init__(self, terms: Iterable[str] = ()) -> None:
        self._spellings: dict[tuple[str, ...], str] = {}
        for term in terms:
            if keys := unit_keys(term):
                self._spellings.setdefault(keys, term)
            if keys and keys[-1].isascii() and term[-1].isalnum():
                possessive = (*keys[:-1], f"{keys[-1]}'s")  # It is one unit, as don't is.
                self._spellings.setdefault(possessive, f"{term}'s")
        # Nearly every character starts some term, but few pairs do, so a search goes by pairs.
        self._longest = {keys[:2]: len(keys) for keys in sorted(self._spellings, key=len)}
        self._singles = {keys[0] for keys in self._spellings if len(keys) == 1}
        self._openers = {keys[0] for keys in self._spellings if len(keys) > 1}

    def __len__(self) -> int:
        return len(self._spellings)

    def find(self, passage: Passage) -> Iterator[TermMatch]:
        """Yield the longest term that starts at each unit, in no order, even where they overlap."""
        keys = passage.keys
        paired = map(self._longest.__contains__, pairwise(keys))
        single = map(self._singles.__contains__, keys)
        for first in {*compress(count(), paired), *compress(count(), single)}:
            longest = self._longest.get(keys[first : first + 2], 1)
            for stop in range(min(first + longest, len(keys)), first, -1):
                if spelling := self._spellings.get(keys[first:stop]):
                    match = TermMatch(range(first, stop), spelling)
                    if not _crosses_a_written_mark(match, passage):
                        yield match
                        break

    def first_unfinished(self, keys: Sequence[str]) -> int:
        """Return the index of the first unit that may begin a term which runs past the end."""
        for index in range(max(len(keys) - LONGEST_TERM, 0), len(keys) - 1):
            if index + self._longest.get((keys[index], keys[index + 1]), 0) > len(keys):
                return index
        return len(keys) - 1 if keys and keys[-1] in self._openers else len(keys)


@lru_cache(maxsize=4)
def index_terms(terms: tuple[str, ...]) -> Terms:
    """Index a request's terms. A client usually sends the same list with every request."""
    return Terms(terms)


def find_terms(passage: Passage, indices: Iterable[Terms]) -> list[TermMatch]:
    """Return the matches from left to right, longest first, and then in the order of `indices`."""
    matches = [match for terms in indices for match in terms.find(passage)]
    return sorted(matches, key=lambda match: (match.units.start, -match.units.stop))


def read_terms(file: Path, encoding: str = "utf-8") -> list[str]:
    """Read a file that has one term on each line."""
    try:
        lines = file.read_text(encoding).removeprefix("\ufeff").splitlines()
    except OSError as error:
        raise JudouError(f"cannot read {file}: {error.strerror}") from error
    except UnicodeError:
        raise JudouError(f"{file} is not in {encoding}; save it as UTF-8") from None
    terms = [line.strip() for line in lines]
    for number, term in enumerate(terms, 1):
        if "\0" in term:
            raise JudouError(f"{file} is not in {encoding}; save it as UTF-8")
        if len(term) > LONGEST_TERM or "\t" in term:
            raise JudouError(
                f"{file}, line {number}: a line holds one term, of at most {LONGEST_TERM} "
                "characters and with no tab"
            )
    return [term for term in terms if term]


def _crosses_a_written_mark(match: TermMatch, passage: Passage) -> bool:
    """北京。大学 does not say 北京大学, but the dot of St. Mary is part of that term."""
    written = [passage.gaps[index].written for index in match.units[:-1]]
    return any(written) and any(
        kind and KIND_OF_MARK.keys().isdisjoint(match.spelling[before.end : after.start])
        for kind, (before, after) in zip(written, pairwise(find_units(match.spelling)), strict=True)
    )
