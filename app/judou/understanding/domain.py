"""What the pure steps know about one tagger."""

from judou.runtime.manifest import Manifest
from judou.scoring import Scores
from judou.text.units import unit_keys
from judou.understanding.tags import Span, TagScheme


class Domain:
    def __init__(self, manifest: Manifest) -> None:
        self._scheme = TagScheme(manifest.labels)
        self._least_confidence = manifest.least_confidence
        self._canonical = {
            (slot, unit_keys(wording)): meaning.canonical
            for slot, meanings in manifest.closed_values.items()
            for meaning in meanings
            for wording in meaning.wordings
        }

    def spans(self, scores: Scores) -> list[Span]:
        spans = self._scheme.decode(scores)
        return [span for span in spans if span.confidence >= self._least_confidence]

    def canonical(self, slot: str, keys: tuple[str, ...]) -> str | int | None:
        return self._canonical.get((slot, keys))
