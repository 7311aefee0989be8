"""Where the words of Chinese text are, by a dictionary of Mandarin and a list of Cantonese."""

import re
from collections.abc import Sequence
from itertools import accumulate
from math import log

import rjieba

from judou.text.cantonese_words import CANTONESE_CHARACTERS, CANTONESE_WORDS
from judou.text.folding import fold_han

_COUNTED_WORDS = 60e6  # The dictionary's frequencies add up to about this.
_LATIN = re.compile("[0-9a-z]")
_FOLDED = {"".join(map(fold_han, word)) for word in CANTONESE_WORDS}
_CANTONESE = re.compile("|".join(sorted(_FOLDED, key=lambda word: (-len(word), word))))
# The dictionary would take these for the rarest of words.
CANTONESE_KEYS = "".join(map(fold_han, CANTONESE_CHARACTERS))
_EVERYDAY_CANTONESE = re.compile(f"{_CANTONESE.pattern}|[{CANTONESE_KEYS}]")
_CANTONESE_SURPRISE = 5.0


def find_word_interiors(keys: Sequence[str]) -> set[int]:
    """Return the indices of the units whose word or idiom goes on after them."""
    text = "".join(keys)
    if len(text) > len(keys):
        text = "".join([key if len(key) == 1 else " " for key in keys])
    text = _LATIN.sub(" ", text)
    mandarin = {*range(len(text))}
    mandarin.difference_update(accumulate(map(len, rjieba.cut(text, False)), initial=-1))
    interiors = set(mandarin)
    for word in _CANTONESE.finditer(text):
        first, last = word.start(), word.end() - 1
        if first - 1 not in mandarin and last not in mandarin:  # 然后生活 does not say 后生.
            interiors.update(range(first, last))
    return interiors


def is_word(text: str) -> bool:
    return rjieba.has_word(text)


def surprise(text: str) -> float:
    """Return how unlikely folded text is as a row of the dictionary's words, in nats."""
    mandarin = _EVERYDAY_CANTONESE.split(text)
    return min(
        _mandarin_surprise(text),
        sum(map(_mandarin_surprise, mandarin), _CANTONESE_SURPRISE * (len(mandarin) - 1)),
    )


def _mandarin_surprise(text: str) -> float:
    return sum(log(_COUNTED_WORDS / rjieba.suggest_freq(word)) for word in rjieba.cut(text, False))


def is_personal_name(word: str) -> bool:
    return [tag for _, tag in rjieba.tag(word)] == ["nr"]
