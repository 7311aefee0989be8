"""From a value as it was heard to the value that was meant."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeAlias

import opencc

from judou.requests import Entry
from judou.results import Candidate
from judou.text.folding import fold_han
from judou.text.markup import unspace
from judou.text.passages import Passage
from judou.understanding.domain import Domain
from judou.understanding.matching import acceptance
from judou.understanding.matching.lexicon import Lexicon, Match, ranked
from judou.understanding.matching.spelling import spell

Source: TypeAlias = Literal["hint", "closed_list", "ontology"]

_MOST_CANDIDATES = 5
_SCRIPT_SAMPLE = 500  # characters; enough to tell, and a long text is not read again for each value
_TO_SIMPLIFIED, _TO_TRADITIONAL = opencc.OpenCC("hk2s"), opencc.OpenCC("s2hk")


class Resolution(NamedTuple):
    value: str
    canonical: str | int | None = None
    source: Source | None = None
    match: Match | None = None
    """The entry that the value is taken to be."""
    near: Sequence[Match] = ()

    def candidates(self) -> list[Candidate]:
        return [Candidate(match.value, match.score) for match in self.near[:_MOST_CANDIDATES]]


def heard_in(passage: Passage, first: int, last: int) -> str:
    return unspace(passage.speech[passage.units[first].start : passage.units[last].end])


class Resolver:
    """Looks one request's values up in its hints, the closed lists and the ontology."""

    def __init__(
        self, domain: Domain, hints: Mapping[str, Sequence[str | Entry]], text: str
    ) -> None:
        self.domain = domain
        self.has_lists = bool(hints or domain.ontology)
        self._hints = {slot: Lexicon(entries) for slot, entries in hints.items()}
        self._text = text
        self._resolved: dict[tuple[str, str], Resolution] = {}

    def listed_in(self, slot: str, heard: str) -> Source | None:
        """The first list that has this very spelling, which costs far less than `resolve`."""
        spelling = spell(heard)
        lists: dict[Source, Lexicon | None] = {
            "hint": self._hints.get(slot),
            "closed_list": self.domain.closed.get(slot),
            "ontology": self._ontology(slot),
        }
        return next((name for name, own in lists.items() if own and own.exact(spelling)), None)

    def is_complete(self, slot: str) -> bool:
        ontology = self.domain.ontology
        return bool(ontology and ontology.complete and self._ontology(slot))

    def resolve(self, slot: str, heard: str) -> Resolution:
        if not self.has_lists and slot not in self.domain.closed:
            return Resolution(heard)
        if (slot, heard) not in self._resolved:
            self._resolved[slot, heard] = self._resolve(slot, heard)
        return self._resolved[slot, heard]

    def _resolve(self, slot: str, heard: str) -> Resolution:
        spelling = spell(heard)
        closed, ontology = self.domain.closed.get(slot), self._ontology(slot)
        hinted = _nearest(self._hints.get(slot), spelling)
        wordings = closed.exact(spelling) if closed else []
        listed = ontology.exact(spelling) if ontology else []
        known = bool(wordings or listed)
        if not known:
            wordings, listed = _nearest(closed, spelling), _nearest(ontology, spelling)
        near = ranked([*hinted, *listed])
        for source, matches, rule in self._attempts(slot, hinted, wordings, listed, known):
            if not (match := acceptance.choose(heard, matches, rule)):
                continue
            if source != "closed_list":
                return self._from_entry(slot, heard, match, near, match in hinted)
            if not match.cost:
                return Resolution(heard, match.id, None, match)
            match = match._replace(value=_in_script_of(self._text[:_SCRIPT_SAMPLE], match.value))
            return Resolution(match.value, match.id, source, match, [match])
        return Resolution(heard, near=near)

    def _attempts(
        self,
        slot: str,
        hinted: list[Match],
        wordings: list[Match],
        listed: list[Match],
        known: bool,
    ) -> Iterator[tuple[Source, list[Match], acceptance.MatchRule]]:
        """In order of rank. A value that is known as heard yields only to a hint that sounds so."""
        yield "hint", hinted, acceptance.HOMOPHONOUS if known else acceptance.HINTED
        if hinted and not hinted[0].cost:
            return  # several hints have this name, and the user must say which
        strict = acceptance.strict_rule(len(self._ontology(slot) or ()))
        if known and any(match.id is not None for match in listed):
            yield "ontology", listed, strict
        yield "closed_list", wordings, acceptance.CLOSED
        yield "ontology", listed, strict
        if self.is_complete(slot):
            yield "ontology", ranked([*hinted, *listed]), acceptance.NEAREST

    def _from_entry(
        self, slot: str, heard: str, match: Match, near: Sequence[Match], hinted: bool
    ) -> Resolution:
        canonical = match.id
        for lexicon in self._ontology(slot), self.domain.closed.get(slot):
            if canonical is None and lexicon:  # a hint may name an entry and leave its id out
                ids = {each.id for each in lexicon.exact(spell(match.value))}
                canonical = ids.pop() if len(ids) == 1 else None
        value = heard if _differ_only_in_script(heard, match.value) else match.value
        others = [each for each in near if each[:2] != match[:2]]
        return Resolution(
            value, canonical, "hint" if hinted else "ontology", match, [match, *others]
        )

    def _ontology(self, slot: str) -> Lexicon | None:
        ontology = self.domain.ontology
        return ontology.lexicon(slot, closed=slot in self.domain.closed) if ontology else None


def _nearest(lexicon: Lexicon | None, spelling: str) -> list[Match]:
    return lexicon.nearest(spelling) if lexicon else []


def _differ_only_in_script(heard: str, listed: str) -> bool:
    return len(heard) == len(listed) and all(
        ours == theirs or (not theirs.isascii() and fold_han(ours) == fold_han(theirs))
        for ours, theirs in zip(heard, listed, strict=True)
    )


def _in_script_of(text: str, wording: str) -> str:
    """Simplified, unless the text has a character that is only Traditional."""
    simplified: str = _TO_SIMPLIFIED.convert(wording)
    if _TO_SIMPLIFIED.convert(text) == text:
        return simplified
    return wording if simplified != wording else str(_TO_TRADITIONAL.convert(wording))
