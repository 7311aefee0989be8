"""A punctuation model: it scores the passages of requests, and marks them by those scores."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from judou.errors import JudouError
from judou.punctuation.choice import (
    bias_vector,
    choose_kinds,
    coarse_scores,
    count_settled,
    hold_back,
    margins_of,
    prefer_finer,
    weigh_words,
)
from judou.punctuation.fluency import find_disfluencies
from judou.punctuation.parsing import ParsedRequest
from judou.punctuation.pauses import Timing, fit_tally, time_units, weigh_pauses
from judou.punctuation.progress import Progress
from judou.punctuation.rendering import MarkedPassage
from judou.punctuation.restraint import restrain
from judou.requests import ALL, RESTORATIONS, TextOptions
from judou.runtime.models import LazyModel, Model
from judou.scoring import (
    CASES,
    FLUENCY,
    MARKS,
    MODE,
    HeadScores,
    Scores,
    Window,
    score_in_chunks,
)
from judou.text.marks import FINER_MARKS
from judou.text.modes import MODES
from judou.text.passages import Passage
from judou.text.terms import TermMatch, find_terms
from judou.text.windows import plan_windows


class Scored(NamedTuple):
    """The scores of one passage, read in one mode."""

    heads: HeadScores
    kinds: Scores
    """The scores of the `marks` head, gathered by `MarkKind`."""


class Punctuator:
    def __init__(self, model: Model | LazyModel) -> None:
        self._model = model
        self._manifest = manifest = model.bundle.manifest
        self.name, self.id = model.bundle.name, model.bundle.id
        self.weak_languages = manifest.weak_languages
        self.is_fluent = FLUENCY in manifest.heads
        offered = {*manifest.labels, "digits", *(["capitals"] if CASES in manifest.heads else [])}
        self.restorations = [name for name in RESTORATIONS if name in offered]
        self._biases = {mode: bias_vector(manifest.mark_biases.get(mode, {})) for mode in MODES}

    def refusal(self, options: TextOptions) -> JudouError | None:
        """Return the error for options that need a head which this model lacks."""
        for name in options.restore:
            if name != ALL and name not in self.restorations:
                return JudouError(
                    f"restore: {self.id} has no head for {name!r}; "
                    f"it can restore: {', '.join(self.restorations)}"
                )
        if options.fluent and not self.is_fluent:
            return JudouError(f"fluent: {self.id} has no head for {FLUENCY!r}")
        return None

    def count_units_to_score(self, parsed: ParsedRequest) -> int:
        """Count a unit once for each window that reads it."""
        size = self._manifest.window_size
        plans = (plan for text in _windows(parsed) for plan in plan_windows(len(text.keys), size))
        return sum(plan.end - plan.start for plan in plans)

    def score(
        self, requests: Sequence[ParsedRequest], progress: Progress | None = None
    ) -> Iterator[Scored]:
        """Yield scores for each passage in each of its modes, a chunk of passages at a time.

        The model never sees written marks, so punctuating a result again changes nothing.
        """
        scorer = progress.watch(self._model.scorer) if progress else self._model.scorer
        for heads in score_in_chunks(scorer, chain.from_iterable(map(_windows, requests))):
            kinds = coarse_scores(np.concatenate([each[MARKS] for each in heads]))
            start = 0
            for each in heads:
                end = start + len(each[MARKS])
                yield Scored(each, kinds[start:end])
                start = end

    def mark(self, parsed: ParsedRequest, scored: Iterator[Scored]) -> list[MarkedPassage]:
        """Mark a request's passages, taking the next of `scored` for each mode of each one."""
        passages = parsed.passages
        readings = ([next(scored) for _ in parsed.modes(passage)] for passage in passages)
        if not (parsed.pauses and passages):
            return list(map(self._mark, repeat(parsed), passages, readings))

        unweighed = list(readings)
        timings = time_units(
            [len(each.keys) for each in passages], [*map(parsed.pauses_in, passages)]
        )
        scores = [own[0].kinds for own in unweighed]
        tally = parsed.live.tally if parsed.live else fit_tally(scores, timings)
        weighed = (
            [Scored(heads, weigh_pauses(kinds, timing, tally)) for heads, kinds in own]
            for own, timing in zip(unweighed, timings, strict=True)
        )
        return list(map(self._mark, repeat(parsed), passages, weighed, timings))

    def _mark(
        self,
        parsed: ParsedRequest,
        passage: Passage,
        readings: Sequence[Scored],
        timing: Timing | None = None,
    ) -> MarkedPassage:
        (mode, *other_modes), (heads, scores) = parsed.modes(passage), readings[0]
        terms = find_terms(passage, parsed.terms) if parsed.terms else []
        weighed, *rivals = (self._weigh(each.kinds, passage, terms) for each in readings)
        finished, bias = parsed.is_finished(passage), self._biases[mode]
        sent = parsed.live.marks_in(passage) if parsed.live else []
        inserted = sent + choose_kinds(
            weighed[len(sent) :],
            bias,
            final=finished,
            paused=parsed.has_paused,
            gaps=passage.gaps[len(sent) :],
            sentence_length=parsed.live.sentence_length if parsed.live and sent else 0,
        )
        marked = MarkedPassage(
            passage, inserted, scores, len(parsed.text), terms=terms, timing=timing
        )

        if parsed.live:
            marked.margins = margins_of(weighed + bias).tolist()
        elif not finished:
            rivals = [
                own + self._biases[other] for own, other in zip(rivals, other_modes, strict=True)
            ]
            count = count_settled(weighed, bias, *rivals, window_size=self._manifest.window_size)
            marked.settled = passage.starts[count]
        if parsed.request.fluent:
            dropped = find_disfluencies(passage, heads[FLUENCY], self._manifest.fluency_threshold)
            dropped -= marked.units_in_terms()
            marked.dropped = parsed.live.keep_drops(passage, dropped) if parsed.live else dropped
        if parsed.request.restore:
            restored = set(filter(parsed.request.restores, self.restorations))
            biases = self._manifest.mark_biases.get(mode, {})
            finer = {label: biases.get(label, 0) for label in FINER_MARKS.keys() & restored}
            marked.finer = prefer_finer(heads[MARKS], inserted, finer)
            marked.cases = heads[CASES] if "capitals" in restored else None
        return marked

    def _weigh(self, scores: Scores, passage: Passage, terms: Sequence[TermMatch]) -> Scores:
        """Return the scores given what a reader knows: written marks, words and the terms."""
        if passage.end - passage.start > len(passage.keys):  # It holds more than units.
            scores = restrain(
                scores, [gap.written for gap in passage.gaps], self._manifest.restraint
            )
        in_terms = {index for term in terms for index in term.units[:-1]}
        return hold_back(weigh_words(scores, passage.keys), in_terms, np.inf)


def _windows(parsed: ParsedRequest) -> Iterator[Window]:
    for passage in parsed.passages:
        for mode in parsed.modes(passage):
            yield Window(passage.keys, {MODE: [MODES.index(mode)] * len(passage.keys)})
