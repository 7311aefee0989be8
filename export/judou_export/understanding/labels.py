"""A tagger's heads, and what each should say of a turn."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from judou.runtime.manifest import ClosedValue
from judou.scoring import (
    ACTIONS,
    ASKED_SLOT,
    BOUNDS,
    INTENT,
    MEANINGS,
    REFUSALS,
    REQUEST_STARTS,
    SLOTS,
    TAGS,
)
from judou.text.units import unit_keys
from judou.understanding.intents import OUT_OF_DOMAIN, REFUSAL_LABELS, START_LABELS
from judou.understanding.tags import BOUND_LABELS, DENY, INFORM, OTHER_MEANING, Span
from judou_export.task import UNKNOWN
from judou_export.understanding.tagged import UNLABELLED, Tagged


class Labeller:
    def __init__(
        self,
        sample: Sequence[Tagged],
        closed: Mapping[str, Sequence[ClosedValue]],
        *,
        bio_tags: bool,
        deniable: bool,
        has_intents: bool,
    ) -> None:
        """`sample` has every label. With `deniable`, any value may also be taken back."""
        spans = [span for turn in sample for span in turn.spans if span.slot != UNLABELLED]
        self.slots = sorted({span.slot for span in spans})
        kinds = {(span.action, span.slot) for span in spans}
        kinds |= {(DENY, slot) for slot in self.slots if deniable}
        named = {request.intent for turn in sample for request in turn.requests if request.intent}
        self.intents = sorted({OUT_OF_DOMAIN, *named}) if has_intents else []
        self._wordings = {
            (slot, unit_keys(wording)): str(meaning.canonical)
            for slot, meanings in closed.items()
            for meaning in meanings
            for wording in meaning.wordings
        }
        self.unit_heads: dict[str, Sequence[str]]
        self.utterance_heads: dict[str, Sequence[str]] = {}
        if bio_tags:
            tags = [f"{place}-{kind}" for kind in sorted(map("-".join, kinds)) for place in "BI"]
            self.unit_heads = {TAGS: ["O", *tags]}
            self.utterance_heads = {INTENT: self.intents} if has_intents else {}
        else:
            self.unit_heads = {
                BOUNDS: BOUND_LABELS,
                SLOTS: [*self.slots, ASKED_SLOT],
                ACTIONS: sorted({action for action, _ in kinds} or {INFORM}),
            }
            # Only turns that are labelled with meanings can teach that words have another.
            if meanings := {(span.slot, span.meaning) for span in spans if span.meaning}:
                meanings |= {(slot, OTHER_MEANING) for slot, _ in meanings}
                self.unit_heads[MEANINGS] = sorted(map("=".join, meanings))
            if has_intents:
                self.unit_heads[INTENT] = self.intents
                self.unit_heads |= {REQUEST_STARTS: START_LABELS, REFUSALS: REFUSAL_LABELS}
        self._indices = {
            head: {label: index for index, label in enumerate(labels)}
            for head, labels in (self.unit_heads | self.utterance_heads).items()
        }

    def label(self, turn: Tagged) -> dict[str, list[int]]:
        """Return, by head, the index of each unit's label, or of the one for the whole turn."""
        names = self._value_labels(turn) | _request_labels(turn)
        if self.utterance_heads:
            intents = {request.intent for request in turn.requests} - {OUT_OF_DOMAIN}
            names[INTENT] = [turn.intent if len(intents) < 2 else None]
        return {
            head: [indices.get(name or UNLABELLED, UNKNOWN) for name in names[head]]
            for head, indices in self._indices.items()
        }

    def _value_labels(self, turn: Tagged) -> dict[str, list[str | None]]:
        size = len(turn.keys)
        names: dict[str, list[str | None]] = {TAGS: ["O"] * size, BOUNDS: ["O"] * size}
        names |= {head: [None] * size for head in (SLOTS, ACTIONS, MEANINGS)}
        for span in turn.spans:
            for unit in span.units:
                place = "B" if unit == span.first else "I"
                names[TAGS][unit] = f"{place}-{span.action}-{span.slot}"
                names[BOUNDS][unit] = span.slot and place
                names[SLOTS][unit] = ASKED_SLOT if span.slot == (turn.asked or None) else span.slot
                names[ACTIONS][unit] = span.action
                names[MEANINGS][unit] = f"{span.slot}={self._meaning(turn, span)}"
        return names

    def _meaning(self, turn: Tagged, span: Span) -> str | None:
        return span.meaning or self._wordings.get((span.slot, turn.value(span)))


def _request_labels(turn: Tagged) -> dict[str, list[str | None]]:
    size = len(turn.keys)
    later, first = START_LABELS
    names: dict[str, list[str | None]] = {INTENT: [], REFUSALS: []}
    stops = [*(request.start for request in turn.requests[1:]), size]
    for request, stop in zip(turn.requests, stops, strict=True):
        names[INTENT] += [request.intent] * (stop - request.start)
        names[REFUSALS] += [REFUSAL_LABELS[request.refused]] * (stop - request.start)
    starts: list[str | None] = [None, *[later] * size]
    for before, request in pairwise(turn.requests):
        # Two turns of one intent that were joined may well sound like one request.
        is_alike = before.intent == request.intent or None in (before.intent, request.intent)
        starts[request.start] = None if is_alike and request.start - 1 in turn.pauses else first
    return names | {REQUEST_STARTS: starts[:size]}
