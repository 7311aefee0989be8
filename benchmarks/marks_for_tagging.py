"""What the punctuator contributes to understanding: `python -m benchmarks.marks_for_tagging`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import typer

from judou.pipeline import Engine
from judou.requests import UnderstandRequest
from judou.runtime.models import load_models
from judou.runtime.store import DEFAULT_PUNCTUATOR
from judou.scoring import MARKS, HeadScores, Window
from judou_export.commands import options
from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore
from judou_export.corpora.turns import Turn
from judou_export.understanding.evaluation import evaluate_understanding, run_together


class NoMarks:
    window_size = 128

    def score(self, windows: Sequence[Window]) -> list[HeadScores]:
        no_mark = np.array([0, -20, -20, -20], np.float32)
        return [{MARKS: np.tile(no_mark, (len(window.keys), 1))} for window in windows]


def score(pipeline: Engine, turns: Sequence[Turn]) -> dict[str, float]:
    return evaluate_understanding(
        turns, lambda texts: pipeline.understand([UnderstandRequest(text=text) for text in texts])
    ).headline


def main(corpora: options.Corpora = None) -> None:
    turns = Sources(CorpusStore(corpora), for_training=False).dataset("navigation").turns
    models = load_models(None, {}, "cpu")
    unmarked = models | {DEFAULT_PUNCTUATOR: replace(models[DEFAULT_PUNCTUATOR], scorer=NoMarks())}
    engines = {"with": Engine(models), "without": Engine(unmarked)}
    print("| Turns joined | Punctuation | Accuracy | F1 |\n|---|---|---|---|")
    for join, name in product((1, 2), engines):
        scores = score(engines[name], run_together(turns, join))
        print(f"| {join} | {name} | {scores['accuracy']:.1f} | {scores['f1']:.1f} |")


if __name__ == "__main__":
    typer.run(main)
