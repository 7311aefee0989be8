"""The words of Chinese text, by the dictionary."""

import re

import rjieba

_NOT_HAN = re.compile("[0a]")


def find_word_interiors(outline: str) -> set[int]:
    """Return the indices of the units whose word goes on, given a passage's outline."""
    interiors: set[int] = set()
    for word, start, end in rjieba.tokenize(_NOT_HAN.sub(" ", outline), hmm=False):
        if len(word) > 1:
            interiors.update(range(start, end - 1))
    return interiors


def is_verb(word: str) -> bool:
    tags: list[tuple[str, str]] = rjieba.tag(word)
    return len(tags) == 1 and tags[0][1].startswith("v")
