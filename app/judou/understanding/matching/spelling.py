"""One spelling of a value, whatever its script, case, spacing and way of writing numbers."""

import re

import regex

from judou.text.folding import fold_han, fold_word
from judou.text.numbers import DIGITS, MAGNITUDES, SHORT_FORMS, integer_value

_NUMBER_FORMS = dict(zip("0123456789", DIGITS, strict=True)) | SHORT_FORMS
_HAN = regex.compile(r"\p{Han}")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[^\w\s,](?=\d)")
_NUMBER = re.compile(f"[{DIGITS}两十][{DIGITS}两十百千万]+")
_LONGEST_QUANTITY = 12


class _Folding(dict[int, str]):
    """A table for `str.translate` that fills itself: a million entries cannot wait for units."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character not in _NUMBER_FORMS:  # the models' folding loses 幺
            character = (fold_han if _HAN.match(character) else fold_word)(character)
        kept = [each for each in character if each.isalnum() or each in "+#"]
        self[code] = "".join(_NUMBER_FORMS.get(each, each) for each in kept)
        return self[code]


_FOLDING = _Folding()


def spell(value: str) -> str:
    """Fold a value for comparison. Numbers go digit by digit: 298 and 二百九十八 as 二九八."""
    folded = _BETWEEN_DIGITS.sub(_separator, value).translate(_FOLDING)
    return _NUMBER.sub(_digit_by_digit, folded)


def _separator(mark: re.Match[str]) -> str:
    """Keep 2.5 and 2-5 apart from 25."""
    return "点" if mark[0] in ".．:：" else "之"


def _digit_by_digit(number: re.Match[str]) -> str:
    numerals = number[0].replace("两", "二")
    if len(numerals) <= _LONGEST_QUANTITY and not MAGNITUDES.keys().isdisjoint(numerals):
        numerals = str(integer_value(numerals)).translate(_FOLDING)
    return "十" if numerals == "一零" else numerals
