"""Reading a reply as the value that the dialogue has just asked for.

The tagger is told that a slot was asked for, and labels a value that only answers the question.
This module says which slot that is, and finds the answers that a list or the grammar is sure of.
"""

from collections.abc import Iterable, Sequence

from judou.scoring import ASKED_SLOT, HeadScores
from judou.text.passages import Passage
from judou.understanding.choices import LONGEST_LINK, Choices
from judou.understanding.matching.lexicon import LONGEST_INEXACT
from judou.understanding.matching.sounds import ALIKE
from judou.understanding.matching.spelling import spell
from judou.understanding.resolution import Resolver, heard_in
from judou.understanding.tags import Span
from judou.values.finding import find_values

ASKED = "asked"
ASKED_LABELS = ("no", "yes", "offered")
"""An `offered` unit is part of a name that the dialogue has shown."""


def asked_input(passage: Passage, choices: Iterable[Choices]) -> list[int]:
    """Return the index in `ASKED_LABELS` of each unit of a reply."""
    offered = {unit for each in choices for unit in each.units_in_names(passage)}
    return [1 + (unit in offered) for unit in range(len(passage.keys))]


def label_value(
    passage: Passage, scores: HeadScores, units: range, confidence: float, resolver: Resolver
) -> Span:
    """Give a value its labels. The chance that it is only an answer goes to an expected slot."""
    scheme = resolver.domain.scheme
    chances = scheme.slot_chances(scores, units)
    answering = chances.pop(ASKED_SLOT, None)
    heard = heard_in(passage, units[0], units[-1]) if resolver.expect else ""
    if resolver.expect and (slot := _answered_slot(heard, chances, resolver)):
        is_whole = len(units) == len(passage.keys)
        if answering is None and _is_plain_answer(heard, is_whole, slot, resolver):
            return scheme.span(scores, units, confidence, {slot: 1.0})
        chances[slot] = sum(chances.pop(each) for each in resolver.expect) + (answering or 0)
    return scheme.span(scores, units, confidence, chances)


def find_sure_answer(
    passage: Passage, scores: HeadScores, spans: Sequence[Span], resolver: Resolver
) -> Span | None:
    """Read a reply that is a listed name, or mostly one time or number, whatever the tagger saw."""
    domain, size = resolver.domain, len(passage.keys)
    if size > LONGEST_INEXACT:
        return None
    chances = domain.scheme.slot_chances(scores, range(size))
    for slot in sorted(resolver.expect, key=chances.__getitem__, reverse=True):
        if slot in domain.types:
            for _, start, stop in find_values(passage.keys, [domain.types[slot]]):
                inside = [span for span in spans if start <= span.first <= span.last < stop]
                if 2 * (stop - start) > size and len(inside) == len(spans):
                    # The tagger may leave a measure word out, as its training turns do.
                    units = range(inside[0].first, inside[-1].last + 1) if inside else None
                    return domain.scheme.span(scores, units or range(start, stop), 1, {slot: 1})
        match = resolver.resolve(slot, heard_in(passage, 0, size - 1)).match
        # A looser match of a name could take in a word such as "from".
        if match and (match.cost <= ALIKE or slot not in domain.open_slots):
            whole = domain.scheme.span(scores, range(size), match.score, {slot: 1})
            return whole._replace(action=domain.scheme.plain_action)
    return None


def join_parts(passage: Passage, spans: Iterable[Span], resolver: Resolver) -> list[Span]:
    """Join neighbouring values that are parts of one offered name: 国贸的星巴克."""
    joined: list[Span] = []
    for span in spans:
        before = joined[-1] if joined and span.slot in resolver.choices else None
        if before and before[:2] == span[:2] and span.first - before.last <= LONGEST_LINK + 1:
            words = spell(heard_in(passage, before.first, span.last))
            if resolver.choices[span.slot].fitting(words):
                joined[-1] = before._replace(last=span.last)
                continue
        joined.append(span)
    return joined


def _answered_slot(heard: str, chances: dict[str, float], resolver: Resolver) -> str | None:
    """Choose an expected slot that lists the words, or else the likeliest that takes any name."""
    expected = sorted(resolver.expect, key=chances.__getitem__, reverse=True)
    listing = (slot for slot in expected if resolver.listed_in(slot, heard))
    taking_names = (slot for slot in expected if slot in resolver.domain.open_slots)
    return next(listing, None) or next(taking_names, None)


def _is_plain_answer(heard: str, is_whole: bool, slot: str, resolver: Resolver) -> bool:
    """Decide for a tagger that was never told of the question."""
    commands = {*resolver.domain.slots} - resolver.domain.open_slots
    is_bare = is_whole and not any(resolver.listed_in(each, heard) for each in commands)
    return is_bare or resolver.listed_in(slot, heard) == "hint"
