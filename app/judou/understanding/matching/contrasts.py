"""Small differences that make another value, however alike the rest is."""

import re
from collections.abc import Iterator
from itertools import permutations

from rapidfuzz.distance import Levenshtein

from judou.text.folding import fold_word
from judou.understanding.matching.sounds import ACCENTED, languages
from judou.understanding.matching.spelling import NUMERALS, spell

_NEGATIONS = frozenset("不唔别咪没冇无勿非未免避少")
_OPPOSITES = "东南西北中 上下中 左右 前后 内外 大中小 高低 快慢 远近 新旧 进出 入出 开关 开闭 加减 买卖 冷热 男女 甲乙丙丁"
_OPPOSED = {pair for group in _OPPOSITES.split() for pair in permutations(group, 2)}

_NUMBER = re.compile(f"[{''.join(NUMERALS)}]+")
_WORD = re.compile("[a-z]+")
_CODE = re.compile(r"[a-z]{1,3}|zero|three|four|five|seven|eight|nine|eleven|twelve|\w+(teen|ty)")
_ENGLISH_NEGATIONS = frozenset({"no", "not", "non", "don", "dont", "never", "without", "avoid"})


def contrasts(heard: str, listed: str) -> bool:
    """Whether two values differ in a number, a negation, an opposite, or a code such as Exit A."""
    ours, theirs = spell(heard), spell(listed)
    if ours == theirs:
        return False
    if any(pair in _OPPOSED for pair in _swaps(ours, theirs)):
        return True
    # A numeral or negation that only stands for a like-sounding character is a mishearing.
    ours = _without_mishearings(ours, theirs)
    return (
        _NUMBER.findall(ours) != _NUMBER.findall(theirs)
        or _negations(ours) != _negations(theirs)
        or _words_contrast(_words(heard), _words(listed))
    )


def _swaps(ours: str, theirs: str) -> Iterator[tuple[str, str]]:
    for edit in Levenshtein.editops(ours, theirs):
        if edit.tag == "replace":
            yield ours[edit.src_pos], theirs[edit.dest_pos]


def _without_mishearings(ours: str, theirs: str) -> str:
    mended = list(ours)
    for edit in Levenshtein.editops(ours, theirs):
        if edit.tag == "replace":
            pair = ours[edit.src_pos], theirs[edit.dest_pos]
            alike = any(language.cost(*pair) <= ACCENTED for language in languages())
            if alike and not NUMERALS.issuperset(pair):  # 四 and 十 sound alike too
                mended[edit.src_pos] = theirs[edit.dest_pos]
    return "".join(mended)


def _negations(spelling: str) -> int:
    return sum(character in _NEGATIONS for character in spelling)


def _words(value: str) -> set[str]:
    return set(_WORD.findall(fold_word(value)))


def _words_contrast(ours: set[str], theirs: set[str]) -> bool:
    if "".join(sorted("".join(ours))) == "".join(sorted("".join(theirs))):
        return False  # the same letters, spaced differently
    return any(_CODE.fullmatch(word) or word in _ENGLISH_NEGATIONS for word in ours ^ theirs)
