"""A domain's model, which finds the requests and the triples of punctuated passages."""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import ceil
from typing import NamedTuple, TypeAlias

from judou.punctuation.parsing import ParsedRequest
from judou.requests import UnderstandRequest
from judou.results import IntentSpan, Punctuated, Understood
from judou.runtime.models import LazyModel, Model
from judou.scoring import (
    BOUNDS,
    INTENT,
    NEXT_MARK,
    WRITTEN_MARK,
    HeadScores,
    Window,
    score_in_chunks,
)
from judou.text.marks import SENTENCE_ENDS, MarkKind
from judou.text.passages import Passage
from judou.understanding.domain import Domain
from judou.understanding.expectation import (
    ASKED,
    asked_input,
    find_sure_answer,
    join_parts,
    label_value,
)
from judou.understanding.intents import IntentClassifier, SpokenRequest
from judou.understanding.listed_names import LISTED, find_listed, listed_input
from judou.understanding.ontology import Ontology
from judou.understanding.rescoring import rescore_spans
from judou.understanding.resolution import ANY_SLOT, Resolver, heard_in
from judou.understanding.tags import DENY, INFORM, Span, find_bounds
from judou.understanding.triples import find_triples
from judou.understanding.typed_spans import TYPED, complete_values, typed_input

Turn: TypeAlias = tuple[UnderstandRequest, ParsedRequest, Sequence[Sequence[int]]]
"""A request, its passages, and for each passage the `MarkKind` after each unit."""

_LEAST_CHANCE = 0.1  # No client could act on a triple that is less likely to be right.


class TaggedRequest(NamedTuple):
    """What is kept of a request's scores, since those of every unit take too much memory."""

    parsed: ParsedRequest
    resolver: Resolver
    spans: list[list[Span]]
    """The values in each passage."""
    requests: list[list[SpokenRequest]]
    """What each passage asks for, if the model knows intents."""


class Tagger:
    def __init__(self, model: Model | LazyModel, ontology: Ontology | None) -> None:
        manifest = model.bundle.manifest
        self.domain = Domain(manifest, ontology)
        self._scorer, self._inputs = model.scorer, manifest.inputs.keys()
        self._intents = None
        if head := manifest.heads.get(INTENT):
            self._intents = IntentClassifier(
                head.labels,
                manifest.intent_temperature,
                manifest.out_of_domain_bias,
                manifest.intent_cues,
                manifest.reply_intents,
            )
        self._models = {"understanding": model.bundle.id}
        if ontology:
            self._models["ontology"] = ontology.checksum

    def check(self, request: UnderstandRequest) -> None:
        self.domain.check_slots("hints", (slot for slot in request.hints or () if slot != ANY_SLOT))
        self.domain.check_slots("expect", dict.fromkeys(request.expect or ()))

    def tag(self, turns: Sequence[Turn]) -> list[TaggedRequest]:
        """Find the values and the requests in each turn's passages."""
        results = [
            TaggedRequest(parsed, Resolver(self.domain, request, parsed.text), [], [])
            for request, parsed, _ in turns
        ]
        windows = chain.from_iterable(map(self._windows, results, (kinds for *_, kinds in turns)))
        scored = chain.from_iterable(score_in_chunks(self._scorer, windows, _sentence_starts))
        for tagged in results:
            for passage, scores in zip(tagged.parsed.passages, scored, strict=False):
                factored = self.domain.scheme.factored(scores)
                spans, requests = self._read(passage, factored, tagged.resolver)
                tagged.spans.append(spans)
                tagged.requests.append(requests)
        return results

    def resolve(self, tagged: TaggedRequest, punctuated: Punctuated) -> Understood:
        """Add a turn's intents and triples to its punctuated text."""
        parsed, resolver, spans, requests = tagged
        triples = find_triples(parsed, parsed.passages, spans, resolver, punctuated.sentences)
        settled = punctuated.settled
        if settled is not None:  # A value that reaches past it may still grow.
            settled = min([settled, *(triple.start for triple in triples if triple.end > settled)])
        ranking = self._intents.rank_turn(chain(*requests)) if self._intents else []
        return Understood(
            text=punctuated.text,
            marks=punctuated.marks,
            sentences=punctuated.sentences,
            models=punctuated.models | self._models,
            edits=punctuated.edits,
            settled=settled,
            turn_end=punctuated.turn_end,
            source_text=punctuated.source_text,
            intent=ranking[0] if ranking else None,
            intent_ranking=ranking,
            intents=[*_intent_spans(tagged, self._intents)] if self._intents else [],
            semantics=triples,
        )

    def _windows(self, tagged: TaggedRequest, kinds: Sequence[Sequence[int]]) -> Iterator[Window]:
        resolver = tagged.resolver
        lists = resolver.name_lists() if LISTED in self._inputs else ()
        for passage, marks in zip(tagged.parsed.passages, kinds, strict=True):
            # The last mark is withheld: it says nothing, and depends on `final`.
            inputs: dict[str, Sequence[int]] = {
                NEXT_MARK: [*marks[:-1], MarkKind.NONE],
                WRITTEN_MARK: [*(gap.written > 0 for gap in passage.gaps[:-1]), False],
            }
            if lists:
                inputs[LISTED] = listed_input(len(marks), find_listed(passage, lists))
            if TYPED in self._inputs:
                inputs[TYPED] = typed_input(passage.keys, self.domain.types.values())
            if ASKED in self._inputs and resolver.expect:
                inputs[ASKED] = asked_input(passage, resolver.choices.values())
            yield Window(passage.keys, inputs)

    def _read(
        self, passage: Passage, scores: HeadScores, resolver: Resolver
    ) -> tuple[list[Span], list[SpokenRequest]]:
        spans = [
            label_value(passage, scores, units, confidence, resolver)
            for units, confidence in find_bounds(scores[BOUNDS])
        ]
        answer = find_sure_answer(passage, scores, spans, resolver) if resolver.expect else None
        spans = [answer] if answer else self._likely(passage, scores, spans, resolver)
        spans = complete_values(passage, spans, resolver)
        if not self._intents:
            return spans, []
        windows = ceil(len(passage.keys) / self._scorer.window_size)
        requests = self._intents.find_requests(scores, passage.keys, spans, windows)
        if answer:  # What was asked for is in the domain, however it sounds.
            at = next(at for at, each in enumerate(requests) if answer.first in each.units)
            requests[at] = requests[at]._replace(is_outside=False, has_values=True)
        return self._intents.keep_requested(spans, requests), requests

    def _likely(
        self, passage: Passage, scores: HeadScores, spans: list[Span], resolver: Resolver
    ) -> list[Span]:
        """Keep the values that the tagger is sure of, or that a list supports."""
        if resolver.has_lists:
            spans = join_parts(passage, rescore_spans(passage, scores, spans, resolver), resolver)
        else:
            spans = [
                span
                for span in spans
                if self.domain.is_sure(span)
                or resolver.listed_in(span.slot, heard_in(passage, span.first, span.last))
            ]
        return [span for span in spans if self.domain.chance_right(span) >= _LEAST_CHANCE]


def _intent_spans(tagged: TaggedRequest, classifier: IntentClassifier) -> Iterator[IntentSpan]:
    for passage, requests in zip(tagged.parsed.passages, tagged.requests, strict=True):
        for request in requests:
            intent = classifier.rank(request)[0]
            action = DENY if classifier.is_refused(request) else INFORM
            start, end = passage.starts[request.units[0]], passage.ends[request.units[-1]]
            yield IntentSpan(intent.name, action, intent.confidence, start, end)


def _sentence_starts(text: Window) -> list[int]:
    return [at + 1 for at, kind in enumerate(text.inputs[NEXT_MARK]) if kind in SENTENCE_ENDS]
