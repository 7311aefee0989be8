"""A punctuation model, from parsed requests to marked passages."""

from collections.abc import Sequence

from judou.punctuation.choice import bias_vector, coarse_scores
from judou.punctuation.marking import MarkedPassage, mark_passages
from judou.punctuation.parsing import ParsedRequest, punctuator_inputs
from judou.runtime.models import Model
from judou.scoring import MARKS, score_groups
from judou.text.modes import MODES


class Punctuator:
    def __init__(self, model: Model) -> None:
        self.id = model.bundle.id
        self._scorer = model.scorer
        biases = model.bundle.manifest.mark_biases
        self._biases = {mode: bias_vector(biases.get(mode, {})) for mode in MODES}

    def mark(self, requests: Sequence[ParsedRequest]) -> list[list[MarkedPassage]]:
        groups = score_groups(self._scorer, [punctuator_inputs(parsed) for parsed in requests])
        scores = [[coarse_scores(heads[MARKS]) for heads in group] for group in groups]
        return [
            mark_passages(parsed, own, self._biases, self._scorer.window_size)
            for parsed, own in zip(requests, scores, strict=True)
        ]
