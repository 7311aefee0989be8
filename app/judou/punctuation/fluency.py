"""Fluent text: which hesitations, stutters and abandoned starts to drop.

The `fluency` head proposes them. Deleting a word that mattered is far worse than leaving a filler,
so numbers and parts of words stay.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from math import log

import numpy as np
import regex

from judou.scoring import FLUENCY_LABELS, Scores
from judou.text.english_numbers import SCALES, WORD_VALUES
from judou.text.numbers import NUMERAL
from judou.text.passages import Passage
from judou.text.words import find_word_interiors

_DROP = FLUENCY_LABELS.index("drop")
# A lone 一 is an article or part of a word, as in 一个 and 一些.
_NUMBER = regex.compile(rf"0|(?!一){NUMERAL}|(?<=0|{NUMERAL}|第)一|一(?=0|{NUMERAL})")


def find_disfluencies(passage: Passage, scores: Scores, threshold: float) -> set[int]:
    """Return the indices of the units to drop."""
    proposed = np.flatnonzero(scores[:, _DROP] > log(threshold)).tolist()
    if not proposed:
        return set()
    interiors = find_word_interiors(passage.keys)
    return {
        index
        for run in consecutive(proposed)
        if not _has_number(passage, run) and not {run.start - 1, run[-1]} & interiors
        for index in run
    }


def consecutive(indices: Iterable[int]) -> Iterator[range]:
    """Group sorted indices into runs."""
    for _, group in groupby(enumerate(indices), key=lambda pair: pair[1] - pair[0]):
        run = [index for _, index in group]
        yield range(run[0], run[-1] + 1)


def _has_number(passage: Passage, run: range) -> bool:
    """A digit that is said twice sounds just like a stutter, as in 三三二."""
    is_chinese = any(_NUMBER.match(passage.outline, index) for index in run)
    keys = passage.keys[run.start : run.stop]
    return is_chinese or any(key in WORD_VALUES or key in SCALES for key in keys)
