"""Matching two spellings of the same speech, letter by letter.

A recogniser spells its result several times: as a text, as segments and as tokens. These differ in
spacing, case and punctuation, and now and then in a word, such as 25% for 百分之二十五.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby

import regex
from rapidfuzz.distance import Levenshtein

from judou.text.markup import blank_tags

_LETTER = regex.compile(r"[\p{L}\p{N}]")
_WINDOW = 8192  # Aligning takes quadratic time, so it goes by so many letters at once.


def letter_offsets(text: str) -> list[int]:
    if text.isalnum():  # Most words take this cheaper way.
        return [*range(len(text))]
    return [letter.start() for letter in _LETTER.finditer(blank_tags(text))]


def match_letters(source: Iterable[str], target: Iterable[str]) -> dict[int, range]:
    """Map the index of each letter to those of its counterparts, if it has any."""
    folded = ("".join(letter.lower()[0] for letter in letters) for letters in (source, target))
    counterparts = {}
    for letters, other in _blocks(*folded):
        for step, index in enumerate(letters if other else ()):
            first, last = (len(other) * at // len(letters) for at in (step, step + 1))
            counterparts[index] = other[first : max(last, first + 1)]
    return counterparts


def _blocks(source: str, target: str) -> Iterator[tuple[range, range]]:
    """Pair off the stretches that are equal, and the stretches between those."""
    left = right = 0
    while left < len(source) and right < len(target):
        steps = Levenshtein.opcodes(
            source[left : left + _WINDOW], target[right : right + _WINDOW], score_hint=64
        )
        is_last = max(len(source) - left, len(target) - right) <= _WINDOW
        for _, group in groupby(steps, lambda step: step.tag == "equal"):
            block = list(group)
            taken, given = block[-1].src_end, block[-1].dest_end
            yield (
                range(left + block[0].src_start, left + taken),
                range(right + block[0].dest_start, right + given),
            )
            if not is_last and max(taken, given) > _WINDOW // 2:
                break  # The window's end distorts the rest.
        left, right = left + taken, right + given
