"""What the training loop needs to know about a task."""

from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from numpy.typing import ArrayLike

from judou.runtime.manifest import CorpusCredit, Head, Input, Manifest
from judou.scoring import MARKS, Scorer, Window
from judou_export.recipe import Stage

T = TypeVar("T")

UNKNOWN = -100
"""The label of a unit or an utterance that teaches nothing."""


class Signature(NamedTuple):
    """What a model reads beside the units, and what it labels."""

    inputs: dict[str, Input]
    heads: dict[str, Head]

    @classmethod
    def of(
        cls,
        *,
        inputs: Mapping[str, Sequence[str]],
        unit_heads: Mapping[str, Sequence[str]],
        utterance_heads: Mapping[str, Sequence[str]] = {},
    ) -> Self:
        """Each argument gives labels by name."""
        return cls(
            {name: Input(labels=list(labels), tensor=name) for name, labels in inputs.items()},
            {
                name: Head(level=level, labels=labels, tensor=name)
                for level, heads in (("unit", unit_heads), ("utterance", utterance_heads))
                for name, labels in heads.items()
            },
        )

    def has_labels_of(self, manifest: Manifest) -> bool:
        """Whether the heads that both have mean the same."""
        shared = self.heads.keys() & manifest.heads.keys()
        same = [self.heads[name].labels == manifest.heads[name].labels for name in shared]
        return bool(same) and all(same)

    def can_learn_from(self, teacher: Manifest) -> bool:
        """Any punctuator can teach another, since they share the four kinds of mark."""
        return MARKS in self.heads.keys() & teacher.heads.keys() or self.has_labels_of(teacher)


class Example(NamedTuple):
    window: Window
    labels: Mapping[str, ArrayLike]
    """By head, an index for each unit, or just one for the utterance.

    Where corpora leave the choice open, a row of booleans for each says which labels are allowed.
    """


class ExampleSource(Protocol):
    signature: Signature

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
