"""A user's names and jargon, found in speech whatever their script, width or case."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import compress, count, pairwise
from pathlib import Path
from typing import NamedTuple

import regex
from pydantic import TypeAdapter, ValidationError

from judou.errors import JudouError
from judou.files import read_list
from judou.text.marks import KIND_OF_MARK
from judou.text.passages import Passage
from judou.text.units import find_units, unit_keys

LONGEST_TERM = 100  # This is in characters.

_NOT_ONE_TERM = regex.compile(
    r"""(?<!\d)[,，]|[,，](?!\d)|[、;；|]|^(?:\d++[.)）](?!\d)|[-*•] |[\["{])"""
)

logger = logging.getLogger(__name__)


class TermMatch(NamedTuple):
    units: range
    spelling: str
    """The term as it was listed."""
    score: float = 1
    """How alike the words sound, if they were misheard."""


class Terms:
    """An index of terms. The time that a search takes hardly depends on how many there are."""

    def __init__(self, terms: Iterable[str] = ()) -> None:
        self.spellings: dict[tuple[str, ...], str] = {}
        for term in terms:
            if keys := unit_keys(term):
                self.spellings.setdefault(keys, term)
            if keys and keys[-1].isascii() and term[-1].isalnum():
                possessive = (*keys[:-1], f"{keys[-1]}'s")  # It is one unit, as don't is.
                self.spellings.setdefault(possessive, f"{term}'s")
        # Nearly every character starts some term, but few pairs do, so a search goes by pairs.
        self._longest = {keys[:2]: len(keys) for keys in sorted(self.spellings, key=len)}
        self._singles = {keys[0] for keys in self.spellings if len(keys) == 1}
        self._openers = {keys[0] for keys in self.spellings if len(keys) > 1}

    def __len__(self) -> int:
        return len(self.spellings)

    def find(self, passage: Passage) -> Iterator[TermMatch]:
        """Yield the longest term that starts at each unit, in no order, even where they overlap."""
        keys = passage.keys
        paired = map(self._longest.__contains__, pairwise(keys))
        single = map(self._singles.__contains__, keys)
        for first in {*compress(count(), paired), *compress(count(), single)}:
            longest = self._longest.get(keys[first : first + 2], 1)
            for stop in range(min(first + longest, len(keys)), first, -1):
                if spelling := self.spellings.get(keys[first:stop]):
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
    """Read a file that has one term on each line, or a JSON list of terms."""
    text = read_list(file, encoding, JudouError)
    with suppress(ValidationError):
        text = "\n".join(TypeAdapter(list[str]).validate_json(text))
    terms = [line.strip() for line in text.splitlines()]
    for number, term in enumerate(terms, 1):
        if len(term) > LONGEST_TERM or "\t" in term:
            raise JudouError(
                f"{file}, line {number}: a line holds one term, of at most {LONGEST_TERM} "
                "characters and with no tab"
            )
    # A name may look like this too, as 你好，李焕英 does, so the line is still read.
    if odd := [number for number, term in enumerate(terms, 1) if _NOT_ONE_TERM.search(term)]:
        others = f" (and {len(odd) - 1} more)" if odd[1:] else ""
        logger.warning(
            f"{file}, line {odd[0]}{others}: the whole line is read as one term; "
            "list each term on a line of its own, with no number, bullet or quotes"
        )
    return [term for term in terms if term]


def _crosses_a_written_mark(match: TermMatch, passage: Passage) -> bool:
    """北京。大学 does not say 北京大学, but the dot of St. Mary is part of that term."""
    written = [passage.gaps[index].written for index in match.units[:-1]]
    return any(written) and any(
        kind and KIND_OF_MARK.keys().isdisjoint(match.spelling[before.end : after.start])
        for kind, (before, after) in zip(written, pairwise(find_units(match.spelling)), strict=True)
    )
