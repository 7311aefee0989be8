"""The whole product: request, units, scores, marks, spans, result."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, overload

from judou.errors import UnknownDomainError
from judou.punctuation import streaming
from judou.punctuation.parsing import parse_request
from judou.punctuation.punctuator import Punctuator
from judou.punctuation.sentences import write
from judou.punctuation.streaming import StreamState
from judou.requests import (
    PunctuateRequest,
    Restoration,
    StreamMessage,
    StreamOptions,
    UnderstandRequest,
)
from judou.results import Punctuated, StreamUpdate, Understood
from judou.runtime.models import Model, load_models
from judou.runtime.session import Device
from judou.runtime.store import DEFAULT_PUNCTUATOR
from judou.text.modes import Mode
from judou.understanding.ontology import Ontology, load_ontology
from judou.understanding.tagger import Tagger

_Request = TypeVar("_Request", bound=PunctuateRequest)
_Items = Iterable[str | Mapping[str, Any]]


class Engine:
    """One punctuator and a tagger for each domain. Safe to call from several threads."""

    def __init__(
        self, models: Mapping[str, Model], ontologies: Mapping[str, Ontology] | None = None
    ) -> None:
        self.models = models
        self.ontologies = ontologies or {}
        self._taggers: dict[str, Tagger] = {}
        for name, model in models.items():
            if model.bundle.manifest.task == "punctuation":
                self.punctuator = Punctuator(model)
            else:
                self._taggers[name] = Tagger(model, self.ontologies.get(name))
        for domain in self.ontologies:
            self.tagger(domain)

    def punctuate(self, requests: Sequence[PunctuateRequest]) -> list[Punctuated]:
        parsed = [parse_request(request) for request in requests]
        marked = self.punctuator.mark(parsed)
        return [
            write(*each, {"punctuation": self.punctuator.id})
            for each in zip(parsed, marked, strict=True)
        ]

    def understand(self, requests: Sequence[UnderstandRequest]) -> list[Understood]:
        for request in requests:
            self.check(request)
        answers, models = {}, {"punctuation": self.punctuator.id}
        for domain in dict.fromkeys(request.domain for request in requests):
            own = [request for request in requests if request.domain == domain]
            parsed = [parse_request(request) for request in own]
            marked = self.punctuator.mark(parsed)
            answers[domain] = iter(self.tagger(domain).understand(own, parsed, marked, models))
        return [next(answers[request.domain]) for request in requests]

    def advance(
        self, steps: Sequence[tuple[StreamState, StreamMessage]]
    ) -> list[tuple[StreamState, StreamUpdate]]:
        """Answer one message for each of several streams, and give each its next state."""
        received = [streaming.receive(state, message) for state, message in steps]
        marked = self.punctuator.mark([parsed for _, parsed in received])
        return [streaming.commit(*each, own) for each, own in zip(received, marked, strict=True)]

    def check(self, request: PunctuateRequest | StreamOptions) -> None:
        """Raise what answering it would, so that one faulty request need not fail a whole list."""
        self.punctuator.check(request.restore)
        if isinstance(request, UnderstandRequest):
            self.tagger(request.domain).check(request)

    def tagger(self, domain: str) -> Tagger:
        if domain not in self._taggers:
            raise UnknownDomainError(domain, sorted(self._taggers))
        return self._taggers[domain]


class Stream:
    """One stream of live speech, from `Pipeline.stream`. Use it from one thread at a time."""

    def __init__(self, engine: Engine, options: StreamOptions) -> None:
        engine.check(options)
        self._engine = engine
        self._state = StreamState(options)

    def send(
        self,
        text: str | None = None,
        *,
        words: Iterable[Mapping[str, Any]] | None = None,
        partial: str | None = None,
        final: bool = False,
    ) -> StreamUpdate:
        """Add speech, or a guess at what follows it. After `final` the stream starts afresh."""
        fields = {"text": text, "words": words, "partial": partial, "final": final}
        message = StreamMessage.model_validate(fields)
        [(self._state, update)] = self._engine.advance([(self._state, message)])
        return update


class Pipeline:
    """Punctuates and understands ASR text with the built-in bundles and any in `model_store`.

    Each method takes a list and returns a list, or takes one string and returns one result. An
    item is a text or the fields of an HTTP request; keyword arguments set fields for every item.
    """

    def __init__(
        self,
        *,
        model_store: str | Path | None = None,
        punctuator: str = DEFAULT_PUNCTUATOR,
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
        self._engine = Engine(load_models(store, pins or {}, device, punctuator=punctuator), loaded)

    @property
    def restorations(self) -> list[Restoration]:
        """The names in `restore` that the punctuator supports."""
        return list(self._engine.punctuator.restorations)

    def stream(self, *, mode: Mode = "auto", restore: Iterable[Restoration] = ()) -> Stream:
        """Punctuate speech as it arrives."""
        options = StreamOptions.model_validate({"mode": mode, "restore": restore})
        return Stream(self._engine, options)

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
