"""Score `turn_end` on real lines of dialogue, whole and cut between two words."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np

from judou import Pipeline
from judou.text.units import find_units
from judou.text.words import find_word_interiors
from judou_export.commands.options import Corpora
from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore
from judou_export.punctuation.evaluation import strip_marks

LINES = 1000
BINS = 10


def main(
    corpora: Corpora = None, model_store: Path | None = None, punctuator: str = "punctuation"
) -> None:
    sources, random = Sources(CorpusStore(corpora), for_training=False), Random(0)
    pipeline = Pipeline(model_store=model_store, punctuator=punctuator)

    def chances(lines: Sequence[str]) -> np.ndarray:
        return np.array([result.turn_end for result in pipeline.punctuate(lines, final=False)])

    for name, lines in {
        "hkcancor": "\n".join(sources.documents("hkcancor")).splitlines(),
        "nlpcc": [turn.text for turn in sources.dataset("nlpcc").turns],
    }.items():
        spoken = [strip_marks(line) for line in random.sample(lines, LINES)]
        report(name, chances(spoken), chances([*cut_short(spoken, random)]))
    # Many a cut leaves a whole turn, but these lines were written as whole or plainly unfinished.
    written = "\n".join(sources.documents("written-turn-end-test")).splitlines()
    whole = chances([strip_marks(line) for line in written if not line.endswith("…")])
    cut = chances([strip_marks(line[:-1]) for line in written if line.endswith("…")])
    report("written", whole, cut)


def report(name: str, whole: np.ndarray, cut: np.ndarray) -> None:
    scores = {
        "whole_over_half": (whole > 0.5).mean(),
        "cut_under_half": (cut < 0.5).mean(),
        "calibration_error": calibration_error(whole, cut),
    }
    print(name, json.dumps({key: round(100 * value, 1) for key, value in scores.items()}))


def cut_short(lines: Sequence[str], random: Random) -> Iterator[str]:
    for line in lines:
        units = find_units(line)
        inside = find_word_interiors([unit.key for unit in units])
        if ends := [unit.end for at, unit in enumerate(units[:-1]) if at not in inside]:
            yield line[: random.choice(ends)]


def calibration_error(whole: np.ndarray, cut: np.ndarray) -> float:
    """Return the expected calibration error, where whole and cut lines are equally common."""
    gaps = np.zeros(BINS + 1)
    for chances, truth in ((whole, 1), (cut, 0)):
        np.add.at(gaps, (chances * BINS).astype(int), (chances - truth) / len(chances) / 2)
    return float(np.abs(gaps).sum())
