"""Deciding which gaps of a passage get a mark."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from judou.punctuation.choice import choose_kinds, count_settled, weigh_pauses
from judou.punctuation.reading import Reading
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
    reading: Reading, scores: Sequence[Scores], biases: Mapping[Mode, Scores]
) -> list[MarkedPassage]:
    return [
        _mark(reading, passage, each, biases[reading.mode(passage)])
        for passage, each in zip(reading.passages, scores, strict=True)
    ]


def _mark(reading: Reading, passage: Passage, scores: Scores, bias: Scores) -> MarkedPassage:
    if reading.timeline:
        scores = weigh_pauses(scores, reading.timeline.pauses(passage.units))
    finished = reading.is_finished(passage)
    inserted = [
        MarkKind.NONE if gap.mark_at is None else kind
        for kind, gap in zip(choose_kinds(scores, bias, final=finished), passage.gaps, strict=True)
    ]
    settled = len(reading.text) if finished else passage.units[count_settled(scores, bias)].start
    return MarkedPassage(passage, inserted, scores, settled)
