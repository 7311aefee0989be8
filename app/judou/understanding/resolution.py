"""From a value as it was heard to the value that was meant."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

import opencc
import regex

from judou.requests import Entry, UnderstandRequest
from judou.results import Candidate
from judou.text.folding import fold_han
from judou.text.markup import unspace
from judou.text.passages import Passage
from judou.understanding.choices import Choices
from judou.understanding.domain import Domain
from judou.understanding.matching import acceptance
from judou.understanding.matching.lexicon import Lexicon, Match, ranked
from judou.understanding.matching.spelling import spell
from judou.understanding.tags import Span, canonical_value
from judou.values.reading import read_value
from judou.values.typed import TypedValue, ValueType
from judou.values.zone import current_time

Source: TypeAlias = Literal["hint", "closed_list", "ontology"]

ANY_SLOT = "*"
"""The key of hints that apply to every slot."""

_MOST_CANDIDATES = 5
_SCRIPT_SAMPLE = 500  # characters; enough to tell, and a long text is not read again for each value
_MARK_BESIDE_HAN = regex.compile(r"(?<=\p{Han}) *[，。？！,.?!]+|[，。？！]")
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
    """Return the words of a value, without any mark that a recogniser put inside it."""
    speech = passage.speech[passage.starts[first] : passage.ends[last]]
    return unspace(_MARK_BESIDE_HAN.sub(" ", speech))


class Resolver:
    """Looks one request's values up in its hints, the closed lists and the ontology."""

    def __init__(self, domain: Domain, request: UnderstandRequest, text: str) -> None:
        self.domain = domain
        self.has_lists = bool(request.hints or domain.ontology)
        self._hints = {slot: Lexicon(entries) for slot, entries in (request.hints or {}).items()}
        self.expect = [*dict.fromkeys(request.expect or ())]
        self.choices = {
            slot: Choices(self._hints_for(slot))
            for slot in self.expect
            if slot in domain.open_slots and self._hints_for(slot)
        }
        """What was offered for each expected slot that has hints."""
        self._text, self._now, self._entries = text, request.now, request.hints or {}
        self._typed: dict[tuple[ValueType, str], TypedValue | None] = {}
        self._resolved: dict[tuple[str, str], Resolution] = {}

    def listed_in(self, slot: str, heard: str) -> Source | None:
        """Return the first list with these very words. It costs far less than `resolve`."""
        spelling = spell(heard)
        if any(lexicon.exact(spelling) for lexicon in self._hints_for(slot)):
            return "hint"
        if slot in self.choices and self.choices[slot].fitting(spelling):
            return "hint"
        if self._wordings(slot, heard, spelling):
            return "closed_list"
        ontology = self._ontology(slot)
        return "ontology" if ontology and ontology.exact(spelling) else None

    def name_lists(self) -> set[Lexicon]:
        """Return the hints and the ontology's lists for the slots that take names."""
        slots = self.domain.open_slots if self.has_lists else ()
        lists = {
            names for slot in slots for names in (*self._hints_for(slot), self._ontology(slot))
        }
        return set(filter(None, lists))

    def typed(self, slot: str, value: str) -> TypedValue | None:
        if not (value_type := self.domain.types.get(slot)):
            return None
        if (value_type, value) not in self._typed:
            self._now = self._now or current_time()
            self._typed[value_type, value] = read_value(value, value_type, self._now)
        return self._typed[value_type, value]

    def is_complete(self, slot: str) -> bool:
        ontology = self.domain.ontology
        return bool(ontology and ontology.complete and self._ontology(slot))

    def entry_at(self, position: int) -> tuple[str, Entry] | None:
        """Return the slot and the entry at a position, if one list was offered."""
        offered = [
            (slot, entries)
            for slot in self.expect
            if (entries := self._entries.get(slot) or self._entries.get(ANY_SLOT))
        ]
        if len(offered) != 1 or not 0 < abs(position) <= len(offered[0][1]):
            return None
        [(slot, entries)] = offered
        entry = entries[position - 1 if position > 0 else position]
        return slot, Entry(entry) if isinstance(entry, str) else entry

    def resolve_span(self, passage: Passage, span: Span) -> Resolution:
        """Resolve a value, which means what the tagger says unless a list has it as heard."""
        heard = heard_in(passage, span.first, span.last)
        found = self.resolve(span.slot, heard)
        if span.meaning is None or span.meaning == str(found.canonical):
            return found
        canonical = canonical_value(span.meaning)
        if found.source == "closed_list":  # 删掉 sounds much like 关掉, and is another word.
            return Resolution(heard, canonical)
        return found if found.canonical is not None else found._replace(canonical=canonical)

    def resolve(self, slot: str, heard: str) -> Resolution:
        if (slot, heard) not in self._resolved:
            unlisted = not self.has_lists and slot in self.domain.open_slots
            found = Resolution(heard) if unlisted else self._resolve(slot, heard)
            if found.canonical is None and self.domain.synonyms:
                found = found._replace(canonical=self.domain.synonyms.get(spell(found.value)))
            self._resolved[slot, heard] = found
        return self._resolved[slot, heard]

    def _resolve(self, slot: str, heard: str) -> Resolution:
        spelling = spell(heard)
        closed, ontology = self.domain.closed.get(slot), self._ontology(slot)
        hinted = self._nearest_hints(slot, spelling)
        if chosen := self._choose_by_part(slot, heard, hinted):
            return chosen
        wordings = self._wordings(slot, heard, spelling)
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

    def _choose_by_part(self, slot: str, heard: str, hinted: list[Match]) -> Resolution | None:
        """Resolve words that are a part of one offered name, or list the names if several fit."""
        if slot not in self.choices or (hinted and not hinted[0].cost):
            return None
        if not (fitting := self.choices[slot].fitting(spell(heard))):
            return None
        scored = {match[:2]: match for match in hinted}
        fitting = [scored.get(match[:2], match) for match in fitting]
        if len(fitting) > 1:
            return Resolution(heard, near=fitting)
        return self._from_entry(slot, heard, fitting[0], fitting, hinted=True)

    def _attempts(
        self,
        slot: str,
        hinted: list[Match],
        wordings: list[Match],
        listed: list[Match],
        known: bool,
    ) -> Iterator[tuple[Source, list[Match], acceptance.MatchRule]]:
        """Yield each list to try, with its rule, in order of rank.

        A value that is listed as it was heard gives way only to a hint that sounds the same.
        """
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
        if canonical is None:  # a hint may name an entry and leave its id out
            spelling, ontology = spell(match.value), self._ontology(slot)
            canonical = _only_id(ontology.exact(spelling) if ontology else [])
            if canonical is None:
                canonical = _only_id(self._wordings(slot, match.value, spelling))
        value = heard if _differ_only_in_script(heard, match.value) else match.value
        others = [each for each in near if each[:2] != match[:2]]
        return Resolution(
            value, canonical, "hint" if hinted else "ontology", match, [match, *others]
        )

    def _hints_for(self, slot: str) -> list[Lexicon]:
        return [self._hints[name] for name in (slot, ANY_SLOT) if name in self._hints]

    def _nearest_hints(self, slot: str, spelling: str) -> list[Match]:
        """A slot's own hint, if spelt as heard, outranks those for any slot."""
        found: list[Match] = []
        for lexicon in self._hints_for(slot):
            if not found or found[0].cost:
                found = ranked([*found, *lexicon.nearest(spelling)])
        return found

    def _wordings(self, slot: str, heard: str, spelling: str) -> list[Match]:
        """Return the closed wordings with this spelling. A value of the slot's type is one."""
        closed = self.domain.closed.get(slot)
        if wordings := closed.exact(spelling) if closed else []:
            return wordings
        if typed := self.typed(slot, heard):
            canonical = int(typed.value) if typed.type == "ordinal" else None
            return [Match(heard, canonical, heard, 0, len(heard))]
        return []

    def _ontology(self, slot: str) -> Lexicon | None:
        ontology, is_open = self.domain.ontology, slot in self.domain.open_slots
        return ontology.lexicon(slot, closed=not is_open) if ontology else None


def _only_id(matches: Sequence[Match]) -> str | int | None:
    ids = {match.id for match in matches}
    return ids.pop() if len(ids) == 1 else None


def _nearest(lexicon: Lexicon | None, spelling: str) -> list[Match]:
    return lexicon.nearest(spelling) if lexicon else []


def _differ_only_in_script(heard: str, listed: str) -> bool:
    return len(heard) == len(listed) and all(
        ours == theirs or (not theirs.isascii() and fold_han(ours) == fold_han(theirs))
        for ours, theirs in zip(heard, listed, strict=True)
    )


def _in_script_of(text: str, wording: str) -> str:
    """Write a wording in Simplified script, unless the text has a Traditional character."""
    simplified: str = _TO_SIMPLIFIED.convert(wording)
    if _TO_SIMPLIFIED.convert(text) == text:
        return simplified
    return wording if simplified != wording else str(_TO_TRADITIONAL.convert(wording))
