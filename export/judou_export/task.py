"""What the training loop needs to know about a task."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Any, NamedTuple, Protocol, TypeVar

from judou.runtime.manifest import CorpusCredit
from judou.scoring import Scorer, Window
from judou_export.recipe import Stage

T = TypeVar("T")

UNKNOWN = -100
"""The label of a unit that teaches nothing. Cross-entropy skips it."""


class Example(NamedTuple):
    window: Window
    labels: Sequence[int]


class ExampleSource(Protocol):
    labels: list[str]

    def examples(self, stage: Stage, random: Random) -> list[Example]:
        """One epoch."""

    def validate(self, scorer: Scorer) -> float:
        """The validation score that picks the checkpoint."""


class TrainingTask(ExampleSource, Protocol):
    credits: list[CorpusCredit]

    def keys(self) -> Iterable[str]:
        """Every unit of the training text, to build a vocabulary from."""

    def tune(self, scorer: Scorer) -> dict[str, Any]:
        """The task's own manifest fields, with thresholds chosen on validation data."""


def resample(items: Sequence[T], times: float, random: Random) -> list[T]:
    """Repeat `items` a fractional number of times."""
    whole, part = divmod(times, 1)
    return [*items] * int(whole) + random.sample(items, round(part * len(items)))


def hold_out(items: Sequence[T], share: float) -> tuple[list[T], list[T]]:
    """Split into training and validation items, the same way whatever the recipe's seed."""
    count = max(round(share * len(items)), 1) if share else 0
    chosen = set(Random(0).sample(range(len(items)), min(count, len(items))))
    return (
        [item for index, item in enumerate(items) if index not in chosen],
        [item for index, item in enumerate(items) if index in chosen],
    )
