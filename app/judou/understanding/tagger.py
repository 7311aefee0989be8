"""A domain's model, from marked passages to an intent and triples."""

from collections.abc import Sequence, Set
from math import ceil

from judou.punctuation.marking import MarkedPassage
from judou.punctuation.parsing import ParsedRequest
from judou.requests import UnderstandRequest
from judou.results import Understood
from judou.runtime.models import Model
from judou.scoring import INTENT, NEXT_MARK, TAGS, HeadScores, Window, score_groups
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
        windows = [self._windows(*each) for each in zip(marked, resolvers, strict=True)]
        scores = score_groups(self._scorer, windows, _sentence_starts)
        return [
            self._result(*each, models | self._models)
            for each in zip(requests, parsed, marked, resolvers, scores, strict=True)
        ]

    def _windows(self, passages: Sequence[MarkedPassage], resolver: Resolver) -> list[Window]:
        lists = resolver.name_lists() if self._reads_lists else ()
        windows = []
        for marked in passages:
            keys = marked.passage.keys
            # The last mark is withheld: it says nothing, and depends on `final`.
            inputs: dict[str, Sequence[int]] = {NEXT_MARK: [*marked.kinds()[:-1], MarkKind.NONE]}
            if lists:
                inputs[LISTED] = listed_input(len(keys), find_listed(marked.passage, lists))
            windows.append(Window(keys, inputs))
        return windows

    def _result(
        self,
        request: UnderstandRequest,
        parsed: ParsedRequest,
        passages: Sequence[MarkedPassage],
        resolver: Resolver,
        scores: Sequence[HeadScores],
        models: dict[str, str],
    ) -> Understood:
        expect = frozenset(request.expect or ())
        spans = [
            self._spans(marked.passage, own, resolver, expect)
            for marked, own in zip(passages, scores, strict=True)
        ]
        result = write_triples(parsed, passages, spans, resolver, models)
        if self._intents:
            with_values = [own for own, found in zip(scores, spans, strict=True) if found]
            deciding = [own[INTENT] for own in with_values or scores]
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
