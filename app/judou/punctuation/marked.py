"""What has been decided about a passage. Each step of the pipeline adds to it."""

from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass, field

from judou.punctuation.pauses import Timing
from judou.scoring import Scores
from judou.text.edits import Edit
from judou.text.gaps import Gap
from judou.text.marks import MarkKind
from judou.text.passages import Passage
from judou.text.terms import TermMatch


@dataclass(slots=True)
class SentenceSpan:
    start: int
    end: int
    units: range
    kept: Sequence[int]
    """The units that fluent text keeps."""
    is_english: bool


@dataclass(slots=True)
class MarkedPassage:
    passage: Passage
    inserted: list[int]
    """The `MarkKind` to insert after each unit."""
    scores: Scores
    settled: int
    """The offset before which more speech is unlikely to change a mark."""
    terms: Sequence[TermMatch] = ()
    timing: Timing | None = None
    turn_end: float | None = None
    """The chance that its last word ends a turn, while the speech may go on."""
    weighed: Scores | None = None
    """The scores given all that a reader knows, by which the marks were chosen."""
    finer: Collection[int] = ()
    """The units whose comma is to be written as 、, or whose full stop as ！."""
    cases: Scores | None = None
    """The scores of `CASE_LABELS`, if capitals are to be restored."""
    dropped: set[int] = field(default_factory=set)
    """The units that fluent text leaves out."""
    hallucinated: Set[int] = frozenset()
    """Those of them that are a recogniser's loops and credits."""
    fluency: Scores | None = None
    """The scores of `FLUENCY_LABELS`, if the text is to be fluent."""
    lifted: Mapping[int, Gap] = field(default_factory=dict)
    """The gaps whose written marks are being redone, as they were."""
    sentences: Sequence[SentenceSpan] = ()
    edits: Sequence[Edit] = ()
    """These are in order, and none overlaps another."""

    def kinds(self) -> list[int]:
        """Return the `MarkKind` that follows each unit, whether inserted or written already."""
        gaps = self.passage.gaps
        return [kind or gap.written for kind, gap in zip(self.inserted, gaps, strict=True)]

    def last_kind(self) -> int:
        """Return the `MarkKind` that follows the last unit which is not dropped."""
        for index in reversed(range(len(self.inserted))):
            kind = self.inserted[index] or self.passage.gaps[index].written
            if kind or index not in self.dropped:
                return kind
        return MarkKind.NONE

    def units_in_terms(self) -> set[int]:
        return {index for term in self.terms for index in term.units}

    def keep_whole(self, first: int, last: int) -> None:
        """Insert no mark between two units, and drop none of the units from one to the other."""
        self.inserted[first:last] = [MarkKind.NONE] * (last - first)
        self.dropped.difference_update(range(first, last + 1))
