"""Putting a file's records through the pipeline, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from pydantic import ValidationError

from judou.errors import JudouError
from judou.results import Punctuated
from judou.transcripts.records import Comment, Fault, Part, Record

_BATCH_PARTS = 64
_BATCH_LENGTH = 4096  # characters or timed words


class Answer(NamedTuple):
    record: Record
    result: Punctuated


Outcome: TypeAlias = Answer | Fault | Comment
Task: TypeAlias = Callable[[Sequence[Record]], Sequence[Punctuated]]


def answer(parts: Iterable[Part], task: Task, *, live: bool = False) -> Iterator[Outcome]:
    """`live` input is answered part by part, since the next part may wait for this answer."""
    batch: list[Part] = []
    length = 0
    for part in parts:
        batch.append(part)
        if isinstance(part, Record):
            length += len(part.request.get("text") or part.request.get("words") or ())
        if live or len(batch) >= _BATCH_PARTS or length >= _BATCH_LENGTH:
            yield from _answer_batch(batch, task)
            batch, length = [], 0
    yield from _answer_batch(batch, task)


def _answer_batch(batch: list[Part], task: Task) -> list[Outcome]:
    records = [part for part in batch if isinstance(part, Record)]
    try:
        results = iter(task(records) if records else ())
    except (JudouError, ValidationError) as error:
        if len(batch) == 1:
            return [Fault.of(error, records[0].place, records[0].original)]
        return [outcome for part in batch for outcome in _answer_batch([part], task)]
    return [Answer(part, next(results)) if isinstance(part, Record) else part for part in batch]
