"""What the pure steps know about one tagger."""

from collections.abc import Iterable

from judou.errors import UnknownSlotError
from judou.requests import Entry
from judou.runtime.manifest import Manifest
from judou.scoring import ASKED_SLOT
from judou.understanding.calibration import calibrate
from judou.understanding.matching.lexicon import Lexicon
from judou.understanding.matching.sounds import languages
from judou.understanding.matching.spelling import spell
from judou.understanding.ontology import Ontology
from judou.understanding.tags import Span, TagScheme


class Domain:
    def __init__(self, manifest: Manifest, ontology: Ontology | None = None) -> None:
        self.ontology = ontology
        self.scheme = TagScheme(manifest.heads)
        self.slots = sorted({*self.scheme.slots} - {ASKED_SLOT})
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
        self._least_confidence = manifest.least_confidence
        self._calibration = manifest.calibration
        languages()  # The first request with hints should not wait for these tables.

    def is_sure(self, span: Span) -> bool:
        return span.confidence >= self._least_confidence

    def chance_right(self, span: Span) -> float:
        return calibrate(span.confidence * span.label_confidence, *self._calibration)

    def check_slots(self, field: str, slots: Iterable[str]) -> None:
        for slot in slots:
            if slot not in self.slots:
                raise UnknownSlotError(field, slot, self.slots)
