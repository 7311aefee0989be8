"""One spelling of a value, whatever its script, case, spacing and way of writing numbers."""

import re

import regex

from judou.text.folding import fold_han, fold_word

DIGITS = "零一二三四五六七八九"
NUMERALS = frozenset(DIGITS + "十")

_MAGNITUDES = {"十": 10, "百": 100, "千": 1000, "万": 10_000}
_NUMBER_FORMS = {
    **dict(zip("0123456789", DIGITS, strict=True)),
    **{"〇": "零", "幺": "一", "廿": "二十", "卅": "三十"},
}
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
    if len(numerals) <= _LONGEST_QUANTITY and not _MAGNITUDES.keys().isdisjoint(numerals):
        numerals = str(_quantity(numerals)).translate(_FOLDING)
    return "十" if numerals == "一零" else numerals


def _quantity(numerals: str) -> int:
    total, digits, place = 0, 0, 1
    for numeral in numerals:
        if magnitude := _MAGNITUDES.get(numeral):
            lower = total % magnitude  # 二十万: the 二十 is multiplied too
            total += ((lower + digits) or 1) * magnitude - lower
            digits, place = 0, magnitude // 10
        else:
            digits = digits * 10 + DIGITS.index(numeral)
            place = place if digits else 1
    return total + digits * place  # 一百八 is 180, but 一百零八 is 108
