"""Small differences that make another value, however alike the rest is."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import permutations

from judou.text.folding import fold_word
from judou.text.negations import ENGLISH_NEGATIONS, NEGATIONS
from judou.text.numbers import UP_TO_TEN
from judou.understanding.matching.edits import Mishearing
from judou.understanding.matching.sounds import ALIKE
from judou.understanding.matching.spelling import spell

_OPPOSITES = (
    "东南西北中 上下中 左右 前后 内外 大中小 高低 快慢 远近 新旧 新老 "
    "进出 入出 开关 开闭 加减 买卖 冷热 男女 甲乙丙丁"
)
_OPPOSED = {pair for group in _OPPOSITES.split() for pair in permutations(group, 2)}
_QUALIFIERS = frozenset("东南西北中上下左右前后内外新旧老分总")

_NUMBER = re.compile(f"[{''.join(UP_TO_TEN)}两]+")
_WORD = re.compile("[a-z]+")
_CODE = re.compile(
    r"[a-z]{1,2}|iii|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|zero|first"
    r"|second|third|(four|fif|six|seven|eigh|nin|ten)th|(thir|four|fif|six|seven|eigh|nine)teen"
    r"|(twen|thir|for|fif|six|seven|eigh|nine)ty|north|south|east|west|upper|lower"
)


class Contrast(IntEnum):
    NONE = 0
    DETAIL = 1
    """One value says more than the other: 中山路 and 中山东路, 人民医院 and 第一人民医院."""
    CONFLICT = 2
    """They differ in a number, a negation, an opposite, or a code such as Exit A."""


def contrast(heard: str, listed: str, edits: Sequence[Mishearing]) -> Contrast:
    """Compare two values, given the edits between their spellings."""
    ours, theirs = _without_mishearings(spell(heard), edits), spell(listed)
    our_numbers, their_numbers = _NUMBER.findall(ours), _NUMBER.findall(theirs)
    our_words, their_words = _differing_words(heard, listed)
    our_codes, their_codes = (any(map(_CODE.fullmatch, w)) for w in (our_words, their_words))
    if (
        (our_numbers and our_numbers != their_numbers)
        or (our_codes and their_codes)
        or any((edit.heard, edit.listed) in _OPPOSED for edit in edits)
        or _negations(ours, our_words) != _negations(theirs, their_words)
    ):
        return Contrast.CONFLICT
    qualified = any(edit.heard + edit.listed in _QUALIFIERS for edit in edits)
    if qualified or our_numbers != their_numbers or our_codes or their_codes:
        return Contrast.DETAIL
    return Contrast.NONE


def _without_mishearings(spelling: str, edits: Sequence[Mishearing]) -> str:
    """A numeral or negation that only stands for a like-sounding word is a mishearing."""
    corrected = list(spelling)
    for at, heard, listed, cost in edits:
        if cost <= ALIKE and not {heard, listed} <= UP_TO_TEN:  # 四 and 十 sound alike too
            corrected[at] = listed
    return "".join(corrected)


def _negations(spelling: str, words: set[str]) -> int:
    return sum(character in NEGATIONS for character in spelling) + len(words & ENGLISH_NEGATIONS)


def _differing_words(heard: str, listed: str) -> tuple[set[str], set[str]]:
    ours, theirs = (_WORD.findall(fold_word(value)) for value in (heard, listed))
    if "".join(ours) == "".join(theirs):  # the same letters, spaced differently
        return set(), set()
    return {*ours} - {*theirs}, {*theirs} - {*ours}
