"""A punctuation model: it scores the passages of requests, and marks them by those scores."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat
from math import exp
from typing import NamedTuple

import numpy as np

from judou.errors import JudouError
from judou.punctuation.choice import (
    bias_vector,
    choose_kinds,
    coarse_scores,
    hold_back,
    prefer_finer,
    weigh_spaces,
    weigh_words,
)
from judou.punctuation.fluency import find_disfluencies
from judou.punctuation.marked import MarkedPassage
from judou.punctuation.parsing import ParsedRequest
from judou.punctuation.pauses import Timing, fit_tally, time_passages, weigh_pauses
from judou.punctuation.progress import Progress
from judou.punctuation.redoing import lift_marks, weigh_lifted
from judou.punctuation.restraint import restrain
from judou.punctuation.settling import LOOKAHEAD, count_settled
from judou.requests import ALL, RESTORATIONS, TextOptions
from judou.runtime.models import LazyModel, Model
from judou.scoring import (
    CASES,
    FLUENCY,
    MARKS,
    MODE,
    TURN_END,
    HeadScores,
    Scores,
    Window,
    score_in_chunks,
)
from judou.text.gaps import Gap
from judou.text.marks import FINER_MARKS, SENTENCE_ENDS, MarkKind
from judou.text.modes import MODES, Mode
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
        offered = {*manifest.labels, "digits", "terms"}
        offered |= {"capitals"} if CASES in manifest.heads else set()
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
        readings: Iterable[list[Scored]] = (
            [next(scored) for _ in parsed.modes(passage)] for passage in parsed.passages
        )
        timings: Iterable[Timing | None] = repeat(None)
        if parsed.speech.pauses and parsed.passages:
            readings, timings = _weigh_times(parsed, list(readings))
        return list(map(self._mark_passage, repeat(parsed), parsed.passages, readings, timings))

    def _mark_passage(
        self,
        parsed: ParsedRequest,
        passage: Passage,
        readings: Sequence[Scored],
        timing: Timing | None,
    ) -> MarkedPassage:
        modes, live, finished = parsed.modes(passage), parsed.live, parsed.is_finished(passage)
        spaces, lifted = parsed.speech.pause_spaces(passage), dict[int, Gap]()
        if parsed.request.redo_marks:
            passage, lifted = lift_marks(passage, is_finished=finished)
            spaces -= lifted.keys()
        if spaces:
            readings = [Scored(heads, weigh_spaces(kinds, spaces)) for heads, kinds in readings]
        terms = find_terms(passage, parsed.terms) if parsed.terms else []
        weighed = self._weigh(readings[0], passage, spaces, terms, lifted)
        bias = self._biases[modes[0]]
        heads, scores = readings[0]
        turn_end = None
        if TURN_END in heads and not parsed.request.final:
            unfinished, whole = heads[TURN_END][-1].tolist()
            turn_end = 1 / (1 + exp(unfinished - whole - self._manifest.turn_end_bias))
        sent = live.marks_in(passage) if live else []
        inserted = sent + choose_kinds(
            weighed[len(sent) :],
            bias,
            final=finished,
            paused=parsed.speech.has_paused and not parsed.speech.waits_for_number(),
            gaps=passage.gaps[len(sent) :],
            sentence_length=live.sentence_length if live and sent else 0,
        )
        if turn_end is not None and turn_end < 0.5 and not finished and len(sent) < len(inserted):
            # A speaker who pauses in mid-sentence is thinking, however long the silence.
            inserted[-1] = MarkKind.NONE if inserted[-1] in SENTENCE_ENDS else inserted[-1]
        marked = MarkedPassage(passage, inserted, scores, parsed.heard, terms, timing, turn_end)
        marked.weighed, marked.lifted = weighed, lifted
        if not parsed.request.final and passage.starts[0] < parsed.heard <= passage.end:
            rivals = [
                self._weigh(reading, passage, spaces, terms, lifted) + self._biases[mode]
                for reading, mode in zip(readings[1:], modes[1:], strict=True)
            ]
            units = self._open_to_doubt(parsed, passage)
            count = count_settled(passage, [weighed + bias, *rivals], units, parsed.terms)
            marked.settled = passage.starts[count]
        self._read_other_heads(parsed, marked, heads, modes[0])
        return marked

    def _open_to_doubt(self, parsed: ParsedRequest, passage: Passage) -> range:
        """A stream cannot wait for more than its lookahead, and a full window will not change."""
        heard = bisect_left(passage.starts, parsed.heard)
        if parsed.live:
            committed = bisect_right(passage.ends, parsed.live.committed)
            return range(max(heard - LOOKAHEAD, min(committed, heard - 1)), heard)
        return range(plan_windows(heard, self._manifest.window_size)[-1].keep_start, heard)

    def _weigh(
        self,
        reading: Scored,
        passage: Passage,
        spaces: set[int],
        terms: Sequence[TermMatch],
        lifted: Mapping[int, Gap],
    ) -> Scores:
        """Return the scores given what a reader knows: written marks, words and the terms."""
        scores = reading.kinds
        if lifted:
            scores = weigh_lifted(scores, lifted)
        elif spaces or passage.end - passage.start > len(passage.keys):  # It holds more than units.
            written = [gap.written for gap in passage.gaps]
            for index in spaces:
                written[index] = written[index] or MarkKind.COMMA
            scores = restrain(scores, written, self._manifest.restraint)
        in_terms = {index for term in terms for index in term.units[:-1]}
        return hold_back(weigh_words(scores, passage.keys), in_terms, np.inf)

    def _read_other_heads(
        self, parsed: ParsedRequest, marked: MarkedPassage, heads: HeadScores, mode: Mode
    ) -> None:
        """Add the deletions, finer marks and cases that the request asks for."""
        request, passage = parsed.request, marked.passage
        if request.fluent:
            dropped = find_disfluencies(passage, heads[FLUENCY], self._manifest.fluency_threshold)
            dropped -= marked.units_in_terms()
            marked.dropped = parsed.live.keep_drops(passage, dropped) if parsed.live else dropped
            marked.fluency = heads[FLUENCY]
        if request.restore:
            restored = set(filter(request.restores, self.restorations))
            biases = self._manifest.mark_biases.get(mode, {})
            finer = {label: biases.get(label, 0) for label in FINER_MARKS.keys() & restored}
            marked.finer = prefer_finer(heads[MARKS], marked.inserted, finer)
            marked.cases = heads[CASES] if "capitals" in restored else None


def _weigh_times(
    parsed: ParsedRequest, readings: Sequence[Sequence[Scored]]
) -> tuple[list[list[Scored]], list[Timing]]:
    """Return each passage's readings given the times of its words, and its timing."""
    timings = time_passages(parsed.speech)
    scores = [first.kinds for first, *_ in readings]
    tally = parsed.live.tally if parsed.live else fit_tally(scores, timings)
    weighed = [
        [Scored(heads, weigh_pauses(kinds, timing, tally)) for heads, kinds in by_mode]
        for by_mode, timing in zip(readings, timings, strict=True)
    ]
    return weighed, timings


def _windows(parsed: ParsedRequest) -> Iterator[Window]:
    for passage in parsed.passages:
        for mode in parsed.modes(passage):
            yield Window(passage.keys, {MODE: [MODES.index(mode)] * len(passage.keys)})
