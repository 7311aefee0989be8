"""A domain's model, from marked passages to triples."""

from collections.abc import Sequence

from judou.punctuation.marking import MarkedPassage
from judou.punctuation.parsing import ParsedRequest
from judou.requests import UnderstandRequest
from judou.results import Understood
from judou.runtime.models import Model
from judou.scoring import NEXT_MARK, TAGS, Window, score_groups
from judou.text.marks import SENTENCE_ENDS, MarkKind
from judou.understanding.domain import Domain
from judou.understanding.ontology import Ontology
from judou.understanding.triples import write_triples


class Tagger:
    def __init__(self, model: Model, ontology: Ontology | None) -> None:
        self.domain = Domain(model.bundle.manifest, ontology)
        self._scorer = model.scorer
        self._models = {"understanding": model.bundle.id}
        if ontology:
            self._models["ontology"] = ontology.checksum

    def check(self, request: UnderstandRequest) -> None:
        self.domain.check_slots("hints", request.hints or ())
        self.domain.check_slots("expect", request.expect or ())

    def understand(
        self,
        requests: Sequence[UnderstandRequest],
        parsed: Sequence[ParsedRequest],
        marked: Sequence[Sequence[MarkedPassage]],
        models: dict[str, str],
    ) -> list[Understood]:
        """`models` names the punctuator."""
        windows = [[_window(passage) for passage in passages] for passages in marked]
        groups = score_groups(self._scorer, windows, _sentence_starts)
        scores = [[heads[TAGS] for heads in group] for group in groups]
        return [
            write_triples(*each, self.domain, models | self._models)
            for each in zip(requests, parsed, marked, scores, strict=True)
        ]


def _window(marked: MarkedPassage) -> Window:
    """The last mark is withheld: it says nothing, and depends on `final`."""
    return Window(marked.passage.keys, {NEXT_MARK: [*marked.kinds()[:-1], MarkKind.NONE]})


def _sentence_starts(text: Window) -> list[int]:
    return [at + 1 for at, kind in enumerate(text.inputs[NEXT_MARK]) if kind in SENTENCE_ENDS]
