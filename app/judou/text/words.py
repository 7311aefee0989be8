"""Where the words of Chinese text are, by a dictionary of Mandarin and a list of Cantonese."""

import re
from collections.abc import Sequence

import rjieba

from judou.text.cantonese_words import CANTONESE_WORDS
from judou.text.folding import fold_han

_LATIN = re.compile("[0-9a-z]")
_FOLDED = {"".join(map(fold_han, word)) for word in CANTONESE_WORDS}
_CANTONESE = re.compile("|".join(sorted(_FOLDED, key=lambda word: (-len(word), word))))


def find_word_interiors(keys: Sequence[str]) -> set[int]:
    """Return the indices of the units whose word or idiom goes on after them."""
    text = _LATIN.sub(" ", "".join([key if len(key) == 1 else " " for key in keys]))
    mandarin: set[int] = set()
    for _, start, end in rjieba.tokenize(text, hmm=False):
        mandarin.update(range(start, end - 1))
    interiors = set(mandarin)
    for word in _CANTONESE.finditer(text):
        first, last = word.start(), word.end() - 1
        if first - 1 not in mandarin and last not in mandarin:  # 然后生活 does not say 后生.
            interiors.update(range(first, last))
    return interiors


def is_verb(word: str) -> bool:
    tags: list[tuple[str, str]] = rjieba.tag(word)
    return len(tags) == 1 and tags[0][1].startswith("v")
