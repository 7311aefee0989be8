"""What every reader makes of a file, and every writer is given."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, TypeAlias

from pydantic import ValidationError

from judou.errors import JudouError, describe
from judou.results import Edit, Punctuated, Sentence, Understood
from judou.transcripts.edits import split_capitals
from judou.transcripts.segments import Segment, Speaker
from judou.transcripts.timing import Timing


class TranscriptError(JudouError):
    """A file, or one record of it, cannot be read or written as asked."""


@dataclass(frozen=True)
class Transcript:
    """Speech that is punctuated as one request: a line, a recogniser's result or all the cues."""

    place: str
    """How a message names it, such as `line 3`."""
    text: str
    write_back: Callable[["Answer"], str]
    """Give the transcript in the format that it was read from, with an answer's marks in it."""
    segments: Sequence[Segment] = ()
    """When the text was spoken, if the file says."""
    labels: Mapping[str, Any] = field(default_factory=dict)
    """Ids and unknown fields, which JSON output keeps."""
    original: str = ""
    own_request: Mapping[str, Any] | None = None
    """Set if the record is a request already, and is to be answered as it would be over HTTP."""

    @cached_property
    def timing(self) -> Timing:
        return Timing(self.text, self.segments)

    @cached_property
    def request(self) -> Mapping[str, Any]:
        if self.own_request:
            return self.own_request
        return {"words": self.timing.request_words()} if self.segments else {"text": self.text}


class Answer:
    """A transcript and its result, whose offsets index the request and not the transcript."""

    def __init__(self, transcript: Transcript, result: Punctuated, *, tidied: bool) -> None:
        self.transcript = transcript
        self.result = result
        self.tidied = tidied
        self._offsets: Sequence[int] = range(len(transcript.text))
        if transcript.segments and not transcript.own_request:
            self._offsets = transcript.timing.text_offsets(result.source_text or "")
        if transcript.segments and "words" not in (transcript.own_request or ()):
            self._refine_times()

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Find a range of the request in the transcript's text."""
        after = self._offsets[end - 1] + 1
        return self._offsets[start] if start < end else after, after

    @cached_property
    def marks(self) -> list[Edit]:
        return [Edit(*self.locate(m.offset, m.offset), m.mark) for m in self.result.marks]

    @cached_property
    def replacements(self) -> list[Edit]:
        edits = (Edit(*self.locate(e.start, e.end), e.text) for e in self.result.edits or ())
        return list(split_capitals(edits, self.transcript.text))

    @cached_property
    def edits(self) -> list[Edit]:
        """Everything to change in the transcript's text."""
        return [*self.replacements, *self.marks]

    def speaker(self, sentence: Sentence) -> Speaker:
        if not self.transcript.segments:
            return None
        units = self.transcript.timing.units_in(*self.locate(sentence.start, sentence.end))
        return units[0].speaker

    def _refine_times(self) -> None:
        """The pipeline can only give the times of the whole word or segment around a sentence."""
        triples = self.result.semantics if isinstance(self.result, Understood) else []
        for found in (self.result.sentences, triples):
            for each in found:
                place = self.locate(each.start, each.end)
                each.start_time, each.end_time = self.transcript.timing.times(*place)


@dataclass(frozen=True, slots=True)
class BadRecord:
    """A part of a file that could not be read or answered."""

    place: str
    message: str
    original: str = ""

    @classmethod
    def from_error(cls, error: Exception, place: str, original: str = "") -> Self:
        message = describe(error) if isinstance(error, ValidationError) else str(error)
        return cls(place, message, original)


@dataclass(frozen=True, slots=True)
class Verbatim:
    """A part of a file that is only copied, such as a comment."""

    original: str


Record: TypeAlias = Transcript | BadRecord | Verbatim
AnsweredRecord: TypeAlias = Answer | BadRecord | Verbatim


@dataclass(frozen=True, slots=True)
class TranscriptFile:
    records: Iterable[Record]
    ending: Callable[[], str] = str
    """What is written after the last record. A JSON document is written whole, here."""
    has_turns: bool = False
    """Whether it holds dialogue turns, whose `pred` fields are to be filled."""
