"""From a value as it was heard to the value that was meant."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from judou.requests import Entry
from judou.results import Candidate
from judou.understanding.domain import Domain
from judou.understanding.matching.spelling import spell


class Resolution(NamedTuple):
    value: str
    canonical: str | int | None = None
    resolved_by: str | None = None
    candidates: Sequence[Candidate] = ()


class Resolver:
    def __init__(self, domain: Domain, hints: Mapping[str, Sequence[str | Entry]]) -> None:
        self._domain = domain

    def resolve(self, slot: str, heard: str) -> Resolution:
        known = self._domain.closed[slot].exact(spell(heard)) if slot in self._domain.closed else []
        return Resolution(heard, known[0].id if known else None)
