"""New tagged turns from old ones."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from random import Random
from typing import TypeAlias

from judou.text.marks import MarkKind
from judou.understanding.matching.sounds import languages
from judou_export.understanding.alignment import Tagged

_Value: TypeAlias = tuple[str, ...]

_MARKS = (MarkKind.COMMA, MarkKind.PERIOD, MarkKind.QUESTION)
_HOMOPHONE_RATE = 0.15


class Augmenter:
    def __init__(
        self,
        turns: Sequence[Tagged],
        transcripts: Iterable[tuple[Sequence[str], Sequence[str]]],
        closed_slots: Container[str],
    ) -> None:
        """`transcripts` are pairs of what was heard and what was said."""
        self.values: dict[str, list[_Value]] = defaultdict(list)
        for turn in turns:
            for span in turn.spans:
                if span.slot not in closed_slots:
                    self.values[span.slot].append(turn.value(span))
        self._confusions: dict[str, list[str]] = defaultdict(list)
        for heard, said in transcripts:
            if len(heard) == len(said):
                for wrong, right in zip(heard, said, strict=True):
                    self._confusions[right].append(wrong)
        self._sound = languages()[0].phonetic_key
        self._homophones: dict[str, list[str]] = defaultdict(list)
        for key in (key for turn in turns for key in turn.keys):
            self._homophones[self._sound(key)].append(key)

    def swap(self, turn: Tagged, random: Random) -> Tagged:
        """Give each open slot another turn's value, so that the tagger learns from context."""
        return self._refill(turn, random.choice)

    def rename(self, turn: Tagged, random: Random) -> Tagged:
        """Give each open slot a new value: parts of two others, with some homophones."""

        def invent(values: Sequence[_Value]) -> _Value:
            head, tail = random.choices(values, k=2)
            parts = head[: random.randint(1, len(head))] + tail[random.randrange(len(tail)) :]
            return tuple(
                random.choice(self._homophones[self._sound(key)])
                if random.random() < _HOMOPHONE_RATE
                else key
                for key in parts
            )

        return self._refill(turn, invent)

    def _refill(self, turn: Tagged, draw: Callable[[Sequence[_Value]], _Value]) -> Tagged:
        keys: list[str] = []
        spans, copied = [], 0
        for span in turn.spans:
            keys += turn.keys[copied : span.first]
            value = draw(self.values[span.slot]) if span.slot in self.values else turn.value(span)
            spans.append(span._replace(first=len(keys), last=len(keys) + len(value) - 1))
            keys += value
            copied = span.last + 1
        return Tagged((*keys, *turn.keys[copied:]), tuple(spans))

    def mishear(self, turn: Tagged, random: Random) -> Tagged:
        """Make the recogniser's own mistakes, as often as it does."""
        keys = tuple(random.choice(self._confusions.get(key) or [key]) for key in turn.keys)
        return turn._replace(keys=keys)


def join(turns: Iterable[Tagged]) -> Tagged:
    keys: list[str] = []
    spans, ends = [], []
    for turn in turns:
        shift = len(keys)
        spans += [s._replace(first=s.first + shift, last=s.last + shift) for s in turn.spans]
        keys += turn.keys
        ends.append(len(keys) - 1)
    return Tagged(tuple(keys), tuple(spans), tuple(ends[:-1]))


def simulate_marks(turn: Tagged, random: Random) -> list[int]:
    """Mark the turn as a fallible punctuator would, in the middle of values too.

    Simulated marks keep a tagger independent of the punctuator that it is served with.
    """
    edges = {edge for span in turn.spans for edge in (span.first - 1, span.last)}
    cues: list[int] = []
    for at in range(len(turn.keys) - 1):
        chance = 0.6 if at in turn.boundaries else 0.08 if at in edges else 0.04
        marked = random.random() < chance
        cues.append(random.choices(_MARKS, (6, 3, 1))[0] if marked else MarkKind.NONE)
    return [*cues, MarkKind.NONE]
