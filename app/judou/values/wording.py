"""A value's words are folded to one spelling, so that each pattern is written once."""

from collections.abc import Iterable
from typing import TypeVar

import regex

from judou.text.folding import fold_han, fold_word

LONGEST_VALUE = 48
"""Longer words are not read, which bounds the cost of every pattern and the size of a number."""

_Meaning = TypeVar("_Meaning")

_HAN = regex.compile(r"\p{Han}")
_PLAIN_FORMS = str.maketrans(
    "壹贰弍叁参肆伍陆柒捌玖拾佰仟俩仨圆−", "一二二三三四五六七八九十百千两三元-"
)
_SPACE = regex.compile(r"(?<![\d\s])\s++|\s++(?!\d)")  # kept between figures: 1 1/2, 3/8 9:30
_HEDGE = regex.compile(
    r"^[就在喺]?(?:大约|大概|约莫|约|差不多|差唔多|将近|总共|一共)?"
    r"|(?:左右|上下|前后)?[吧啊啦喇]?[.。!?,]?$"
)


def fold_value(text: str) -> str:
    """Fold script, case and width, and drop spaces and hedges such as 大约 and 吧."""
    if len(text) > LONGEST_VALUE:
        return ""
    folded = _HAN.sub(lambda han: fold_han(han[0]), fold_word(text)).translate(_PLAIN_FORMS)
    return _HEDGE.sub("", _SPACE.sub("", folded.strip())) if len(folded) <= LONGEST_VALUE else ""


def any_of(words: Iterable[str]) -> str:
    """Return a pattern for any of the words, which tries the longest first."""
    return f"(?:{'|'.join(map(regex.escape, sorted(words, key=len, reverse=True)))})"


def by_word(groups: dict[_Meaning, str]) -> dict[str, _Meaning]:
    """Turn each meaning's words, parted by spaces, into each word's meaning."""
    return {word: meaning for meaning, words in groups.items() for word in words.split()}
