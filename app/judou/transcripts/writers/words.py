"""The words of a sentence, and how bad a place to break it each gap between them is."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeAlias
from unicodedata import east_asian_width

import regex
import rjieba

from judou.text.folding import fold_han
from judou.text.marks import KIND_OF_MARK
from judou.text.units import unit_keys

PAUSE = 0.3  # This is in seconds.
SILENCE = 2.0  # A cue does not stay on screen through one.

# What a break costs, by where it falls. A break at a mark is free.
_AT_PAUSE = 5
_BETWEEN_PHRASES = 8
_BETWEEN_WORDS = 10
_BETWEEN_SINGLE_CHARACTERS = 14  # They may be a Cantonese word that the dictionary lacks.
_INSIDE_PHRASE = 20
_INSIDE_WORD = 1000

_HAN = regex.compile(r"\p{Han}")
# Words that belong with the one before, and words that belong with the one after.
_PARTICLES = frozenset(map(fold_han, "的地得了着过们吗呢吧啊啦嘛嘅咗哋紧晒喇㗎啫㖞啰咩"))
_LEADING = frozenset(
    [
        *map(fold_han, "把被跟同和与或从在对给向比喺将不唔很第"),
        *("a", "an", "the", "my", "our", "your", "their", "and", "or", "but", "if", "because"),
        *("of", "to", "in", "on", "at", "for", "with", "from", "by", "i", "we", "they"),
    ]
)


class CueUnit(NamedTuple):
    """A unit with its marks and any space before it. No line is broken inside one."""

    text: str
    start: float
    end: float


Line: TypeAlias = Sequence[CueUnit]


def width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def find_words(pieces: Sequence[CueUnit], line_width: int) -> tuple[list[Line], list[float]]:
    """Give the words, and the cost of a break at each of their edges."""
    words: list[Line] = []
    costs: list[float] = []
    before: Line = ()
    for word in _segment(pieces):
        costs.append(_break_cost(before, word) if before else 0)
        if sum(width(each.text) for each in word) <= line_width:
            words.append(word)
        else:
            words += ([each] for each in word)
            costs += [_INSIDE_WORD] * (len(word) - 1)
        before = word
    return words, [*costs, 0]


def _segment(pieces: Sequence[CueUnit]) -> Iterator[Line]:
    folded = [_HAN.sub(lambda han: fold_han(han[0]), each.text) for each in pieces]
    word_ends = set(accumulate(map(len, rjieba.cut("".join(folded)))))
    first = 0
    for stop, end in enumerate(accumulate(map(len, folded)), 1):
        if end in word_ends or stop == len(pieces):
            yield pieces[first:stop]
            first = stop


def _break_cost(before: Line, after: Line) -> float:
    if not KIND_OF_MARK.keys().isdisjoint(before[-1].text.rstrip("」』”’》）)")[-1:]):
        return 0
    if (pause := after[0].start - before[-1].end) > PAUSE:
        return _AT_PAUSE - min(pause, SILENCE)
    last, following = _spelling(before), _spelling(after)
    is_han = bool(_HAN.fullmatch(following))
    if following in _PARTICLES or last in _LEADING or (is_han and last[-1:].isdigit()):
        return _INSIDE_PHRASE
    if last in _PARTICLES or following in _LEADING:
        return _BETWEEN_PHRASES
    return _BETWEEN_SINGLE_CHARACTERS if is_han and len(before) == 1 else _BETWEEN_WORDS


def _spelling(word: Line) -> str:
    return "".join(unit_keys("".join(each.text for each in word)))
