"""From a tagger's scores to values: where each one lies, and then its slot and its action.

The three are decided apart, so that a value whose slot is in doubt is still found.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import exp
from typing import NamedTuple

import numpy as np

from judou.runtime.manifest import Head
from judou.scoring import ACTIONS, BOUNDS, MEANINGS, SLOTS, TAGS, HeadScores, Scores

BOUND_LABELS = ("O", "B", "I")
OUTSIDE, BEGIN, INSIDE = range(len(BOUND_LABELS))

INFORM = "inform"
DENY = "deny"
"""The action on a value or a request that the speaker refuses or takes back."""

OTHER_MEANING = "other"
"""The meaning of words that stand for none of their slot's canonical values."""

_NEVER = 1e-30  # This keeps a logarithm finite.


class Span(NamedTuple):
    action: str
    slot: str
    first: int
    last: int
    """Indices of units, both inclusive."""
    confidence: float = 1.0
    """The chance that a value has these bounds."""
    label_confidence: float = 1.0
    """The chance that it then has this slot and this action."""
    meaning: str | None = None

    @property
    def units(self) -> range:
        return range(self.first, self.last + 1)

    def overlaps(self, other: "Span") -> bool:
        return self.first <= other.last and other.first <= self.last


class TagScheme:
    def __init__(self, heads: Mapping[str, Head]) -> None:
        self._parts_of_tags: dict[str, Scores] = {}
        if TAGS in heads:
            parts = [[*tag.split("-", 2), "", ""][:3] for tag in heads[TAGS].labels]
            positions, actions, slots = zip(*parts, strict=True)
            self.actions, self.slots = sorted({*actions} - {""}), sorted({*slots} - {""})
            self._parts_of_tags = {
                BOUNDS: _one_hot(positions, BOUND_LABELS),
                ACTIONS: _one_hot(actions, self.actions),
                SLOTS: _one_hot(slots, self.slots),
            }
        else:
            self.actions, self.slots = heads[ACTIONS].labels, heads[SLOTS].labels
        self.plain_action = min(self.actions, key=lambda name: (name != INFORM, name == DENY))
        """The action on a value that is said alone."""
        self._meanings: dict[str, dict[int, str]] = {}
        for at, label in enumerate(heads[MEANINGS].labels if MEANINGS in heads else ()):
            slot, _, meaning = label.partition("=")
            self._meanings.setdefault(slot, {})[at] = meaning

    def factored(self, scores: HeadScores) -> HeadScores:
        """Add scores for bounds, slots and actions to those of a tagger that has only BIO tags."""
        if not self._parts_of_tags:
            return scores
        chances, parts = np.exp(scores[TAGS]), self._parts_of_tags.items()
        return scores | {head: log_chances(chances @ matrix) for head, matrix in parts}

    def slot_chances(self, scores: HeadScores, units: range) -> dict[str, float]:
        return dict(zip(self.slots, mean_chances(scores[SLOTS], units).tolist(), strict=True))

    def span(
        self, scores: HeadScores, units: range, confidence: float, slots: Mapping[str, float]
    ) -> Span:
        """Give some units their likeliest action and meaning, and the likeliest of `slots`."""
        slot = max(slots, key=slots.__getitem__)
        actions = mean_chances(scores[ACTIONS], units)
        sureness = slots[slot] * float(actions.max())
        action, meaning = self.actions[actions.argmax()], self._meaning(scores, units, slot)
        return Span(action, slot, units[0], units[-1], confidence, sureness, meaning)

    def _meaning(self, scores: HeadScores, units: range, slot: str) -> str | None:
        """Return a meaning of the slot that is likelier than not, if there is one."""
        if slot not in self._meanings:
            return None
        chances = mean_chances(scores[MEANINGS], units)
        return self._meanings[slot].get(int(chances.argmax())) if chances.max() > 0.5 else None


def find_bounds(scores: Scores) -> Iterator[tuple[range, float]]:
    """Yield the units of each value on the likeliest path that BIO allows, and its confidence."""
    path: list[int] = scores.argmax(axis=1).tolist()
    if (OUTSIDE, INSIDE) in zip([OUTSIDE, *path], path, strict=False):
        path = _best_allowed_path(scores)
    for first, label in enumerate(path):
        if label == BEGIN:
            end = first + 1
            while end < len(path) and path[end] == INSIDE:
                end += 1
            # A value is only as sure as its weakest label, and as its ending.
            weakest = min(scores.item(at, path[at]) for at in range(first, end))
            ending = 1 - exp(scores.item(end, INSIDE)) if end < len(path) else 1.0
            yield range(first, end), min(exp(weakest), ending)


def mean_chances(scores: Scores, units: range) -> Scores:
    """Return the chance of each label for a stretch, by the mean of its units' scores."""
    mean = scores[units.start : units.stop].sum(axis=0) / len(units)
    weights = np.exp(mean - mean.max())
    chances: Scores = weights / weights.sum()
    return chances


def log_chances(chances: Scores) -> Scores:
    scores: Scores = np.log(chances + _NEVER)
    return scores


def canonical_value(meaning: str) -> str | int | None:
    return None if meaning == OTHER_MEANING else int(meaning) if meaning.isdecimal() else meaning


def _best_allowed_path(scores: Scores) -> list[int]:
    totals = [0.0, -np.inf, -np.inf]
    origins = []
    for row in scores.tolist():
        best = totals.index(max(totals))
        origins.append((best, best, BEGIN if totals[BEGIN] > totals[INSIDE] else INSIDE))
        totals = [totals[origin] + score for origin, score in zip(origins[-1], row, strict=True)]
    path = [totals.index(max(totals))]
    for origin in origins[:0:-1]:
        path.append(origin[path[-1]])
    return path[::-1]


def _one_hot(parts: Sequence[str], labels: Sequence[str]) -> Scores:
    return np.array([[part == label for label in labels] for part in parts], np.float32)
