"""What the pure steps know about one tagger."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from judou.errors import UnknownSlotError
from judou.requests import Entry
from judou.runtime.manifest import Manifest
from judou.scoring import TAGS, Scores
from judou.understanding.calibration import calibrate
from judou.understanding.matching.lexicon import Lexicon
from judou.understanding.matching.sounds import languages
from judou.understanding.matching.spelling import spell
from judou.understanding.ontology import Ontology
from judou.understanding.tags import DENY, OUTSIDE, Span, TagScheme


class Kind(NamedTuple):
    """An action on a slot, and the indices of its two labels."""

    action: str
    slot: str
    begin: int
    inside: int


class Domain:
    def __init__(self, manifest: Manifest, ontology: Ontology | None = None) -> None:
        self.ontology = ontology
        labels = manifest.heads[TAGS].labels
        self.outside = labels.index(OUTSIDE)
        self.kinds = [_kind(label, labels) for label in labels if label.startswith("B-")]
        self.slots = sorted({kind.slot for kind in self.kinds})
        self.plain_kinds = _plain_kinds(self.kinds)
        self.deniable_slots = {kind.slot for kind in self.kinds if kind.action == DENY}
        if ontology:
            ontology.check_fit(self.slots)
        self.closed = {
            slot: Lexicon(
                Entry(wording, meaning.canonical)
                for meaning in meanings
                for wording in meaning.wordings
            )
            for slot, meanings in manifest.closed_values.items()
        }
        self.types = manifest.slot_types
        self.open_slots = {*self.slots} - {*self.closed, *self.types}
        """The slots that take names, of which there is no end."""
        pairs = [*manifest.synonyms.items(), *((name, name) for name in manifest.synonyms.values())]
        self.synonyms = {spell(wording): name for wording, name in reversed(pairs)}
        self._scheme = TagScheme(labels)
        self._least_confidence = manifest.least_confidence
        self._calibration = manifest.calibration
        languages()  # now, rather than during the first request with hints

    def spans(self, scores: Scores) -> list[Span]:
        return self._scheme.decode(scores)

    def is_sure(self, span: Span) -> bool:
        return span.confidence >= self._least_confidence

    def chance_right(self, span: Span) -> float:
        return calibrate(span.confidence, *self._calibration)

    def check_slots(self, field: str, slots: Iterable[str]) -> None:
        for slot in slots:
            if slot not in self.slots:
                raise UnknownSlotError(field, slot, self.slots)


def _plain_kinds(kinds: list[Kind]) -> dict[str, Kind]:
    """Return how each slot's bare value is tagged: `inform`, or else the commonest action."""
    uses = Counter(kind.action for kind in kinds)
    plainest_last = sorted(
        kinds, key=lambda kind: (kind.action == "inform", kind.action != DENY, uses[kind.action])
    )
    return {kind.slot: kind for kind in plainest_last}


def _kind(begin: str, labels: list[str]) -> Kind:
    _, action, slot = begin.split("-", 2)
    return Kind(action, slot, labels.index(begin), labels.index(f"I{begin[1:]}"))
