"""A punctuation model, from parsed requests to marked passages."""

from collections.abc import Collection, Iterator, Sequence
from itertools import compress

from judou.errors import JudouError
from judou.punctuation.choice import (
    bias_vector,
    choose_kinds,
    coarse_scores,
    count_settled,
    prefer_finer,
    weigh_pauses,
)
from judou.punctuation.marking import MarkedPassage
from judou.punctuation.parsing import ParsedRequest, punctuator_inputs
from judou.punctuation.restraint import restrain
from judou.requests import RESTORATIONS, Restoration
from judou.runtime.models import Model
from judou.scoring import CASES, MARKS, HeadScores, Scores, score_whole
from judou.text.marks import FINER_MARKS, MarkKind
from judou.text.modes import MODES
from judou.text.passages import Passage


class Punctuator:
    def __init__(self, model: Model) -> None:
        manifest = model.bundle.manifest
        self.id = model.bundle.id
        self._scorer = model.scorer
        self._restraint = manifest.restraint
        self._label_biases = {mode: manifest.mark_biases.get(mode, {}) for mode in MODES}
        self._biases = {mode: bias_vector(self._label_biases[mode]) for mode in MODES}
        offered = {*manifest.labels, "digits", *(["capitals"] if CASES in manifest.heads else [])}
        self.restorations = [name for name in RESTORATIONS if name in offered]

    def check(self, restore: Collection[Restoration]) -> None:
        for name in restore:
            if name not in self.restorations:
                raise JudouError(
                    f"restore: {self.id} has no head for {name!r}; "
                    f"it can restore: {', '.join(self.restorations)}"
                )

    def mark(self, requests: Sequence[ParsedRequest]) -> list[list[MarkedPassage]]:
        for parsed in requests:
            self.check(parsed.request.restore)
        windows = [window for parsed in requests for window in punctuator_inputs(parsed)]
        scores = iter(score_whole(self._scorer, windows))
        return [
            [self._mark(parsed, passage, scores) for passage in parsed.passages]
            for parsed in requests
        ]

    def _mark(
        self, parsed: ParsedRequest, passage: Passage, remaining: Iterator[HeadScores]
    ) -> MarkedPassage:
        """Takes the next of the `remaining` scores for each of the passage's modes."""
        mode, *other_modes = parsed.modes(passage)
        heads = next(remaining)
        scores = _weigh(parsed, passage, heads)
        restrained, bias = self._restrain(scores, passage), self._biases[mode]
        finished = parsed.is_finished(passage)
        inserted = choose_kinds(restrained, bias, final=finished)
        for index in compress(range(len(inserted)), inserted):
            if passage.gaps[index].mark_at is None:
                inserted[index] = MarkKind.NONE
        marked = MarkedPassage(passage, inserted, scores, settled=len(parsed.text))

        if not finished and not parsed.live:
            rivals = [
                self._restrain(_weigh(parsed, passage, next(remaining)), passage)
                + self._biases[other]
                for other in other_modes
            ]
            count = count_settled(restrained, bias, *rivals, window_size=self._scorer.window_size)
            marked.settled = passage.starts[count]
        if restore := parsed.request.restore:
            biases = {n: self._label_biases[mode].get(n, 0) for n in FINER_MARKS if n in restore}
            marked.finer = prefer_finer(heads[MARKS], inserted, biases)
            marked.cases = heads[CASES] if "capitals" in restore else None
        return marked

    def _restrain(self, scores: Scores, passage: Passage) -> Scores:
        if not self._restraint or passage.ends[-1] - passage.starts[0] == len(passage.keys):
            return scores  # nothing at all lies between the units
        return restrain(scores, [gap.written for gap in passage.gaps], self._restraint)


def _weigh(parsed: ParsedRequest, passage: Passage, heads: HeadScores) -> Scores:
    scores = coarse_scores(heads[MARKS])
    return weigh_pauses(scores, parsed.pauses_in(passage)) if parsed.pauses else scores
