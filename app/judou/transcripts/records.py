"""A file as the speech in it, and the way to write each result back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from pydantic import ValidationError

from judou.errors import JudouError, describe
from judou.results import Punctuated


class TranscriptError(JudouError):
    """A file, or one record of it, cannot be read or written as asked."""


@dataclass(frozen=True, slots=True)
class Record:
    """Speech that is punctuated as one request."""

    place: str
    """How a message names it, such as `line 3`."""
    request: Mapping[str, Any]
    write_back: Callable[[Punctuated], str]
    """Give the record in its own format, with a result's marks in it."""
    labels: Mapping[str, Any] = field(default_factory=dict)
    """Ids and unknown fields, which JSON output keeps."""
    original: str = ""


@dataclass(frozen=True, slots=True)
class Fault:
    """A record that could not be read or answered."""

    place: str
    message: str
    original: str = ""

    @classmethod
    def of(cls, error: Exception, place: str, original: str = "") -> "Fault":
        message = describe(error) if isinstance(error, ValidationError) else str(error)
        return cls(place, message, original)


@dataclass(frozen=True, slots=True)
class Comment:
    original: str


Part: TypeAlias = Record | Fault | Comment


@dataclass(frozen=True, slots=True)
class Transcript:
    parts: Iterable[Part]
    ending: Callable[[], str] = str
    """What is written after the last part. A JSON document is written whole, here."""
    has_turns: bool = False
    """Whether it holds dialogue turns, whose `pred` fields are to be filled."""
