"""What the pure steps know about one tagger."""

from collections.abc import Iterable

from judou.errors import UnknownSlotError
from judou.requests import Entry
from judou.runtime.manifest import Manifest
from judou.scoring import Scores
from judou.understanding.matching.lexicon import Lexicon
from judou.understanding.matching.sounds import languages
from judou.understanding.ontology import Ontology
from judou.understanding.tags import OUTSIDE, Span, TagScheme


class Domain:
    def __init__(self, manifest: Manifest, ontology: Ontology | None = None) -> None:
        self.ontology = ontology
        self.labels = manifest.labels
        self.actions: dict[str, list[str]] = {}
        """What each slot can be tagged with."""
        for label in manifest.labels:
            if label != OUTSIDE and label.startswith("B-"):
                _, action, slot = label.split("-", 2)
                self.actions.setdefault(slot, []).append(action)
        self.closed = {
            slot: Lexicon(
                Entry.model_construct(value=wording, id=meaning.canonical)
                for meaning in meanings
                for wording in meaning.wordings
            )
            for slot, meanings in manifest.closed_values.items()
        }
        self._scheme = TagScheme(manifest.labels)
        self._least_confidence = manifest.least_confidence
        languages()  # now, rather than during the first request with hints

    def spans(self, scores: Scores) -> list[Span]:
        spans = self._scheme.decode(scores)
        return [span for span in spans if span.confidence >= self._least_confidence]

    def check_slots(self, field: str, slots: Iterable[str]) -> None:
        for slot in slots:
            if slot not in self.actions:
                raise UnknownSlotError(field, slot, sorted(self.actions))
