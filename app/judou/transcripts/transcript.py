"""What every reader makes of a file, and every writer is given."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, TypeAlias

from pydantic import ValidationError

from judou.errors import JudouError, describe
from judou.results import Punctuated, Sentence
from judou.text.edits import Edit, deleted_offsets
from judou.text.timed_text import TimedSpan, TimedText
from judou.transcripts.changes import split_capitals
from judou.transcripts.options import TranscriptOptions
from judou.transcripts.segments import Segment
from judou.transcripts.timing import time_text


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
    original: Callable[[], str] = str
    """Gives the record as it came, which is written out again if it cannot be answered."""
    is_utterance: bool = False
    """Whether it is a record of one utterance, which is no recording even if it is timed."""
    is_final: bool = True
    """Whether its speech has ended, and so gets a last mark."""
    is_partial: bool = False
    """Whether it is a recogniser's guess so far, which the next record may replace."""
    track: int = 0
    """Which of a bilingual file's texts it is."""

    @cached_property
    def speech(self) -> TimedText:
        return time_text(self.text, self.segments, is_recording=not self.is_utterance)


@dataclass(frozen=True)
class Answer:
    """A transcript and its result, whose offsets index the transcript's text."""

    transcript: Transcript
    result: Punctuated
    options: TranscriptOptions

    @cached_property
    def marks(self) -> list[Edit]:
        return [Edit(mark.offset, mark.offset, mark.mark) for mark in self.result.marks]

    @cached_property
    def replacements(self) -> list[Edit]:
        return list(split_capitals(self.result.edits or (), self.transcript.text))

    @cached_property
    def changes(self) -> list[Edit]:
        """Everything to change in the transcript's text."""
        return [*self.replacements, *self.marks]

    def kept_units(self, start: int, end: int) -> list[TimedSpan]:
        """Return the timed units of a span, without those that fluent text drops."""
        return self.transcript.speech.units_in(start, end, self._deleted)

    def sentences_in_time_order(self) -> list[Sentence]:
        """The text has one channel after another, which is no order to read them in."""
        sentences = self.result.sentences
        has_speakers = len({each.speaker for each in sentences}) > 1
        return (
            sorted(sentences, key=lambda each: each.start_time or 0) if has_speakers else sentences
        )

    @cached_property
    def _deleted(self) -> set[int]:
        return deleted_offsets(self.replacements)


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
    whole: Callable[[], Iterable[str]] | None = None
    """Gives the whole file once its records are written back, if it is not just those in a row."""
    has_turns: bool = False
    """Whether it holds dialogue turns, whose `pred` fields are to be filled."""
