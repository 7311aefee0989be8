"""A domain's model, which finds the intent and the triples of punctuated passages."""

from collections.abc import Iterator, Sequence, Set
from itertools import chain, compress
from math import ceil
from typing import NamedTuple, TypeAlias

from judou.punctuation.parsing import ParsedRequest
from judou.requests import UnderstandRequest
from judou.results import Intent, Punctuated, Understood
from judou.runtime.models import LazyModel, Model
from judou.scoring import INTENT, NEXT_MARK, TAGS, HeadScores, Scores, Window, score_in_chunks
from judou.text.marks import SENTENCE_ENDS, MarkKind
from judou.text.passages import Passage
from judou.understanding.domain import Domain
from judou.understanding.expectation import read_as_answer
from judou.understanding.intents import IntentClassifier
from judou.understanding.listed_names import LISTED, find_listed, listed_input
from judou.understanding.ontology import Ontology
from judou.understanding.refusals import settle_actions
from judou.understanding.rescoring import rescore_spans
from judou.understanding.resolution import ANY_SLOT, Resolver, heard_in
from judou.understanding.tags import Span
from judou.understanding.triples import find_triples
from judou.understanding.typed_spans import TYPED, complete_values, typed_input

Turn: TypeAlias = tuple[UnderstandRequest, ParsedRequest, Sequence[Sequence[int]]]
"""A request, its passages, and for each passage the `MarkKind` after each unit."""


class TaggedRequest(NamedTuple):
    """What is kept of a request's scores, since those of the tags take too much memory."""

    parsed: ParsedRequest
    resolver: Resolver
    spans: list[list[Span]]
    """The values in each passage."""
    intents: list[Scores | None]
    """The scores of each passage's intent, if the model has that head."""


class Tagger:
    def __init__(self, model: Model | LazyModel, ontology: Ontology | None) -> None:
        manifest = model.bundle.manifest
        self.domain = Domain(manifest, ontology)
        self._scorer = model.scorer
        self._reads_lists = LISTED in manifest.inputs
        self._reads_types = TYPED in manifest.inputs
        self._intents = None
        if head := manifest.heads.get(INTENT):
            temperature, bias = manifest.intent_temperature, manifest.out_of_domain_bias
            self._intents = IntentClassifier(head.labels, temperature, bias, manifest.intent_cues)
        self._models = {"understanding": model.bundle.id}
        if ontology:
            self._models["ontology"] = ontology.checksum

    def check(self, request: UnderstandRequest) -> None:
        self.domain.check_slots("hints", (slot for slot in request.hints or () if slot != ANY_SLOT))
        self.domain.check_slots("expect", dict.fromkeys(request.expect or ()))

    def tag(self, turns: Sequence[Turn]) -> list[TaggedRequest]:
        """Find the values in each turn's passages."""
        tagged = [
            TaggedRequest(parsed, Resolver(self.domain, request, parsed.text), [], [])
            for request, parsed, _ in turns
        ]
        windows = chain.from_iterable(map(self._windows, tagged, (kinds for *_, kinds in turns)))
        scored = chain.from_iterable(score_in_chunks(self._scorer, windows, _sentence_starts))
        for (request, parsed, _), own in zip(turns, tagged, strict=True):
            expect = frozenset(request.expect or ())
            for passage, scores in zip(parsed.passages, scored, strict=False):
                intent = self._weigh_intent(scores, passage)
                own.spans.append(self._spans(passage, scores[TAGS], intent, own.resolver, expect))
                own.intents.append(intent)
        return tagged

    def resolve(self, tagged: TaggedRequest, punctuated: Punctuated) -> Understood:
        """Add a request's intent and triples to its punctuated text."""
        parsed, resolver, spans, _ = tagged
        triples = find_triples(parsed, parsed.passages, spans, resolver, punctuated.sentences)
        settled = punctuated.settled
        if settled is not None:  # A value that reaches past it may still grow.
            settled = min([settled, *(triple.start for triple in triples if triple.end > settled)])
        ranking = self._rank_intents(tagged)
        return Understood(
            text=punctuated.text,
            marks=punctuated.marks,
            sentences=punctuated.sentences,
            models=punctuated.models | self._models,
            edits=punctuated.edits,
            settled=settled,
            source_text=punctuated.source_text,
            intent=ranking[0] if ranking else None,
            intent_ranking=ranking,
            semantics=triples,
        )

    def _windows(self, tagged: TaggedRequest, kinds: Sequence[Sequence[int]]) -> Iterator[Window]:
        lists = tagged.resolver.name_lists() if self._reads_lists else ()
        for passage, own in zip(tagged.parsed.passages, kinds, strict=True):
            # The last mark is withheld: it says nothing, and depends on `final`.
            inputs: dict[str, Sequence[int]] = {NEXT_MARK: [*own[:-1], MarkKind.NONE]}
            if lists:
                inputs[LISTED] = listed_input(len(own), find_listed(passage, lists))
            if self._reads_types:
                inputs[TYPED] = typed_input(passage.keys, self.domain.types.values())
            yield Window(passage.keys, inputs)

    def _weigh_intent(self, scores: HeadScores, passage: Passage) -> Scores | None:
        return self._intents.weigh(scores[INTENT], passage.keys) if self._intents else None

    def _rank_intents(self, tagged: TaggedRequest) -> list[Intent]:
        """The passages that hold values decide the intent, if there are any."""
        if not self._intents:
            return []
        with_values = list(compress(tagged.intents, tagged.spans))
        deciding = [scores for scores in with_values or tagged.intents if scores is not None]
        return self._intents.rank(deciding, has_triples=bool(with_values))

    def _spans(
        self,
        passage: Passage,
        tags: Scores,
        intent: Scores | None,
        resolver: Resolver,
        expect: Set[str],
    ) -> list[Span]:
        spans = self.domain.spans(tags)
        if expect and (answered := read_as_answer(passage, tags, spans, resolver, expect)):
            return answered
        windows = ceil(len(tags) / self._scorer.window_size)
        if self._intents and intent is not None and self._intents.is_out_of_domain(intent, windows):
            return []
        if resolver.has_lists:
            spans = rescore_spans(passage, tags, spans, resolver)
        else:
            spans = [
                span
                for span in spans
                if self.domain.is_sure(span)
                or resolver.listed_in(span.slot, heard_in(passage, span.first, span.last))
            ]
        return settle_actions(passage, complete_values(passage, spans, resolver), self.domain)


def _sentence_starts(text: Window) -> list[int]:
    return [at + 1 for at, kind in enumerate(text.inputs[NEXT_MARK]) if kind in SENTENCE_ENDS]
