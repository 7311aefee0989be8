"""A punctuation model, from parsed requests to marked passages."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, compress

import numpy as np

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
from judou.scoring import CASES, MARKS, HeadScores, Scores, Window, score_in_chunks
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
        scored = self._score(chain.from_iterable(map(punctuator_inputs, requests)))
        return [
            [self._mark(parsed, passage, scored) for passage in parsed.passages]
            for parsed in requests
        ]

    def _score(self, windows: Iterator[Window]) -> Iterator[tuple[HeadScores, Scores]]:
        """Yield each window's scores by head, and by `MarkKind`."""
        for heads in score_in_chunks(self._scorer, windows):
            coarse = coarse_scores(np.concatenate([each[MARKS] for each in heads]))
            start = 0
            for each in heads:
                end = start + len(each[MARKS])
                yield each, coarse[start:end]
                start = end

    def _mark(
        self, parsed: ParsedRequest, passage: Passage, scored: Iterator[tuple[HeadScores, Scores]]
    ) -> MarkedPassage:
        """Takes the next of `scored` for each of the passage's modes."""
        mode, *other_modes = parsed.modes(passage)
        heads, scores = next(scored)
        scores, restrained = self._adjust(scores, parsed, passage)
        finished, bias = parsed.is_finished(passage), self._biases[mode]
        inserted = choose_kinds(restrained, bias, final=finished)
        for index in compress(range(len(inserted)), inserted):
            if passage.gaps[index].mark_at is None:
                inserted[index] = MarkKind.NONE
        marked = MarkedPassage(passage, inserted, scores, len(parsed.text))

        if not finished and not parsed.live:
            rivals = [
                self._adjust(next(scored)[1], parsed, passage)[1] + self._biases[other]
                for other in other_modes
            ]
            count = count_settled(restrained, bias, *rivals, window_size=self._scorer.window_size)
            marked.settled = passage.starts[count]
        if restore := parsed.request.restore:
            biases = self._label_biases[mode]
            finer = {label: biases.get(label, 0) for label in FINER_MARKS.keys() & restore}
            marked.finer = prefer_finer(heads[MARKS], inserted, finer)
            marked.cases = heads[CASES] if "capitals" in restore else None
        return marked

    def _adjust(
        self, scores: Scores, parsed: ParsedRequest, passage: Passage
    ) -> tuple[Scores, Scores]:
        """The scores given the pauses, and then given the marks that are written too."""
        if parsed.pauses:
            scores = weigh_pauses(scores, parsed.pauses_in(passage))
        if passage.end - passage.start == len(passage.keys):
            return scores, scores  # it holds nothing but units
        return scores, restrain(scores, [gap.written for gap in passage.gaps], self._restraint)
