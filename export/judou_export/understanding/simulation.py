"""A tagger's inputs in training: marks from a fallible punctuator, and names from a client's lists.

Simulating them keeps a tagger independent of the punctuator and the lists that it is served with.
"""

from collections.abc import Container, Sequence
from random import Random

from judou.text.marks import MarkKind
from judou.understanding.listed_names import listed_input
from judou.understanding.tags import Span
from judou_export.understanding.alignment import Tagged, Value
from judou_export.understanding.augmentation import replace_values

_MARKS = (MarkKind.COMMA, MarkKind.PERIOD, MarkKind.QUESTION)

# Chances, in a turn that comes with lists.
_ODD_NAME = 0.25
_VALUE_LISTED = 0.55
_NAME_LISTED = 0.6
_PART_LISTED = 0.6
_CHANCE_MATCH = 0.2
_LONGEST_NAME = 6  # that is looked for outside values


def simulate_marks(turn: Tagged, random: Random) -> list[int]:
    """Most pauses get a mark, and so do a few other places, in the middle of values too."""
    edges = {edge for span in turn.spans for edge in (span.first - 1, span.last)}
    marks: list[int] = []
    for at in range(len(turn.keys) - 1):
        chance = 0.5 if at in turn.boundaries else 0.08 if at in edges else 0.04
        marked = random.random() < chance
        marks.append(random.choices(_MARKS, (6, 3, 1))[0] if marked else MarkKind.NONE)
    return [*marks, MarkKind.NONE]


class ListSimulator:
    """Teaches that a listed name is one value whatever its words, and may also be no value."""

    def __init__(self, slots: Container[str], names: Container[Value], texts: Sequence[Tagged]):
        """`slots` are those that take names. Odd names are cut from `texts`."""
        self._slots, self._names, self._texts = slots, names, texts

    def simulate(self, turn: Tagged, random: Random) -> tuple[Tagged, list[int]]:
        """The turn, perhaps with an odd name in place of a value, and its `listed` input."""
        named = [at for at, span in enumerate(turn.spans) if span.slot in self._slots]
        listed = [at for at in named if random.random() < _VALUE_LISTED]
        if listed and random.random() < _ODD_NAME:
            turn = self._with_odd_name(turn, random.choice(listed), random)
        size = len(turn.keys)
        found = [range(turn.spans[at].first, turn.spans[at].last + 1) for at in listed]
        found += [
            range(start, end)
            for start in range(size)
            for end in range(start + 2, min(start + _LONGEST_NAME, size) + 1)
            if turn.keys[start:end] in self._names and random.random() < _NAME_LISTED
        ]
        for at in named:
            if at not in listed and random.random() < _PART_LISTED:
                found += _parts_of_name(turn.spans[at], random)
        if size > 1 and random.random() < _CHANCE_MATCH:  # a long list has many common words
            start = random.randrange(size - 1)
            found.append(range(start, start + 2))
        return turn, listed_input(size, [units for units in found if len(units) > 1])

    def _with_odd_name(self, turn: Tagged, index: int, random: Random) -> Tagged:
        chosen, words = turn.spans[index], random.choice(self._texts).keys
        start = random.choice((0, random.randrange(len(words))))
        name = words[start : start + random.randint(2, 7)]
        name += random.choice(((), (), turn.value(chosen)[-2:]))
        # Two units alone are too often a common word that a long list has by chance.
        if len(name) < (3 if turn.value(chosen) == turn.keys else 2):
            return turn
        return replace_values(turn, lambda span: name if span is chosen else turn.value(span))


def _parts_of_name(span: Span, random: Random) -> list[range]:
    """Return the start of a name, its end, or both. Lists often hold those, and not the whole."""
    cut = random.randint(span.first, span.last)
    return random.sample([range(span.first, cut), range(cut, span.last + 1)], random.randint(1, 2))
