"""A request's options, with the timed text that they apply to."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from judou.punctuation.pauses import EMPTY_TALLY, Tally
from judou.requests import PunctuateRequest
from judou.text.marks import MarkKind
from judou.text.modes import LONGEST_AUTO, Mode
from judou.text.passages import Passage
from judou.text.terms import Terms
from judou.text.timed_text import TimedText, join_words


class LiveContext(NamedTuple):
    """What a stream has decided about the start of its text, which the model reads again."""

    heard: int = 0
    """Where the speech ends that will not be revised. A partial result may follow it."""
    committed: int = 0
    """Where the text that has been sent back ends."""
    dropped: frozenset[int] = frozenset()
    """Where each unit ends that fluent text left out of it."""
    decided: int = 0
    """The marks of the units that end by here are final. After a pause, one more may be open."""
    marks: tuple[tuple[int, int], ...] = ()
    """For each of those marks, where its unit ends and its `MarkKind`."""
    sentence_length: int = 0
    """How many units the open sentence has up to there."""
    resumes: bool = False
    """Whether the first passage began before the text does."""
    tally: Tally = EMPTY_TALLY
    """What the stream's timed words have shown so far about pauses and marks."""

    def marks_in(self, passage: Passage) -> list[int]:
        """Return the final marks of a passage. The model may since have changed its mind."""
        marks, ends = dict(self.marks), passage.ends
        decided = zip(ends[: bisect_right(ends, self.decided)], passage.gaps, strict=False)
        return [0 if gap.mark_at is None else marks.get(end, MarkKind.NONE) for end, gap in decided]

    def keep_drops(self, passage: Passage, proposed: set[int]) -> set[int]:
        """Return the units that were dropped from the committed text, and those proposed after."""
        count = bisect_right(passage.ends, self.committed)
        sent = {index for index in range(count) if passage.ends[index] in self.dropped}
        return sent | {index for index in proposed if index >= count}


@dataclass(slots=True)
class ParsedRequest:
    request: PunctuateRequest
    speech: TimedText
    terms: Sequence[Terms] = ()
    live: LiveContext | None = None
    """This is set if the text is the newest part of a stream."""

    @property
    def text(self) -> str:
        return self.speech.text

    @property
    def passages(self) -> list[Passage]:
        return self.speech.passages

    @property
    def heard(self) -> int:
        """Where the speech ends that will not be revised."""
        return self.live.heard if self.live else len(self.text)

    def is_finished(self, passage: Passage) -> bool:
        return self.request.final or passage.end < len(self.text)

    def modes(self, passage: Passage) -> list[Mode]:
        """Return the mode to read a passage in, then any other that it would get if it ended."""
        if self.request.mode != "auto":
            return [self.request.mode]
        resumed = self.live and self.live.resumes and passage.start == 0
        if len(passage.keys) > LONGEST_AUTO or resumed:
            return ["transcript"]
        if self.is_finished(passage):
            return ["auto"]
        return ["transcript"] if self.live else ["transcript", "auto"]

    def times(self, start: int, end: int) -> tuple[float | None, float | None]:
        said = self.speech.span(start, end)
        return (said.start_time, said.end_time) if said else (None, None)


def speech_of(request: PunctuateRequest) -> TimedText:
    return TimedText(request.text or "") if request.words is None else join_words(request.words)
