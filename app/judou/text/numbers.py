"""The grammar of Chinese numerals, on folded text. Everything that reads a number starts here."""

import re

import regex

DIGITS = "零一二三四五六七八九"
MAGNITUDES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
SHORT_FORMS = {"〇": "零", "幺": "一", "廿": "二十", "卅": "三十"}
UP_TO_TEN = frozenset([*DIGITS, "十"])
NUMERALS = frozenset([*DIGITS, *MAGNITUDES, *SHORT_FORMS, "两", "么"])
"""Every character that can be part of a number. 幺 folds to 么."""

_FULL_FORMS = str.maketrans({**SHORT_FORMS, "么": "一"})
_FIGURES = str.maketrans(DIGITS + "两", "01234567892")
_SLURRED_TEN = regex.compile("(?<=[三四五六七八九])廿")  # Cantonese 四廿五 is 45.

# Patterns. 幺, "one", folds to the 么 of 什么.
DIGIT = f"(?:[〇两{DIGITS}]|(?<![什怎这那多])么)"
NUMERAL = f"(?:{DIGIT}|[廿卅{''.join(MAGNITUDES)}])"
# Two neighbouring digits make a rough count: 两三百, 十七八.
TWO_GUESSES = regex.compile("(?:一两|[两二]三|三四|三五|四五|五六|六七|七八|八九)")

_COUNT = f"(?:[1-9]|(?![零〇]){DIGIT})"
_SECTION = (  # This is below 10,000, or any run of figures.
    f"(?:[零〇]?{_COUNT}?千)?(?:[零〇]?{_COUNT}?百)?(?:[零〇]?(?:{_COUNT}?十|[三四五六七八九]?廿|卅))?"
    f"(?:[零〇]?(?:[0-9]+|{_COUNT}))?"
)
_TWO_SECTIONS = f"{_SECTION}(?:万{_SECTION})?"
_QUANTITY = f"(?:{_SECTION}万亿)?{_TWO_SECTIONS}(?:亿{_TWO_SECTIONS})?"
_ANY_NUMERAL = f"(?:0|{NUMERAL})"  # In an outline, 0 stands for figures and a for a word.
# A new word or count may start inside a run: 两点|一是, 三十|一直, 三千|五个人.
_NEW_START = f"(?:一(?:[是直定起样共般齐]|块儿)|(?<=[百千万]){DIGIT}[个位人天月年])"
_RUN_ON = f"(?:(?!{_NEW_START}){_ANY_NUMERAL})"
SPELT_DIGIT = f"(?:(?!两|{_NEW_START}){DIGIT})"
# No mark goes inside a match. Every request meets this pattern, and `re` is the quicker to start.
UNBROKEN_NUMBER = re.compile(
    rf"(?:百分之|第|a(?={DIGIT}{{3}}))?{_ANY_NUMERAL}{_RUN_ON}*+(?:[点时分年月]{_RUN_ON}++)*+"
    r"(?:点半|[点时分秒年月日号楼室])?"
)
_OPEN_NUMBER = re.compile(rf"(?:百分之|{_ANY_NUMERAL}点?)$")


def may_go_on(outline: str) -> bool:
    """Tell whether an outline ends in a number that the next words could continue."""
    return bool(_OPEN_NUMBER.search(outline, len(outline) - 3))


def figures(numerals: str) -> str:
    """Swap each digit for its figure: 二〇二四 is 2024, and 廿五 is 2十5."""
    return _SLURRED_TEN.sub("十", numerals).translate(_FULL_FORMS).translate(_FIGURES)


def integer_value(numerals: str) -> int:
    """Add up a short run of numerals and figures, well formed or not: 二百九十八, 二九八, 3万5."""
    total, digits, place = 0, 0, 1
    for numeral in figures(numerals):
        if magnitude := MAGNITUDES.get(numeral):
            if magnitude > 10 * place:
                digits *= place  # 一千二万 is 1200万
            lower = total % magnitude  # 二十万: the 二十 is multiplied too
            total += ((lower + digits) or 1) * magnitude - lower
            digits, place = 0, magnitude // 10
        else:
            digits = digits * 10 + int(numeral)
            place = place if 0 < digits < 10 else 1
    return total + digits * place  # 一百八 is 180, but 一百零八 is 108


def is_one_quantity(numerals: str) -> bool:
    """Return whether a run is one counted number, unlike 两三百, 三十四十 and 二九八."""
    return bool(re.fullmatch(_QUANTITY, numerals))


def write_integer(value: int) -> str:
    """Write a whole number that is not negative as it is said: 10 is 十, and 108 一百零八."""
    return regex.sub("^一十", "十", _write_in_full(value))


def _write_in_full(value: int) -> str:
    for name, magnitude in reversed(MAGNITUDES.items()):
        count, rest = divmod(value, magnitude)
        if count:
            gap = "零" if rest < magnitude // 10 else ""
            return _write_in_full(count) + name + (gap + _write_in_full(rest) if rest else "")
    return DIGITS[value]
