"""A job is what one HTTP request, or one message of a stream, needs from the engine."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from judou.punctuation.streaming import StreamState
from judou.requests import PunctuateRequest, StreamMessage
from judou.transcripts import TranscriptOptions


class StreamStep(NamedTuple):
    state: StreamState
    message: StreamMessage


class FileConversion(NamedTuple):
    data: bytes
    options: TranscriptOptions


Item: TypeAlias = PunctuateRequest | StreamStep | FileConversion
Reply = TypeVar("Reply")


@dataclass(slots=True)
class Job(Generic[Reply]):
    items: Sequence[Item]
    size: int
    """How much work the items are, counted roughly in characters of speech."""
    render: Callable[[list[Any]], Reply]
    """This turns the items' results into the reply."""


@dataclass(eq=False, slots=True)
class QueuedJob:
    """A job in a lane, with the answer that its caller is waiting for."""

    job: Job[Any]
    deadline: float
    """How many seconds the job may wait and run in all."""
    answer: asyncio.Future[Any] = field(default_factory=asyncio.Future)
    submitted: float = field(default_factory=monotonic)
    started: float | None = None

    @property
    def waited(self) -> float:
        return (self.started or monotonic()) - self.submitted

    def settle(self, outcome: object) -> None:
        if self.answer.done():
            return
        if isinstance(outcome, Exception):
            self.answer.set_exception(outcome)
        else:
            self.answer.set_result(outcome)
