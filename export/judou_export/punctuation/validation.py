"""Scoring a punctuator on held-out corpora, and choosing its biases there."""

from collections.abc import Mapping, Sequence
from itertools import product
from statistics import fmean
from typing import Any

import numpy as np

from judou.punctuation.choice import bias_vector, choose_kinds, coarse_scores
from judou.scoring import MARKS, Scorer, score_whole
from judou.text.marks import MarkKind
from judou.text.modes import LONGEST_AUTO, MODES, Mode
from judou_export.punctuation.examples import ExampleCutter
from judou_export.punctuation.labels import LabelledText
from judou_export.task import Example

_RUN_LENGTH = 8
_MOST_UNITS = 20_000  # of each corpus
_BIAS_STEPS = [step / 4 for step in (0, 1, -1, 2, -2, 3, 4, 5, 6)]  # ties go to the smallest


class Validation:
    """Each corpus counts equally, since corpora disagree about how many commas to write."""

    def __init__(self, texts: Mapping[str, LabelledText]) -> None:
        self._cutters = {
            name: ExampleCutter(_sample(text), readable=False) for name, text in texts.items()
        }

    def mean_f1(self, scorer: Scorer, modes: Sequence[Mode]) -> float:
        return fmean(each.f1({}) for mode in modes for each in self._score(scorer, mode).values())

    def tune(self, scorer: Scorer) -> dict[str, Any]:
        """F1 rewards a mark that is less than half likely, so the best biases are not zero."""
        candidates = [
            {"comma": comma, "period": end, "question": end}
            for comma, end in product(_BIAS_STEPS, repeat=2)
        ]
        biases, scores = {}, {}
        for mode in MODES:
            scored = self._score(scorer, mode)
            means = [fmean(each.f1(bias) for each in scored.values()) for bias in candidates]
            best = biases[mode] = candidates[means.index(max(means))]
            by_corpus = {name: round(each.f1(best), 2) for name, each in scored.items()}
            scores[f"validation --mode {mode}"] = {"f1": round(max(means), 2)} | by_corpus
        return {"mark_biases": biases, "scores": scores}

    def _score(self, scorer: Scorer, mode: Mode) -> dict[str, "_Scored"]:
        return {name: _Scored(scorer, _examples(own, mode)) for name, own in self._cutters.items()}


class _Scored:
    def __init__(self, scorer: Scorer, examples: Sequence[Example]) -> None:
        outputs = score_whole(scorer, [example.window for example in examples])
        self._scores = [coarse_scores(heads[MARKS]) for heads in outputs]
        self._allowed = np.concatenate([example.labels[MARKS] for example in examples])

    def f1(self, biases: Mapping[str, float]) -> float:
        """Units that may or may not have a mark are left out."""
        bias, allowed = bias_vector(biases), self._allowed
        kinds = np.concatenate([choose_kinds(scores, bias, final=True) for scores in self._scores])
        expected = ~allowed[:, MarkKind.NONE]
        predicted = (kinds != MarkKind.NONE) & (expected | ~allowed[:, MarkKind.COMMA])
        hits = predicted & allowed[np.arange(len(kinds)), kinds]
        return float(200 * hits.sum() / max(predicted.sum() + expected.sum(), 1))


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
