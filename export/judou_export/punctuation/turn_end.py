"""Chooses the bias of the chance that a turn has ended."""

from collections.abc import Iterable, Sequence
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from judou.scoring import TURN_END, Scorer, score_whole
from judou_export.task import Example

_BIASES = [step / 4 for step in sorted(range(-8, 9), key=abs)]  # Ties go to the smallest.


def choose_bias(
    scorer: Scorer, whole: Iterable[Sequence[Example]], cut_off: Sequence[Example]
) -> tuple[float, float]:
    """Return the bias that misjudges whole turns as seldom as cut-offs, and its accuracy.

    Cutting a turn often leaves another whole one, so training alone makes a model too doubtful.
    """
    by_corpus = [_log_odds(scorer, examples) for examples in whole if examples]
    unfinished = _log_odds(scorer, cut_off)

    def accuracy(bias: float) -> float:
        ended = fmean((log_odds + bias > 0).mean() for log_odds in by_corpus)
        return 100 * min(ended, float((unfinished + bias < 0).mean()))

    best = max(_BIASES, key=accuracy)
    return best, accuracy(best)


def _log_odds(scorer: Scorer, examples: Sequence[Example]) -> NDArray[np.float32]:
    outputs = score_whole(scorer, [example.window for example in examples])
    unfinished, finished = np.array([heads[TURN_END][-1] for heads in outputs]).T
    log_odds: NDArray[np.float32] = finished - unfinished
    return log_odds
