"""What every reader makes of a file, and every writer is given."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, TypeAlias

from pydantic import ValidationError

from judou.errors import JudouError, describe
from judou.results import Edit, Punctuated, Sentence, Triple, Understood
from judou.transcripts.changes import Change, deletion, split_capitals
from judou.transcripts.options import TranscriptOptions
from judou.transcripts.segments import Segment
from judou.transcripts.timing import TimedUnit, Timing


class TranscriptError(JudouError):
    """A file, or one record of it, cannot be read or written as asked."""


@dataclass(frozen=True)
class Transcript:
    """Speech that is punctuated as one request: a line, a recogniser's result or all the cues."""

    place: str
    """How a message names it, such as `line 3`."""
    text: str
    write_back: Callable[["Answer"], str]
    """Gives the transcript in the format that it was read from, with an answer's marks in it."""
    segments: Sequence[Segment] = ()
    """When the text was spoken, if the file says."""
    labels: Mapping[str, Any] = field(default_factory=dict)
    """Ids and unknown fields, which JSON output keeps."""
    original: str = ""
    """The record as it came, which is written out again if it cannot be answered."""
    own_request: dict[str, Any] | None = None
    """The request for a record of one utterance, which is sent as text even if it is timed."""
    is_partial: bool = False
    """Whether it is a recogniser's guess so far, which the next record may replace."""
    track: int = 0
    """Which of a bilingual file's texts it is."""

    @cached_property
    def timing(self) -> Timing:
        return Timing(self.text, self.segments)

    @property
    def is_recording(self) -> bool:
        """Whether it is running speech with times, rather than a line or an utterance."""
        return bool(self.segments) and not self.own_request

    @cached_property
    def request(self) -> dict[str, Any]:
        if self.is_recording:
            return {"words": self.timing.request_words()}
        return self.own_request or {"text": self.text}


class Answer:
    """A transcript and its result, whose offsets index the request and not the transcript."""

    def __init__(self, transcript: Transcript, result: Punctuated, options: TranscriptOptions):
        self.transcript = transcript
        self.result = result
        self.options = options
        self._offsets: Sequence[int] = range(len(transcript.text))
        if transcript.is_recording:
            self._offsets = transcript.timing.text_offsets(result.source_text or "")
        if transcript.segments:
            self._refine_times()

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Find a range of the request in the transcript's text."""
        after = self._offsets[end - 1] + 1
        return self._offsets[start] if start < end else after, after

    @cached_property
    def marks(self) -> list[Change]:
        return [Change(*self.locate(m.offset, m.offset), m.mark) for m in self.result.marks]

    @cached_property
    def replacements(self) -> list[Change]:
        changes = filter(None, map(self._locate_edit, self.result.edits or ()))
        return list(split_capitals(changes, self.transcript.text))

    @cached_property
    def changes(self) -> list[Change]:
        """Everything to change in the transcript's text."""
        return [*self.replacements, *self.marks]

    def kept_units(self, left: int, right: int) -> list[TimedUnit]:
        """Return the units in a range of the transcript, without those that fluent text drops."""
        units = self.transcript.timing.units_in(left, right)
        return [unit for unit in units if unit.letter not in self._deleted]

    def units_of(self, span: Sentence | Triple) -> list[TimedUnit]:
        place = self.locate(span.start, span.end)
        return self.kept_units(*place) or self.transcript.timing.units_in(*place)

    def sentences_in_time_order(self) -> list[Sentence]:
        """The request has one channel after another, which is no order to read them in."""
        sentences = self.result.sentences
        has_speakers = len({each.speaker for each in sentences}) > 1
        return (
            sorted(sentences, key=lambda each: each.start_time or 0) if has_speakers else sentences
        )

    @cached_property
    def _deleted(self) -> set[int]:
        return {at for start, end, new in self.replacements if not new for at in range(start, end)}

    def _locate_edit(self, edit: Edit) -> Change | None:
        """The request for a recording is spaced anew, so only what lies between spaces is found."""
        if edit.text or not self.transcript.is_recording:
            return Change(*self.locate(edit.start, edit.end), edit.text)
        old = (self.result.source_text or "")[edit.start : edit.end]
        start, end = edit.end - len(old.lstrip()), edit.start + len(old.rstrip())
        return deletion(self.transcript.text, *self.locate(start, end)) if start < end else None

    def _refine_times(self) -> None:
        """The pipeline knows only the times of whole segments, and numbers in place of speakers."""
        triples = self.result.semantics if isinstance(self.result, Understood) else []
        spans: list[Sentence | Triple] = [*self.result.sentences, *triples]
        for span in spans:
            units = self.units_of(span)
            span.start_time, span.end_time = units[0].start, units[-1].end
            if isinstance(span, Sentence):
                span.speaker = units[0].speaker


@dataclass(frozen=True, slots=True)
class BadRecord:
    """A part of a file that could not be read or answered."""

    place: str
    message: str
    original: str

    @classmethod
    def from_error(cls, error: Exception, place: str, original: str) -> Self:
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
    whole: Callable[[], str] | None = None
    """Gives the whole file once its records are written back, if it is not just those in a row."""
    has_turns: bool = False
    """Whether it holds dialogue turns, whose `pred` fields are to be filled."""
