"""A request, parsed into the passages that the models will see."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from judou.requests import PunctuateRequest
from judou.scoring import MODE, Window
from judou.text.modes import LONGEST_AUTO, MODES, Mode
from judou.text.passages import Passage, split_passages
from judou.text.timeline import Pause, Timeline

LONG_PAUSE = 1.5  # seconds; it ends a number, though a telephone number may have shorter ones


@dataclass(slots=True)
class ParsedRequest:
    request: PunctuateRequest
    text: str
    passages: list[Passage]
    pauses: Sequence[Pause] = ()
    timeline: Timeline | None = None
    live: bool = False
    """It is the newest part of a stream, which decides for itself what is settled."""
    resumes: bool = False
    """The first passage began before `text` does."""

    def is_finished(self, passage: Passage) -> bool:
        return self.request.final or passage.end < len(self.text)

    def modes(self, passage: Passage) -> list[Mode]:
        """The mode to read it in now, then any other that it would get if it ended here."""
        if self.request.mode != "auto":
            return [self.request.mode]
        if len(passage.keys) > LONGEST_AUTO or (self.resumes and passage.start == 0):
            return ["transcript"]
        if self.is_finished(passage):
            return ["auto"]
        return ["transcript"] if self.live else ["transcript", "auto"]

    def pauses_in(self, passage: Passage) -> dict[int, float]:
        """The seconds of silence after a unit, by its index. There are none after the last."""
        first, stop = (bisect_left(self.pauses, (passage.starts[at] + 1,)) for at in (0, -1))
        return {
            bisect_left(passage.starts, offset) - 1: seconds
            for offset, seconds in self.pauses[first:stop]
        }

    def times(self, start: int, end: int) -> tuple[float | None, float | None]:
        return self.timeline.times(start, end) if self.timeline else (None, None)


def parse_request(request: PunctuateRequest) -> ParsedRequest:
    if request.text is not None:
        return ParsedRequest(request, request.text, split_passages(request.text))
    timeline = Timeline(request.words or [])
    pauses = timeline.pauses()
    passages = split_timed_passages(timeline.text, timeline.speaker_changes(), pauses)
    return ParsedRequest(request, timeline.text, passages, pauses, timeline)


def split_timed_passages(
    text: str, speaker_changes: Sequence[int], pauses: Iterable[Pause]
) -> list[Passage]:
    long_pauses = [offset for offset, seconds in pauses if seconds >= LONG_PAUSE]
    return split_passages(text, speaker_changes, long_pauses)


def punctuator_inputs(parsed: ParsedRequest) -> Iterator[Window]:
    """Marks already in the text are withheld, so punctuating a result again changes nothing."""
    for passage in parsed.passages:
        for mode in parsed.modes(passage):
            yield Window(passage.keys, {MODE: [MODES.index(mode)] * len(passage.keys)})
