"""A tagger's inputs in training: fallible marks, a dialogue's questions, and a client's lists.

Simulating them keeps a tagger independent of the punctuator and the lists that it is served with.
"""

from collections.abc import Container, Sequence
from random import Random

from judou.text.marks import MarkKind
from judou.text.negations import NEGATIONS
from judou.understanding.listed_names import listed_input
from judou.understanding.tags import Span
from judou_export.understanding.tagged import UNLABELLED, Tagged, Value

_MARKS = (MarkKind.COMMA, MarkKind.PERIOD, MarkKind.QUESTION)
_RECOGNISER_MARKS = 0.1  # This is the share of turns in which a recogniser misplaces some.
_OFFERED = 0.3

# Chances, in a turn that comes with lists.
_ODD_NAME = 0.25
_VALUE_LISTED = 0.55
_NAME_LISTED = 0.6
_PART_LISTED = 0.6
_CHANCE_MATCH = 0.2
_LONGEST_NAME = 6  # that is looked for outside values


def with_stray_marks(turn: Tagged, random: Random) -> Tagged:
    """Now and then, give a turn a recogniser's marks: at its pauses, and one at any place."""
    if random.random() >= _RECOGNISER_MARKS:
        return turn
    stray = random.randrange(len(turn.keys))
    # A mark after a negation would make another turn of it: 不去机场 is not 不，去机场.
    strays = [] if turn.keys[stray] in NEGATIONS else [stray]
    return turn._replace(marks=(*turn.marks, *turn.pauses, *strays))


def simulate_marks(turn: Tagged, random: Random) -> list[int]:
    """Most pauses get a mark, and so do a few other places, in the middle of values too."""
    edges = {edge for span in turn.spans for edge in (span.first - 1, span.last)}
    pauses = {*turn.pauses, *(request.start - 1 for request in turn.requests)}
    marks: list[int] = []
    for at in range(len(turn.keys) - 1):
        chance = 0.5 if at in pauses else 0.12 if at in edges else 0.05
        marked = at in turn.marks or random.random() < chance
        marks.append(random.choices(_MARKS, (6, 3, 1))[0] if marked else MarkKind.NONE)
    return [*marks, MarkKind.NONE]


def as_reply(turn: Tagged, named_slots: Container[str], random: Random) -> Tagged:
    """Let a turn follow a question. A bare name answers it, and other words mean what they did."""
    names = [span for span in turn.spans if span.slot in named_slots]
    is_bare = len(names) == 1 and turn.value(names[0]) == turn.keys
    offered: Sequence[int] = ()
    if random.random() < _OFFERED:
        start = random.choice(names).first if names else random.randrange(len(turn.keys))
        offered = names[0].units if is_bare else range(start, start + 2)
    return turn._replace(asked=names[0].slot if is_bare else UNLABELLED, offered=(*offered,))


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
        return turn.with_values(lambda span: name if span is chosen else None)


def _parts_of_name(span: Span, random: Random) -> list[range]:
    """Return the start of a name, its end, or both. Lists often hold those, and not the whole."""
    cut = random.randint(span.first, span.last)
    return random.sample([range(span.first, cut), range(cut, span.last + 1)], random.randint(1, 2))
