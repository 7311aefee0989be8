"""The whole product: request, units, scores, marks, spans, result."""

from collections.abc import Mapping, Sequence

from judou.errors import UnknownDomainError
from judou.punctuation.choice import bias_vector
from judou.punctuation.marking import MarkedPassage, mark_passages
from judou.punctuation.reading import Reading, punctuator_inputs, read
from judou.punctuation.sentences import write
from judou.requests import PunctuateRequest, UnderstandRequest
from judou.results import Punctuated, Understood
from judou.runtime.models import Model
from judou.runtime.store import PUNCTUATOR
from judou.scoring import score_groups
from judou.text.marks import SENTENCE_ENDS
from judou.text.modes import MODE_CUES
from judou.understanding.domain import Domain
from judou.understanding.ontology import Ontology
from judou.understanding.triples import tagger_inputs, write_triples


class Chain:
    """Synchronous, lists in and lists out, and safe to call from several threads."""

    def __init__(
        self, models: Mapping[str, Model], ontologies: Mapping[str, Ontology] | None = None
    ) -> None:
        self.models = models
        self.ontologies = ontologies or {}
        self._punctuator = models[PUNCTUATOR]
        biases = self._punctuator.bundle.manifest.mark_biases
        self._biases = {mode: bias_vector(biases.get(mode, {})) for mode in MODE_CUES}
        self._domains = {
            name: Domain(model.bundle.manifest, self.ontologies.get(name))
            for name, model in models.items()
            if name != PUNCTUATOR
        }
        for name in self.ontologies:
            self.domain(name)

    def punctuate(self, requests: Sequence[PunctuateRequest]) -> list[Punctuated]:
        readings = [read(request) for request in requests]
        return [
            write(reading, marked, {"punctuation": self._punctuator.bundle.id})
            for reading, marked in zip(readings, self._mark(readings), strict=True)
        ]

    def understand(self, requests: Sequence[UnderstandRequest]) -> list[Understood]:
        for request in requests:
            self.check(request)
        results: dict[int, Understood] = {}
        for name in dict.fromkeys(request.domain for request in requests):
            own = {at: request for at, request in enumerate(requests) if request.domain == name}
            results.update(zip(own, self._understand(name, list(own.values())), strict=True))
        return [results[at] for at in range(len(requests))]

    def domain(self, name: str) -> Domain:
        if name not in self._domains:
            raise UnknownDomainError(name, sorted(self._domains))
        return self._domains[name]

    def check(self, request: UnderstandRequest) -> None:
        """Raise what `understand` would, so that one faulty request need not fail a whole list."""
        domain = self.domain(request.domain)
        domain.check_slots("hints", request.hints or ())
        domain.check_slots("expect", request.expect or ())

    def _understand(self, name: str, requests: Sequence[UnderstandRequest]) -> list[Understood]:
        domain, tagger = self.domain(name), self.models[name]
        readings = [read(request) for request in requests]
        marked = self._mark(readings)
        inputs = [tagger_inputs(passages) for passages in marked]
        scores = score_groups(tagger.scorer, inputs, cut_after=SENTENCE_ENDS)
        models = {"punctuation": self._punctuator.bundle.id, "understanding": tagger.bundle.id}
        if domain.ontology:
            models["ontology"] = domain.ontology.checksum
        return [
            write_triples(*each, domain, dict(models))
            for each in zip(requests, readings, marked, scores, strict=True)
        ]

    def _mark(self, readings: Sequence[Reading]) -> list[list[MarkedPassage]]:
        inputs = [punctuator_inputs(reading) for reading in readings]
        scorer = self._punctuator.scorer
        return [
            mark_passages(reading, scores, self._biases, scorer.window_size)
            for reading, scores in zip(readings, score_groups(scorer, inputs), strict=True)
        ]
