"""Numbers and ordinals, in numerals, figures or both."""

from fractions import Fraction
from math import prod

import regex

from judou.text.numbers import (
    DIGIT,
    MAGNITUDES,
    NUMERAL,
    TWO_GUESSES,
    figures,
    integer_value,
    is_one_quantity,
)

MEASURES = (
    "个位人名口只条张件份杯碗碟瓶支枝盒包袋箱罐桶台部架辆间套栋层楼号页本篇首集期章节"
    "次遍趟回下场班站格档级度岁倍斤磅克吨升米尺寸里双对副串块片粒颗根把头匹棵朵封项样种款天日晚年分"
    "嚿旧碌啖底"  # Cantonese
)

# What makes a count rough: 三十几, 一百来个, 五块多, 一个多小时, 廿零蚊, 個零鐘.
ROUGH = regex.compile(
    rf"(?<=[0-9]|{NUMERAL}|[{MEASURES}元蚊钟时秒周月])[多几余]|(?<=[0十廿卅百千万亿])来"
    r"|(?<=[十廿卅百千万个粒])零(?![0-9一二两三四五六七八九十])|[几数](?=[十廿百千万亿])(?<!倒数)"
)

# Patterns for other values to build on.
WHOLE = rf"(?:[0-9]|{NUMERAL})+"
_INTEGER = rf"(?:[0-9]|{NUMERAL})(?:[0-9兆]|{NUMERAL}|(?<=[0-9]),(?=[0-9]{{3}}))*"
NUMBER = rf"(?>(?:(?:{_INTEGER})?\.[0-9]+|{_INTEGER}(?:点(?:[0-9]|{DIGIT})+)?)[十百千万亿兆]*)"

_DECIMAL = regex.compile(r"([^.点]*)[.点]([^十百千万亿]+)(.*)")
_SIGN = "(?:[-+负正]|零下|摄氏)"
_QUANTITY = regex.compile(
    rf"(?P<sign>{_SIGN})?(?:(?P<whole>{NUMBER})[又 ])?"
    rf"(?:(?P<under>{NUMBER})分之(?P<sign>{_SIGN})?(?P<over>{NUMBER})"
    rf"|(?P<over>{NUMBER})(?:/(?P<under>{NUMBER})|e(?P<exponent>[-+]?[0-9]{{1,2}}))?"
    r"|一?(?P<half>半))"
    rf"(?P<scale>[百打成km%]|万|°c?)?(?:(?:[公毫千厘]|摄氏)?[{MEASURES}]"
    rf"(?:(?P<half>半)|(?<=[度米])(?P<places>(?:[0-9]|{DIGIT}){{1,2}})$|(?!{NUMERAL})\p{{L}})?"
    rf"(?:(?!{NUMERAL})\p{{L}}){{0,2}})?"
)
_SCALES: dict[str, int | Fraction] = {
    "打": 12,
    "成": Fraction(1, 10),
    "%": Fraction(1, 100),
    "k": 1000,
    "m": 10**6,
}

_COUNTED_THING = rf"(?:(?!{NUMERAL}|第)\p{{L}}){{0,5}}"
_BACKWARDS = (
    "(?:倒数|倒着数|最后|最尾|尾|[从由](?:后|下|尾|最后)面?(?:往[前上]|开始)?数起?[上嚟来]*)"
)
_LAST = regex.compile(rf"(?:最(?:后|尾|末|下|底下?|低)|末尾?)[面边]?[的嘅那嗰]?一?{_COUNTED_THING}")
_FIRST = regex.compile(
    rf"(?:(?:最(?:前|上|顶|先|开始)[面边]?[的嘅那嗰]?|首)一?|头一){_COUNTED_THING}"
)
_NTH = regex.compile(
    rf"(?:(?P<back>{_BACKWARDS})[的嘅]?第?|(?:正数|顺数|排)?第)(?!两)(?P<n>{WHOLE}){_COUNTED_THING}"
    rf"|(?!两)(?P<n>{WHOLE})(?:[{MEASURES}]|st|nd|rd|th)?"
)
_SEVERAL = regex.compile(rf"几|^最[后尾][的嘅]?(?![一1](?!{WHOLE})){WHOLE}")  # 最后三个
_SAID_TWICE = regex.compile("孖(.)")
_GROUP_BREAK = regex.compile(r"[-–—\s,、()]")
_SPOKEN_DIGITS = str.maketrans("洞拐", "07")


def number_value(number: str) -> Fraction:
    """Return the value of a match of `NUMBER`. Raise ValueError for such runs as 两三百."""
    number = number.replace(",", "").replace("万万", "亿").replace("兆", "万亿")
    if decimal := _DECIMAL.fullmatch(number):
        whole, places, magnitudes = decimal.groups()
        value = (whole_value(whole) if whole else 0) + Fraction(f"0.{figures(places)}")
        return value * prod(MAGNITUDES[magnitude] for magnitude in magnitudes)
    return Fraction(whole_value(number))


def whole_value(whole: str) -> int:
    """Return the value of a match of `WHOLE`. Raise ValueError if it is not one number."""
    spelt_out = figures(whole).isdecimal() and not TWO_GUESSES.fullmatch(whole)
    if not (spelt_out or is_one_quantity(whole)):
        raise ValueError(f"{whole} is not one number")
    return integer_value(whole)


def read_number(words: str) -> Fraction | None:
    """Read folded words such as 一万二, 负三点五, 三分之二, 半打, 四位 or 三十七度五."""
    if not (match := _QUANTITY.fullmatch(words)):
        return None
    try:
        value = number_value(match["over"] or "0") / number_value(match["under"] or "1")
        value += number_value(match["whole"] or "0") + Fraction(len(match.captures("half")), 2)
        value += Fraction(f"0.{figures(match['places'] or '0')}")
    except (ValueError, ZeroDivisionError):
        return None
    if match["whole"] and not match["under"]:
        return None
    minuses = sum(sign in ("-", "负", "零下") for sign in match.captures("sign"))
    scale = _SCALES.get(match["scale"]) or MAGNITUDES.get(match["scale"], 1)
    return value * scale * Fraction(10) ** int(match["exponent"] or 0) * Fraction(-1) ** minuses


def read_digits(words: str) -> str | None:
    """Read a number that is said digit by digit: 幺三八零零, 九一孖二 or 6628."""
    digits = _SAID_TWICE.sub(r"\1\1", figures(_GROUP_BREAK.sub("", words)))
    digits = digits.translate(_SPOKEN_DIGITS)
    return digits if digits.isascii() and digits.isdecimal() else None


def read_ordinal(words: str) -> int | None:
    """Read 第廿一個 as 21, and count back from the end: 最后一条 is -1 and 倒数第二个 -2."""
    if _SEVERAL.search(words):
        return None
    if _FIRST.fullmatch(words):
        return 1
    if _LAST.fullmatch(words):
        return -1
    if not (match := _NTH.fullmatch(words)):
        return None
    try:
        return whole_value(match["n"]) * (-1 if match["back"] else 1) or None
    except ValueError:
        return None
