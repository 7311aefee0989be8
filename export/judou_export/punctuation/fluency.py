"""Chooses the probability above which fluent text drops a unit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from judou.punctuation.fluency import find_disfluencies
from judou.scoring import FLUENCY, FLUENCY_LABELS, Scorer, Scores, score_whole
from judou.text.passages import Passage, split_passages
from judou_export.task import Example

_KEEP = FLUENCY_LABELS.index("keep")
_THRESHOLDS = [step / 20 for step in range(6, 20)]
# Deleting a word that mattered is far worse than leaving a filler, so these two bound the choice.
_LEAST_PRECISION = 0.9
_MOST_DELETED_FROM_FLUENT_TEXT = 0.001


class _Line(NamedTuple):
    passage: Passage
    scores: Scores
    disfluent: Counter[str]

    def deleted(self, threshold: float) -> Counter[str]:
        """Return a bag of units, since either copy of a repeat may go."""
        dropped = find_disfluencies(self.passage, self.scores, threshold)
        return Counter(self.passage.keys[index] for index in dropped)


def choose_threshold(
    scorer: Scorer, fluent: Sequence[Example], disfluent: Sequence[Example]
) -> tuple[float, float]:
    """Return the lowest threshold that is safe, and its F1 on the disfluent examples."""
    tidy, verbatim = [*_read(scorer, fluent)], [*_read(scorer, disfluent)]
    allowance = _MOST_DELETED_FROM_FLUENT_TEXT * sum(len(line.scores) for line in tidy)
    for threshold in _THRESHOLDS:
        deleted = [line.deleted(threshold) for line in verbatim]
        right = [dropped & line.disfluent for dropped, line in zip(deleted, verbatim, strict=True)]
        hits, predicted = sum(map(Counter.total, right)), sum(map(Counter.total, deleted))
        lost = sum(line.deleted(threshold).total() for line in tidy)
        if hits >= _LEAST_PRECISION * predicted and lost <= allowance:
            break
    expected = sum(line.disfluent.total() for line in verbatim)
    return threshold, 200 * hits / max(predicted + expected, 1)


def _read(scorer: Scorer, examples: Sequence[Example]) -> Iterator[_Line]:
    outputs = score_whole(scorer, [example.window for example in examples])
    for (window, labels), heads in zip(examples, outputs, strict=True):
        disfluent = Counter(compress(window.keys, ~np.asarray(labels[FLUENCY])[:, _KEEP]))
        for passage in split_passages(" ".join(window.keys)):
            if len(passage.keys) == len(window.keys):  # Folding can turn a symbol into several.
                yield _Line(passage, heads[FLUENCY], disfluent)
