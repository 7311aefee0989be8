"""What a caller gets back. Offsets count code points in the submitted text, end exclusive."""

from dataclasses import dataclass, field
from typing import Annotated, TypeVar

from pydantic import Field

from judou.text.edits import Edit
from judou.values.typed import TypedValue

_T = TypeVar("_T")
_IfGiven = Annotated[_T | None, Field(exclude_if=lambda value: value is None)]


@dataclass(slots=True)
class Mark:
    offset: int
    mark: str
    confidence: float


@dataclass(slots=True)
class Sentence:
    text: str
    start: int
    end: int
    start_time: _IfGiven[float] = None
    end_time: _IfGiven[float] = None
    speaker: _IfGiven[str | int] = None


@dataclass(slots=True)
class LiveSentence:
    """A finished sentence of a stream. It has times and a speaker if its words have them."""

    text: str
    start_time: _IfGiven[float] = None
    end_time: _IfGiven[float] = None
    speaker: _IfGiven[str | int] = None


@dataclass(slots=True)
class Doubt:
    """A place that an editor should look at. `text` is the result around it."""

    kind: str
    confidence: float
    text: str
    start: int
    end: int
    heard: _IfGiven[str] = None
    start_time: _IfGiven[float] = None
    end_time: _IfGiven[float] = None


@dataclass(slots=True)
class Candidate:
    value: str
    score: float


@dataclass(slots=True)
class Intent:
    name: str
    confidence: float


@dataclass(slots=True)
class IntentSpan:
    """One request in a turn. Its action is `deny` if the speaker refuses it."""

    name: str
    action: str
    confidence: float
    start: int
    end: int


@dataclass(slots=True, kw_only=True)
class Triple:
    action: str
    slot: str
    value: str
    raw: str
    canonical: str | int | None = None
    typed: TypedValue | None = None
    start: int
    end: int
    confidence: float
    sentence: int
    resolved_by: str | None = None
    candidates: list[Candidate] = field(default_factory=list)
    start_time: _IfGiven[float] = None
    end_time: _IfGiven[float] = None


@dataclass(slots=True, kw_only=True)
class Punctuated:
    text: str
    marks: list[Mark]
    sentences: list[Sentence]
    models: dict[str, str]
    edits: _IfGiven[list[Edit]] = None
    settled: _IfGiven[int] = None
    turn_end: _IfGiven[float] = None
    source_text: _IfGiven[str] = None


@dataclass(slots=True, kw_only=True)
class Understood(Punctuated):
    intent: Intent | None = None
    intent_ranking: list[Intent] = field(default_factory=list)
    intents: list[IntentSpan] = field(default_factory=list)
    semantics: list[Triple]


@dataclass(slots=True)
class StreamUpdate:
    committed: str
    """The text to append to what was committed before. It is never taken back."""
    tentative: str
    """What follows it for now. The next update replaces it."""
    sentences: list[LiveSentence] = field(default_factory=list)
    """The sentences that this update completed."""
    turn_end: _IfGiven[float] = None
    """The chance that the speaker has said all of a turn, if the punctuator can tell."""
