"""Keeps a punctuator that is being adapted from forgetting other kinds of speech."""

from collections.abc import Sequence
from random import Random

import numpy as np

from judou.scoring import Scorer
from judou_export.task import Example


def relabel(examples: Sequence[Example], original: Scorer, random: Random) -> list[Example]:
    """Give each example labels that are drawn from the original model's probabilities.

    Those pull the model back to what it was. The text's own marks would teach it another style.
    """
    generator = np.random.default_rng(random.getrandbits(64))
    windows = [example.window for example in examples]
    return [
        Example(
            window,
            {
                head: np.eye(rows.shape[1], dtype=bool)[
                    (rows + generator.gumbel(size=rows.shape)).argmax(axis=1)
                ]
                for head, rows in scores.items()
            },
        )
        for window, scores in zip(windows, original.score(windows), strict=True)
    ]
