"""The whole product: a request is scored, marked, tagged, edited, rendered and resolved."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from judou.errors import UnknownDomainError
from judou.punctuation import streaming
from judou.punctuation.editing import edit_passages
from judou.punctuation.marked import MarkedPassage
from judou.punctuation.parsing import ParsedRequest, speech_of
from judou.punctuation.progress import Progress, ReportProgress
from judou.punctuation.punctuator import Punctuator
from judou.punctuation.rendering import render
from judou.punctuation.review import Reviewed, review
from judou.punctuation.selection import choose_punctuator, compact_first
from judou.punctuation.streaming import StreamState
from judou.requests import (
    PunctuateRequest,
    StreamMessage,
    StreamOptions,
    TextOptions,
    UnderstandRequest,
)
from judou.results import Punctuated, StreamUpdate, Understood
from judou.runtime.models import LazyModel, Model
from judou.text.terms import Terms
from judou.text.timed_text import TimedText

# The grammars behind understanding take a third of a second to compile, so they load on first use.
if TYPE_CHECKING:
    from judou.understanding.ontology import Ontology
    from judou.understanding.tagger import TaggedRequest, Tagger

_Key = TypeVar("_Key", bound=Hashable)
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Engine:
    """The punctuators, and a tagger for each domain. It is safe to call from several threads."""

    def __init__(
        self,
        models: Mapping[str, Model | LazyModel],
        ontologies: Mapping[str, Ontology] | None = None,
        terms: Terms | None = None,
    ) -> None:
        self.models, self.ontologies, self.terms = models, ontologies or {}, terms or Terms()
        self.punctuators: dict[str, Punctuator] = {}
        self._taggers: dict[str, Tagger] = {}
        for name, model in models.items():
            if model.bundle.manifest.task == "punctuation":
                self.punctuators[name] = Punctuator(model)
            elif isinstance(model, Model):
                self.tagger(name)
        self._compact_first = compact_first(self.punctuators.values())
        for domain in self.ontologies:
            self.tagger(domain)

    def punctuate(
        self,
        requests: Sequence[PunctuateRequest],
        progress: ReportProgress | None = None,
        speech: Sequence[TimedText] | None = None,
    ) -> list[Punctuated]:
        """Punctuate each request's text or words, or else the `speech` that a reader has timed."""
        parsed = self._parse(requests, speech)
        return list(map(_finish, parsed, *self._mark(parsed, progress)))

    def review(
        self,
        requests: Sequence[PunctuateRequest],
        progress: ReportProgress | None = None,
        speech: Sequence[TimedText] | None = None,
    ) -> list[Reviewed]:
        """Punctuate, and list the places in each result that are in doubt."""
        parsed = self._parse(requests, speech)
        marked, punctuators = self._mark(parsed, progress)
        return list(map(review, parsed, marked, map(_finish, parsed, marked, punctuators)))

    def understand(
        self,
        requests: Sequence[UnderstandRequest],
        progress: ReportProgress | None = None,
        speech: Sequence[TimedText] | None = None,
    ) -> list[Understood]:
        """Return the intent and triples of each request, with its punctuated text."""
        for request in requests:
            self.check(request)
        parsed = self._parse(requests, speech)
        marked, punctuators = self._mark(parsed, progress)
        tagged = self._tag(requests, parsed, marked)
        for passages, values in zip(marked, tagged, strict=True):
            _keep_values_whole(passages, values)
        rendered = map(_finish, parsed, marked, punctuators)
        return [
            self.tagger(request.domain).resolve(values, punctuated)
            for request, values, punctuated in zip(requests, tagged, rendered, strict=True)
        ]

    def advance(
        self, steps: Sequence[tuple[StreamState, StreamMessage]]
    ) -> list[tuple[StreamState, StreamUpdate]]:
        """Answer one message for each of several streams, and give each its next state."""
        received = [
            streaming.receive(state, message, self.terms_for(state.options))
            for state, message in steps
        ]
        states, parsed = [state for state, _ in received], [request for _, request in received]
        marked, punctuators = self._mark(parsed)
        rendered = map(_finish, parsed, marked, punctuators)
        return list(map(streaming.commit, states, parsed, marked, rendered))

    def check(self, options: TextOptions) -> None:
        """Raise what answering would, so that one faulty request need not fail a whole list."""
        self.punctuator_for(options)
        if isinstance(options, UnderstandRequest):
            self.tagger(options.domain).check(options)

    @property
    def punctuator(self) -> Punctuator:
        """The punctuator that answers a request which asks for nothing special."""
        return self._compact_first[0]

    def punctuator_for(self, options: TextOptions, recording: str = "") -> Punctuator:
        return choose_punctuator(self._compact_first, options, recording)

    def tagger(self, domain: str) -> Tagger:
        if domain not in self._taggers:
            from judou.understanding.tagger import Tagger

            domains = self.models.keys() - self.punctuators.keys()
            if domain not in domains:
                raise UnknownDomainError(domain, sorted(domains))
            self._taggers[domain] = Tagger(self.models[domain], self.ontologies.get(domain))
        return self._taggers[domain]

    def terms_for(self, options: TextOptions) -> list[Terms]:
        """Return the indices that hold any terms. A request's spelling comes first."""
        listed = [terms for terms in (options.term_index, self.terms) if terms]
        if listed and options.restores("terms"):
            from judou.understanding.misheard_terms import MisheardTerms

            return [*listed, MisheardTerms(listed)]
        return listed

    def _parse(
        self, requests: Sequence[PunctuateRequest], speech: Sequence[TimedText] | None
    ) -> list[ParsedRequest]:
        timed = zip(requests, speech or map(speech_of, requests), strict=True)
        return [ParsedRequest(request, text, self.terms_for(request)) for request, text in timed]

    def _mark(
        self, requests: Sequence[ParsedRequest], report: ReportProgress | None = None
    ) -> tuple[list[list[MarkedPassage]], list[Punctuator]]:
        """Return each request's marked passages, and the punctuator that marked them."""
        punctuators = [
            self.punctuator_for(parsed.request, parsed.text if parsed.speech.is_recording else "")
            for parsed in requests
        ]
        sizes = map(Punctuator.count_units_to_score, punctuators, requests)
        progress = Progress(report, sum(sizes)) if report else None

        def mark(punctuator: Punctuator, group: list[ParsedRequest]) -> list[list[MarkedPassage]]:
            scored = punctuator.score(group, progress)
            return [punctuator.mark(parsed, scored) for parsed in group]

        return _in_groups(punctuators, requests, mark), punctuators

    def _tag(
        self,
        requests: Sequence[UnderstandRequest],
        parsed: Sequence[ParsedRequest],
        marked: Sequence[Sequence[MarkedPassage]],
    ) -> list[TaggedRequest]:
        kinds = [[passage.kinds() for passage in passages] for passages in marked]
        taggers = [self.tagger(request.domain) for request in requests]
        turns = zip(requests, parsed, kinds, strict=True)
        return _in_groups(taggers, turns, lambda tagger, group: tagger.tag(group))


def _finish(
    parsed: ParsedRequest, passages: Sequence[MarkedPassage], punctuator: Punctuator
) -> Punctuated:
    edit_passages(parsed, passages)
    return render(parsed, passages, {"punctuation": punctuator.id})


def _keep_values_whole(passages: Sequence[MarkedPassage], tagged: TaggedRequest) -> None:
    for marked, spans in zip(passages, tagged.spans, strict=True):
        for span in spans:
            marked.keep_whole(span.first, span.last)


def _in_groups(
    keys: Sequence[_Key],
    items: Iterable[_Item],
    step: Callable[[_Key, list[_Item]], list[_Result]],
) -> list[_Result]:
    """Run a step once for all the items that share a key, and keep the order of the items."""
    groups: dict[_Key, list[_Item]] = {}
    for key, item in zip(keys, items, strict=True):
        groups.setdefault(key, []).append(item)
    results = {key: iter(step(key, group)) for key, group in groups.items()}
    return [next(results[key]) for key in keys]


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
        pause: float | None = None,
        final: bool = False,
    ) -> StreamUpdate:
        """Add speech, a guess at what follows it, or a silence. After `final` it starts afresh."""
        fields = {"text": text, "words": words, "partial": partial, "pause": pause, "final": final}
        message = StreamMessage.model_validate(fields)
        [(self._state, update)] = self._engine.advance([(self._state, message)])
        return update
