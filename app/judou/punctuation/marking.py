"""Which gaps of a passage get a mark."""

from collections.abc import Collection
from dataclasses import dataclass

from judou.scoring import Scores
from judou.text.marks import MarkKind
from judou.text.passages import Passage


@dataclass(slots=True)
class MarkedPassage:
    passage: Passage
    inserted: list[int]
    """The `MarkKind` to insert after each unit."""
    scores: Scores
    settled: int
    """The offset before which more speech is unlikely to change a mark."""
    finer: Collection[int] = ()
    """The units whose comma is to be written as 、, or whose full stop as ！."""
    cases: Scores | None = None
    """By `CASE_LABELS`, if capitals are to be restored."""

    def kinds(self) -> list[int]:
        """What follows each unit, whether inserted or written already."""
        gaps = self.passage.gaps
        return [kind or gap.written for kind, gap in zip(self.inserted, gaps, strict=True)]

    def withdraw(self, first: int, last: int) -> None:
        """Insert nothing between two units."""
        self.inserted[first:last] = [MarkKind.NONE] * (last - first)
