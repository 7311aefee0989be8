"""BIO tags: `O`, `B-action-slot` and `I-action-slot`."""

from collections.abc import Sequence
from math import exp
from typing import NamedTuple

import numpy as np

from judou.scoring import Scores

OUTSIDE = "O"
DENY = "deny"
"""The action on a value that the speaker refuses or takes back."""


class Span(NamedTuple):
    action: str
    slot: str
    first: int
    last: int
    """Indices of units, both inclusive."""
    confidence: float = 1.0

    def overlaps(self, other: "Span") -> bool:
        return self.first <= other.last and other.first <= self.last


class TagScheme:
    def __init__(self, labels: Sequence[str]) -> None:
        self._parts = [label.split("-", 2) for label in labels]
        # The tag that each I- tag must follow, if not itself. Other tags may follow anything.
        self._begins = {
            index: labels.index(f"B{label[1:]}")
            for index, label in enumerate(labels)
            if label.startswith("I-")
        }
        self._inside = np.array(list(self._begins), np.intp)
        self._begin = np.array(list(self._begins.values()), np.intp)

    def decode(self, scores: Scores) -> list[Span]:
        """Read the spans of the likeliest tag sequence that BIO allows."""
        path: list[int] = scores.argmax(axis=1).tolist()
        if not self._is_allowed(path):
            path = self._best_allowed_path(scores)
        spans = []
        for first, tag in enumerate(path):
            if self._parts[tag][0] == "B":
                end = first + 1
                while end < len(path) and self._begins.get(path[end]) == tag:
                    end += 1
                # A value is only as sure as its weakest tag, the one that ends it included.
                edge = min(end + 1, len(path))
                weakest = min(scores[at, path[at]] for at in range(first, edge))
                _, action, slot = self._parts[tag]
                spans.append(Span(action, slot, first, end - 1, exp(weakest)))
        return spans

    def _is_allowed(self, path: list[int]) -> bool:
        return all(
            tag not in self._begins or previous in (tag, self._begins[tag])
            for previous, tag in zip([-1, *path], path, strict=False)
        )

    def _best_allowed_path(self, scores: Scores) -> list[int]:
        inside, begin = self._inside, self._begin
        totals = scores[0].astype(np.float64)
        totals[inside] = -np.inf
        # For each unit but the first, and each of its tags, the best tag to come from.
        origins = np.empty_like(scores[1:], np.min_scalar_type(len(totals)))
        for origin, own in zip(origins, scores[1:], strict=True):
            origin[:] = totals.argmax()
            origin[inside] = np.where(totals[inside] >= totals[begin], inside, begin)
            totals = totals[origin] + own
        path = [int(totals.argmax())]
        for origin in origins[::-1]:
            path.append(origin.item(path[-1]))
        return path[::-1]
