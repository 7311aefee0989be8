"""Precision, recall and F1."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field


@dataclass
class Tally:
    """Counts of right, predicted and expected items, by kind."""

    hits: Counter[Hashable] = field(default_factory=Counter)
    predicted: Counter[Hashable] = field(default_factory=Counter)
    expected: Counter[Hashable] = field(default_factory=Counter)
    comparisons: int = 0
    exact: int = 0

    def add(
        self, predicted: Iterable[tuple[Hashable, ...]], expected: Iterable[tuple[Hashable, ...]]
    ) -> None:
        """Compare two sets of items. An item's first element is its kind."""
        got, want = set(predicted), set(expected)
        self.comparisons += 1
        self.exact += got == want
        self.hits.update(item[0] for item in got & want)
        self.predicted.update(item[0] for item in got)
        self.expected.update(item[0] for item in want)

    def accuracy(self) -> float:
        """The percentage of comparisons in which the two sets were equal."""
        return round(100 * self.exact / max(self.comparisons, 1), 2)

    def scores(self, kind: Hashable = None) -> dict[str, float]:
        """Percentages for one kind, or micro-averaged over all."""
        hits, predicted, expected = (
            counts.total() if kind is None else counts[kind]
            for counts in (self.hits, self.predicted, self.expected)
        )
        return {
            "precision": round(100 * hits / max(predicted, 1), 2),
            "recall": round(100 * hits / max(expected, 1), 2),
            "f1": round(200 * hits / max(predicted + expected, 1), 2),
        }
