"""A domain's model, from marked passages to an intent and triples."""

from collections.abc import Iterator, Sequence, Set
from itertools import chain
from math import ceil
from typing import NamedTuple

from judou.punctuation.marking import MarkedPassage
from judou.punctuation.parsing import ParsedRequest
from judou.requests import UnderstandRequest
from judou.results import Understood
from judou.runtime.models import Model
from judou.scoring import INTENT, NEXT_MARK, TAGS, HeadScores, Scores, Window, score_in_chunks
from judou.text.marks import SENTENCE_ENDS, MarkKind
from judou.text.passages import Passage
from judou.understanding.domain import Domain
from judou.understanding.expectation import read_as_answer
from judou.understanding.intents import IntentClassifier
from judou.understanding.listed_names import LISTED, find_listed, listed_input
from judou.understanding.ontology import Ontology
from judou.understanding.rescoring import rescore_spans
from judou.understanding.resolution import ANY_SLOT, Resolver, heard_in
from judou.understanding.tags import Span
from judou.understanding.triples import write_triples


class _Tagged(NamedTuple):
    """What is kept of a passage's scores."""

    spans: list[Span]
    intent: Scores | None


class Tagger:
    def __init__(self, model: Model, ontology: Ontology | None) -> None:
        manifest = model.bundle.manifest
        self.domain = Domain(manifest, ontology)
        self._scorer = model.scorer
        self._reads_lists = LISTED in manifest.inputs
        head = manifest.heads.get(INTENT)
        self._intents = IntentClassifier(head.labels, manifest.intent_temperature) if head else None
        self._models = {"understanding": model.bundle.id}
        if ontology:
            self._models["ontology"] = ontology.checksum

    def check(self, request: UnderstandRequest) -> None:
        self.domain.check_slots("hints", (slot for slot in request.hints or () if slot != ANY_SLOT))
        self.domain.check_slots("expect", dict.fromkeys(request.expect or ()))

    def understand(
        self,
        requests: Sequence[UnderstandRequest],
        parsed: Sequence[ParsedRequest],
        marked: Sequence[Sequence[MarkedPassage]],
        models: dict[str, str],
    ) -> list[Understood]:
        """`models` names the punctuator."""
        resolvers = [
            Resolver(self.domain, request, each.text)
            for request, each in zip(requests, parsed, strict=True)
        ]
        tagged = self._tag(requests, marked, resolvers)
        return [
            self._result(*each, models | self._models)
            for each in zip(parsed, marked, resolvers, tagged, strict=True)
        ]

    def _tag(
        self,
        requests: Sequence[UnderstandRequest],
        marked: Sequence[Sequence[MarkedPassage]],
        resolvers: Sequence[Resolver],
    ) -> list[list[_Tagged]]:
        """The tags' scores take more memory than all else, so they are not kept past this."""
        windows = chain.from_iterable(map(self._windows, marked, resolvers))
        scored = chain.from_iterable(score_in_chunks(self._scorer, windows, _sentence_starts))
        tagged = []
        for request, passages, resolver in zip(requests, marked, resolvers, strict=True):
            expect = frozenset(request.expect or ())
            own = [
                _Tagged(self._spans(each.passage, scores, resolver, expect), scores.get(INTENT))
                for each, scores in zip(passages, scored, strict=False)
            ]
            tagged.append(own)
        return tagged

    def _windows(self, passages: Sequence[MarkedPassage], resolver: Resolver) -> Iterator[Window]:
        lists = resolver.name_lists() if self._reads_lists else ()
        for marked in passages:
            keys = marked.passage.keys
            # The last mark is withheld: it says nothing, and depends on `final`.
            inputs: dict[str, Sequence[int]] = {NEXT_MARK: [*marked.kinds()[:-1], MarkKind.NONE]}
            if lists:
                inputs[LISTED] = listed_input(len(keys), find_listed(marked.passage, lists))
            yield Window(keys, inputs)

    def _result(
        self,
        parsed: ParsedRequest,
        passages: Sequence[MarkedPassage],
        resolver: Resolver,
        tagged: Sequence[_Tagged],
        models: dict[str, str],
    ) -> Understood:
        result = write_triples(parsed, passages, [own.spans for own in tagged], resolver, models)
        if self._intents:
            with_values = [own for own in tagged if own.spans]
            deciding = [own.intent for own in with_values or tagged if own.intent is not None]
            result.intent_ranking = self._intents.rank(deciding, has_triples=bool(with_values))
            result.intent = result.intent_ranking[0]
        return result

    def _spans(
        self, passage: Passage, scores: HeadScores, resolver: Resolver, expect: Set[str]
    ) -> list[Span]:
        tags = scores[TAGS]
        spans = self.domain.spans(tags)
        if expect and (answered := read_as_answer(passage, tags, spans, resolver, expect)):
            return answered
        windows = ceil(len(tags) / self._scorer.window_size)
        if self._intents and self._intents.is_out_of_domain(scores[INTENT], windows):
            return []
        if resolver.has_lists:
            return rescore_spans(passage, tags, spans, resolver)
        return [
            span
            for span in spans
            if self.domain.is_sure(span)
            or resolver.listed_in(span.slot, heard_in(passage, span.first, span.last))
        ]


def _sentence_starts(text: Window) -> list[int]:
    return [at + 1 for at, kind in enumerate(text.inputs[NEXT_MARK]) if kind in SENTENCE_ENDS]
