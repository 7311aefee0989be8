"""Labelled turns, whatever file they came from."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple, TypeAlias


class Triple(NamedTuple):
    action: str
    slot: str
    value: str


class Request(NamedTuple):
    """A stretch of a turn that has one intent. It runs to the start of the next."""

    start: int
    intent: str | None
    refused: bool = False


@dataclass(frozen=True)
class Turn:
    text: str
    triples: list[Triple]
    manual_transcript: str | None = None
    offsets: list[tuple[int, int]] | None = None
    """Where each triple's value lies in the text, if the file says."""
    intent: str | None = None
    """That of the main request."""
    line: int = field(default=0, compare=False)
    requests: list[Request] | None = None
    """Each request in the turn, if the file says."""
    canonicals: list[str | None] | None = None
    """For each triple, its canonical or typed value, or the name of the hint that it picks."""
    expect: str | None = None
    """The slot that the dialogue has just asked for."""
    hints: list[str] = field(default_factory=list)
    """The entries that were offered for it."""
    now: datetime | None = None


Dialogue: TypeAlias = list[Turn]


@dataclass(frozen=True)
class Dataset:
    dialogues: list[Dialogue] = field(default_factory=list)
    synonyms: dict[str, str] = field(default_factory=dict)
    """The canonical value of each wording that has one."""
    lookups: dict[str, list[str]] = field(default_factory=dict)
    """More values, by slot."""

    @property
    def turns(self) -> list[Turn]:
        return [turn for dialogue in self.dialogues for turn in dialogue]
