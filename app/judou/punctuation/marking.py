"""Deciding which gaps of a passage get a mark."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from judou.punctuation.choice import choose_kinds, count_settled, weigh_pauses
from judou.punctuation.parsing import ParsedRequest
from judou.scoring import Scores
from judou.text.marks import MarkKind
from judou.text.modes import Mode
from judou.text.passages import Passage


@dataclass(slots=True)
class MarkedPassage:
    passage: Passage
    inserted: list[int]
    """The `MarkKind` to insert after each unit."""
    scores: Scores
    settled: int
    """The offset before which more speech is unlikely to change a mark."""

    def kinds(self) -> list[int]:
        """What follows each unit, whether inserted or written already."""
        gaps = self.passage.gaps
        return [kind or gap.written for kind, gap in zip(self.inserted, gaps, strict=True)]

    def withdraw(self, first: int, last: int) -> None:
        """Insert nothing between two units."""
        self.inserted[first:last] = [MarkKind.NONE] * (last - first)


def mark_passages(
    parsed: ParsedRequest, scores: Sequence[Scores], biases: Mapping[Mode, Scores], window_size: int
) -> list[MarkedPassage]:
    remaining = iter(scores)
    marked = []
    for passage in parsed.passages:
        views = [(next(remaining), biases[mode]) for mode in parsed.modes(passage)]
        marked.append(_mark(parsed, passage, views, window_size))
    return marked


def _mark(
    parsed: ParsedRequest, passage: Passage, views: list[tuple[Scores, Scores]], window_size: int
) -> MarkedPassage:
    """`views` are the scores and the bias for each of the passage's modes."""
    if parsed.timeline:
        pauses = parsed.timeline.pauses(passage.units)
        views = [(weigh_pauses(scores, pauses), bias) for scores, bias in views]
    scores, bias = views[0]
    finished = parsed.is_finished(passage)
    inserted = [
        MarkKind.NONE if gap.mark_at is None else kind
        for kind, gap in zip(choose_kinds(scores, bias, final=finished), passage.gaps, strict=True)
    ]
    if finished:
        return MarkedPassage(passage, inserted, scores, len(parsed.text))
    rivals = [np.add(*view) for view in views[1:]]
    settled = count_settled(scores, bias, *rivals, window_size=window_size)
    return MarkedPassage(passage, inserted, scores, passage.units[settled].start)
