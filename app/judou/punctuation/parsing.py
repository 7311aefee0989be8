"""A request, parsed into the passages that the models will see."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from judou.punctuation.pauses import EMPTY_TALLY, Tally
from judou.requests import PunctuateRequest
from judou.text.marks import MarkKind
from judou.text.modes import LONGEST_AUTO, Mode
from judou.text.passages import Passage, split_passages
from judou.text.terms import Terms
from judou.text.timeline import Pause, Timeline

LONG_PAUSE = 1.5  # So many seconds end a number; a telephone number may have shorter pauses.


class LiveContext(NamedTuple):
    """What a stream has decided about the start of its text, which the model reads again."""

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
        return [marks.get(end, MarkKind.NONE) for end in ends[: bisect_right(ends, self.decided)]]

    def keep_drops(self, passage: Passage, proposed: set[int]) -> set[int]:
        """Return the units that were dropped from the committed text, and those proposed after."""
        count = bisect_right(passage.ends, self.committed)
        sent = {index for index in range(count) if passage.ends[index] in self.dropped}
        return sent | {index for index in proposed if index >= count}


@dataclass(slots=True)
class ParsedRequest:
    request: PunctuateRequest
    text: str
    passages: list[Passage]
    terms: Sequence[Terms] = ()
    pauses: Sequence[Pause] = ()
    timeline: Timeline | None = None
    live: LiveContext | None = None
    """This is set if the text is the newest part of a stream."""

    def is_finished(self, passage: Passage) -> bool:
        return self.request.final or passage.end < len(self.text)

    @property
    def has_paused(self) -> bool:
        """Whether a stream has reported silence after all of the text."""
        return bool(self.pauses) and self.pauses[-1].offset == len(self.text)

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

    def pauses_in(self, passage: Passage) -> dict[int, Pause]:
        """Return the pauses after the passage's units, by their indices."""
        ends_in_pause = self.has_paused and passage.end == len(self.text)
        last = passage.end if ends_in_pause else passage.starts[-1]
        first, stop = (bisect_left(self.pauses, (at + 1,)) for at in (passage.starts[0], last))
        return {
            bisect_left(passage.starts, pause.offset) - 1: pause
            for pause in self.pauses[first:stop]
        }

    def times(self, start: int, end: int) -> tuple[float | None, float | None]:
        return self.timeline.times(start, end) if self.timeline else (None, None)


def parse_request(request: PunctuateRequest, terms: Sequence[Terms] = ()) -> ParsedRequest:
    if request.text is not None:
        return ParsedRequest(request, request.text, split_passages(request.text), terms)
    timeline = Timeline(request.words or [])
    pauses = timeline.pauses()
    passages = split_timed_passages(timeline.text, timeline.speaker_changes(), pauses)
    return ParsedRequest(request, timeline.text, passages, terms, pauses, timeline)


def split_timed_passages(
    text: str, speaker_changes: Sequence[int], pauses: Iterable[Pause]
) -> list[Passage]:
    long_pauses = [pause.offset for pause in pauses if pause.seconds >= LONG_PAUSE]
    return split_passages(text, speaker_changes, long_pauses)
