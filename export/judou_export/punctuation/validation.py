"""Scores a punctuator on held-out corpora, and chooses its biases and thresholds there."""

from collections.abc import Collection, Mapping, Sequence
from itertools import product
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from judou.punctuation.choice import bias_vector, choose_kinds, coarse_scores, weigh_words
from judou.scoring import CASES, MARKS, Scorer, score_whole
from judou.text.marks import CASE_LABELS, FINER_MARKS, MARK_LABELS, MarkKind
from judou.text.modes import LONGEST_AUTO, MODES, Mode
from judou_export.corpora.registry import marks_cut_offs
from judou_export.punctuation.examples import ExampleCutter, coarse_flags
from judou_export.punctuation.fluency import choose_threshold
from judou_export.punctuation.labels import Fluency, LabelledText
from judou_export.punctuation.turn_end import choose_bias
from judou_export.task import Example

_RUN_LENGTH = 8
_MOST_TURNS = 300  # of each corpus
_MOST_UNITS = 20_000  # of each corpus
_BIAS_STEPS = [step / 4 for step in (0, 1, -1, 2, -2, 3, 4, 5, 6)]  # ties go to the smallest
# Few corpora write ！, and a bias in its favour that suits them floods conversation.
_FINER_BIAS_STEPS = {
    label: [step / 4 for step in sorted(range(-16, highest + 1), key=abs)]
    for label, highest in (("enumeration", 6), ("exclamation", 0))
}
_LOWER = CASE_LABELS.index("lower")


class Validation:
    """Each corpus counts equally, since corpora disagree about how many commas to write."""

    def __init__(self, texts: Mapping[str, LabelledText]) -> None:
        cutters = {
            name: ExampleCutter(_sample(text), readable=True, marks_cut_offs=marks_cut_offs(name))
            for name, text in texts.items()
        }
        self._all = [*cutters.values()]
        self._disfluent = [cutters.pop(name) for name in texts if texts[name].has_disfluencies()]
        self._fluent = [
            cutters[name] for name in cutters if (texts[name].fluency == Fluency.KEEP).all()
        ]
        self._cutters = cutters

    def mean_f1(self, scorer: Scorer, modes: Sequence[Mode]) -> float:
        scored = [each for mode in modes for each in self._score(scorer, mode).values()]
        return fmean(_f1(each.count_marks({})) for each in scored)

    def f1_by_corpus(self, scorer: Scorer, biases: Mapping[str, float]) -> dict[str, float]:
        """Score running text."""
        scored = self._score(scorer, "transcript")
        return {name: _f1(each.count_marks(biases)) for name, each in scored.items()}

    def tune(self, scorer: Scorer) -> dict[str, Any]:
        """F1 rewards a mark that is less than half likely, so the best biases are not zero."""
        biases, scores = {}, {}
        for mode in MODES:
            scored = self._score(scorer, mode)
            best = biases[mode] = _best_biases(scored.values())
            by_corpus = {name: _f1(each.count_marks(best)) for name, each in scored.items()}
            row = {"f1": fmean(by_corpus.values())} | by_corpus
            if all(each.readable for each in scored.values()):
                for label in FINER_MARKS:
                    best[label], row[label] = _best_finer_bias(scored.values(), best, label)
                row["capitals"] = _f1(*(each.count_capitals() for each in scored.values()))
            scores[f"validation --mode {mode}"] = {name: round(f1, 2) for name, f1 in row.items()}
        return {"mark_biases": biases, "scores": scores}

    def tune_fluency(self, scorer: Scorer) -> tuple[float, float]:
        """Return the threshold for fluent text, and its F1 where disfluencies are labelled."""
        fluent = [each for cutter in self._fluent for each in _examples(cutter, "transcript")]
        disfluent = [each for cutter in self._disfluent for each in cutter.runs(1, "auto")]
        return choose_threshold(scorer, fluent, disfluent)

    def tune_turn_end(self, scorer: Scorer) -> tuple[float, float]:
        """Return the bias of `turn_end` and its accuracy, or zeros if no corpus marks cut-offs."""
        whole = (cutter.live_sentences(whole=True)[:_MOST_TURNS] for cutter in self._all)
        cut_off = [each for cutter in self._all for each in cutter.live_sentences(whole=False)]
        return choose_bias(scorer, whole, cut_off) if cut_off else (0.0, 0.0)

    def _score(self, scorer: Scorer, mode: Mode) -> dict[str, "_Scored"]:
        return {
            name: _Scored(scorer, _examples(cutter, mode)) for name, cutter in self._cutters.items()
        }


class _Counts(NamedTuple):
    hits: int
    predicted: int
    expected: int


class _Scored:
    """A model's scores for one corpus. A unit counts only where the corpus settles its label."""

    def __init__(self, scorer: Scorer, examples: Sequence[Example]) -> None:
        outputs = score_whole(scorer, [example.window for example in examples])
        self.readable = CASES in outputs[0]
        self._coarse = [
            weigh_words(coarse_scores(heads[MARKS]), example.window.keys)
            for example, heads in zip(examples, outputs, strict=True)
        ]
        self._scores = {head: np.vstack([each[head] for each in outputs]) for head in outputs[0]}
        self._allowed = {
            head: np.concatenate([each.labels[head] for each in examples]) for head in outputs[0]
        }

    def count_marks(self, biases: Mapping[str, float]) -> _Counts:
        kinds, allowed = self._kinds(biases), coarse_flags(self._allowed[MARKS])
        expected = ~allowed[:, MarkKind.NONE]
        predicted = (kinds != MarkKind.NONE) & (expected | ~allowed[:, MarkKind.COMMA])
        return _count(predicted, expected, right=allowed[np.arange(len(kinds)), kinds])

    def count_finer(self, biases: Mapping[str, float], label: str) -> _Counts:
        scores, allowed = self._scores[MARKS], self._allowed[MARKS]
        finer, kind = MARK_LABELS.index(label), FINER_MARKS[label]
        expected = allowed[:, finer] & (allowed.sum(axis=1) == 1)
        chosen = (self._kinds(biases) == kind) & (
            scores[:, finer] + biases[label] > scores[:, kind]
        )
        # A corpus that never writes the mark could only show its faults.
        return _count(chosen & (expected | ~allowed[:, finer]) & expected.any(), expected, expected)

    def count_capitals(self) -> _Counts:
        cases, allowed = self._scores[CASES].argmax(axis=1), self._allowed[CASES]
        settled = allowed.sum(axis=1) == 1  # which a sentence's first capital is not
        right = allowed[np.arange(len(cases)), cases]
        return _count(settled & (cases != _LOWER), ~allowed[:, _LOWER], right)

    def _kinds(self, biases: Mapping[str, float]) -> NDArray[np.int64]:
        bias = bias_vector(biases)
        return np.concatenate([choose_kinds(scores, bias, final=True) for scores in self._coarse])


def _best_biases(corpora: Collection[_Scored]) -> dict[str, float]:
    candidates = (
        {"comma": comma, "period": end, "question": end}
        for comma, end in product(_BIAS_STEPS, repeat=2)
    )
    return max(candidates, key=lambda bias: sum(_f1(each.count_marks(bias)) for each in corpora))


def _best_finer_bias(
    corpora: Collection[_Scored], biases: Mapping[str, float], label: str
) -> tuple[float, float]:
    """Return the best bias with which the mark floods no corpus, and its F1.

    The corpora are pooled for the F1, since the mark is rare.
    """
    counts = {
        bias: [each.count_finer({**biases, label: bias}, label) for each in corpora]
        for bias in _FINER_BIAS_STEPS[label]
    }
    modest = [
        bias
        for bias, found in counts.items()
        if all(each.predicted <= each.expected for each in found)
    ]
    best = max(modest or [min(counts)], key=lambda bias: _f1(*counts[bias]))
    return best, _f1(*counts[best])


def _count(
    predicted: NDArray[np.bool_], expected: NDArray[np.bool_], right: NDArray[np.bool_]
) -> _Counts:
    return _Counts(int((predicted & right).sum()), int(predicted.sum()), int(expected.sum()))


def _f1(*counts: _Counts) -> float:
    hits, predicted, expected = map(sum, zip(*counts, strict=True))
    return 200 * hits / max(predicted + expected, 1)


def _sample(text: LabelledText) -> LabelledText:
    """Keep evenly spaced runs of sentences."""
    sentences = np.arange(len(text.lengths))
    step = len(text.units) // _MOST_UNITS + 1
    return text.take([sentences[sentences // _RUN_LENGTH % step == 0]])


def _examples(cutter: ExampleCutter, mode: Mode) -> list[Example]:
    if mode != "auto":
        return cutter.runs(1 if mode == "utterance" else _RUN_LENGTH, mode)
    singles = cutter.runs(1, mode)
    both = [*singles, *cutter.runs(_RUN_LENGTH // 2, mode)]
    return [example for example in both if len(example.window.keys) <= LONGEST_AUTO] or singles
