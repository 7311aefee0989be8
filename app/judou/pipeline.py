"""The whole product: request, units, scores, marks, spans, result."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, overload

from judou.errors import UnknownDomainError
from judou.punctuation.choice import bias_vector
from judou.punctuation.marking import MarkedPassage, mark_passages
from judou.punctuation.parsing import ParsedRequest, parse_request, punctuator_inputs
from judou.punctuation.sentences import write
from judou.requests import PunctuateRequest, UnderstandRequest
from judou.results import Punctuated, Understood
from judou.runtime.models import Model, load_models
from judou.runtime.session import Device
from judou.runtime.store import PUNCTUATOR
from judou.scoring import score_groups
from judou.text.marks import SENTENCE_ENDS
from judou.text.modes import MODE_CUES
from judou.understanding.domain import Domain
from judou.understanding.ontology import Ontology, load_ontology
from judou.understanding.triples import tagger_inputs, write_triples

_Request = TypeVar("_Request", bound=PunctuateRequest)
_Items = Iterable[str | Mapping[str, Any]]


class Engine:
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
        parsed_requests = [parse_request(request) for request in requests]
        return [
            write(parsed, marked, {"punctuation": self._punctuator.bundle.id})
            for parsed, marked in zip(parsed_requests, self._mark(parsed_requests), strict=True)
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
        parsed_requests = [parse_request(request) for request in requests]
        marked = self._mark(parsed_requests)
        inputs = [tagger_inputs(passages) for passages in marked]
        scores = score_groups(tagger.scorer, inputs, cut_after=SENTENCE_ENDS)
        models = {"punctuation": self._punctuator.bundle.id, "understanding": tagger.bundle.id}
        if domain.ontology:
            models["ontology"] = domain.ontology.checksum
        return [
            write_triples(*each, domain, dict(models))
            for each in zip(requests, parsed_requests, marked, scores, strict=True)
        ]

    def _mark(self, parsed_requests: Sequence[ParsedRequest]) -> list[list[MarkedPassage]]:
        inputs = [punctuator_inputs(parsed) for parsed in parsed_requests]
        scorer = self._punctuator.scorer
        return [
            mark_passages(parsed, scores, self._biases, scorer.window_size)
            for parsed, scores in zip(parsed_requests, score_groups(scorer, inputs), strict=True)
        ]


class Pipeline:
    """Punctuates and understands ASR text with the built-in bundles and any in `model_store`.

    Each method takes a list and returns a list, or takes one string and returns one result. An
    item is a text or the fields of an HTTP request; keyword arguments set fields for every item.
    """

    def __init__(
        self,
        *,
        model_store: str | Path | None = None,
        pins: Mapping[str, int] | None = None,
        device: Device = "auto",
        ontologies: Mapping[str, str | Path] | None = None,
        complete_ontology: bool = False,
        encoding: str = "utf-8",
    ) -> None:
        store = Path(model_store) if model_store else None
        loaded = {
            domain: load_ontology(Path(file), complete=complete_ontology, encoding=encoding)
            for domain, file in (ontologies or {}).items()
        }
        self._engine = Engine(load_models(store, pins or {}, device), loaded)

    @overload
    def punctuate(self, items: str, /, **fields: Any) -> Punctuated: ...
    @overload
    def punctuate(self, items: _Items, /, **fields: Any) -> list[Punctuated]: ...
    def punctuate(self, items: _Items, /, **fields: Any) -> Punctuated | list[Punctuated]:
        results = self._engine.punctuate(_requests(PunctuateRequest, items, fields))
        return results[0] if isinstance(items, str) else results

    @overload
    def understand(self, items: str, /, **fields: Any) -> Understood: ...
    @overload
    def understand(self, items: _Items, /, **fields: Any) -> list[Understood]: ...
    def understand(self, items: _Items, /, **fields: Any) -> Understood | list[Understood]:
        results = self._engine.understand(_requests(UnderstandRequest, items, fields))
        return results[0] if isinstance(items, str) else results


def _requests(kind: type[_Request], items: _Items, fields: dict[str, Any]) -> list[_Request]:
    if isinstance(items, Mapping):  # iterating it would punctuate its keys
        raise TypeError("put a request's fields in a list, even if there is only one")
    return [
        kind.model_validate(fields | ({"text": item} if isinstance(item, str) else dict(item)))
        for item in ([items] if isinstance(items, str) else items)
    ]
