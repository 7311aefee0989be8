"""A punctuation model: it scores the passages of requests, and marks them by those scores."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, compress
from typing import NamedTuple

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
from judou.punctuation.fluency import find_disfluencies
from judou.punctuation.parsing import LiveContext, ParsedRequest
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
from judou.text.marks import FINER_MARKS, MarkKind
from judou.text.modes import MODES
from judou.text.passages import Passage
from judou.text.terms import find_terms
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
        return [self._mark(parsed, passage, scored) for passage in parsed.passages]

    def _mark(
        self, parsed: ParsedRequest, passage: Passage, scored: Iterator[Scored]
    ) -> MarkedPassage:
        mode, *other_modes = parsed.modes(passage)
        heads, scores = next(scored)
        scores, weighed = self._weigh(scores, parsed, passage)
        finished, bias = parsed.is_finished(passage), self._biases[mode]
        inserted = choose_kinds(weighed, bias, final=finished)
        if not finished and parsed.has_paused:
            inserted[-1] = int((weighed[-1] + bias).argmax())
        for index in compress(range(len(inserted)), inserted):
            if passage.gaps[index].mark_at is None:
                inserted[index] = MarkKind.NONE
        marked = MarkedPassage(passage, inserted, scores, len(parsed.text))

        if parsed.request.fluent:
            threshold = self._manifest.fluency_threshold
            marked.dropped = find_disfluencies(passage, heads[FLUENCY], threshold)
        if parsed.terms:
            marked.terms = find_terms(passage, parsed.terms)
            for term in marked.terms:
                marked.keep_whole(term.units[0], term.units[-1])
        if parsed.live:
            _keep_what_was_sent(marked, parsed.live)
        elif not finished:
            rivals = [
                self._weigh(next(scored).kinds, parsed, passage)[1] + self._biases[other]
                for other in other_modes
            ]
            count = count_settled(weighed, bias, *rivals, window_size=self._manifest.window_size)
            marked.settled = passage.starts[count]
        if parsed.request.restore:
            restored = set(filter(parsed.request.restores, self.restorations))
            biases = self._manifest.mark_biases.get(mode, {})
            finer = {label: biases.get(label, 0) for label in FINER_MARKS.keys() & restored}
            marked.finer = prefer_finer(heads[MARKS], inserted, finer)
            marked.cases = heads[CASES] if "capitals" in restored else None
        return marked

    def _weigh(
        self, scores: Scores, parsed: ParsedRequest, passage: Passage
    ) -> tuple[Scores, Scores]:
        """Return the scores given the pauses, and then given the written marks too."""
        if parsed.pauses:
            scores = weigh_pauses(scores, parsed.pauses_in(passage))
        if passage.end - passage.start == len(passage.keys):
            return scores, scores  # The passage holds nothing but units.
        written = [gap.written for gap in passage.gaps]
        return scores, restrain(scores, written, self._manifest.restraint)


def _keep_what_was_sent(marked: MarkedPassage, live: LiveContext) -> None:
    """The model may have changed its mind, but capitals and sentences must follow what was sent."""
    ends, sent = marked.passage.ends, dict(live.marks)
    decided, committed = bisect_right(ends, live.decided), bisect_right(ends, live.committed)
    marked.inserted[:decided] = [sent.get(end, MarkKind.NONE) for end in ends[:decided]]
    if marked.dropped or live.dropped:
        marked.dropped -= set(range(committed))
        marked.dropped |= {index for index in range(committed) if ends[index] in live.dropped}


def _windows(parsed: ParsedRequest) -> Iterator[Window]:
    for passage in parsed.passages:
        for mode in parsed.modes(passage):
            yield Window(passage.keys, {MODE: [MODES.index(mode)] * len(passage.keys)})
