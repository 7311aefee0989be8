"""A request, parsed into the passages that the models will see."""

from dataclasses import dataclass

from judou.requests import PunctuateRequest
from judou.scoring import MODE, Window
from judou.text.modes import LONGEST_AUTO, MODES, Mode
from judou.text.passages import Passage, split_passages
from judou.text.timeline import Timeline


@dataclass(slots=True)
class ParsedRequest:
    request: PunctuateRequest
    text: str
    passages: list[Passage]
    timeline: Timeline | None = None

    def is_finished(self, passage: Passage) -> bool:
        return self.request.final or passage.end < len(self.text)

    def modes(self, passage: Passage) -> list[Mode]:
        """The mode to read it in now, then any other that it would get if it ended here."""
        if self.request.mode != "auto":
            return [self.request.mode]
        if len(passage.units) > LONGEST_AUTO:
            return ["transcript"]
        return ["auto"] if self.is_finished(passage) else ["transcript", "auto"]

    def times(self, start: int, end: int) -> tuple[float | None, float | None]:
        return self.timeline.times(start, end) if self.timeline else (None, None)


def parse_request(request: PunctuateRequest) -> ParsedRequest:
    if request.text is not None:
        return ParsedRequest(request, request.text, split_passages(request.text))
    timeline = Timeline(request.words or [])
    passages = split_passages(timeline.text, timeline.speaker_changes())
    return ParsedRequest(request, timeline.text, passages, timeline)


def punctuator_inputs(parsed: ParsedRequest) -> list[Window]:
    """Marks already in the text are withheld, so punctuating a result again changes nothing."""
    return [
        Window(passage.keys, {MODE: [MODES.index(mode)] * len(passage.units)})
        for passage in parsed.passages
        for mode in parsed.modes(passage)
    ]
