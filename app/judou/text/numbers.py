"""The grammar of Chinese numerals, on folded text. Everything that reads a number starts here."""

from collections.abc import Iterator, Sequence

import regex

from judou.text.units import Unit

DIGITS = "零一二三四五六七八九"
MAGNITUDES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
SHORT_FORMS = {"〇": "零", "幺": "一", "廿": "二十", "卅": "三十"}

_DIGIT_VALUES = {digit: value for value, digit in enumerate(DIGITS)} | {"两": 2}
_FULL_FORMS = str.maketrans({**SHORT_FORMS, "么": "一"})

# Patterns. 幺, "one", folds to the 么 of 什么.
DIGIT = f"(?:[〇两{DIGITS}]|(?<![什怎这那多])么)"
NUMERAL = f"(?:{DIGIT}|[廿卅{''.join(MAGNITUDES)}])"

_ANY_NUMERAL = f"(?:0|{NUMERAL})"  # 0 stands for a unit that starts with a figure
_UNBROKEN = regex.compile(
    rf"(?:百分之|第)?{_ANY_NUMERAL}++(?:[点时分年月]{_ANY_NUMERAL}++)*+"
    r"(?:点半|[点时分秒年月日号楼室])?"
)


def integer_value(numerals: str) -> int:
    """Add up a short run of numerals, well formed or not: 二百九十八 and 二九八 are both 298."""
    total, digits, place = 0, 0, 1
    for numeral in numerals.translate(_FULL_FORMS):
        if magnitude := MAGNITUDES.get(numeral):
            lower = total % magnitude  # 二十万: the 二十 is multiplied too
            total += ((lower + digits) or 1) * magnitude - lower
            digits, place = 0, magnitude // 10
        else:
            digits = digits * 10 + _DIGIT_VALUES[numeral]
            place = place if digits else 1
    return total + digits * place  # 一百八 is 180, but 一百零八 is 108


def inside_numbers(units: Sequence[Unit]) -> Iterator[int]:
    """Yield the index of each unit that the next one continues as a number, time or address."""
    outline = "".join(
        unit.key[0] if unit.han else "0" if unit.key[0].isdigit() else "a" for unit in units
    )
    for number in _UNBROKEN.finditer(outline):
        yield from range(number.start(), number.end() - 1)
