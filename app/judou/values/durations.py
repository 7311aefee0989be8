"""Lengths of time: 两个半小时, 一年又三天, 三個字."""

from fractions import Fraction

import regex

from judou.values.quantities import NUMBER, WHOLE, number_value
from judou.values.wording import any_of, by_word

DAY = 86_400
SECONDS = {
    "year": 365 * DAY,
    "quarter": 90 * DAY,
    "month": 30 * DAY,
    "week": 7 * DAY,
    "day": DAY,
    "hour": 3600,
    "quarter hour": 900,
    "five minutes": 300,
    "minute": 60,
    "second": 1,
}

DURATION_UNITS = by_word(
    {
        "year": "年",
        "quarter": "季 季度",
        "month": "月",
        "week": "周 星期 礼拜",
        "day": "天 日 整天 晚 晚上 夜 宿",
        "hour": "小时 时 钟 钟头 h",
        "quarter hour": "刻 刻钟 骨",
        "five minutes": "字",
        "minute": "分 分钟 min",
        "second": "秒 秒钟 s",
    }
)
_NEXT_SMALLER = {"hour": "minute", "minute": "second"}
_PART = regex.compile(
    rf"[又零]??(?:(?P<count>{NUMBER})(?:[个粒](?P<half>半)?)?|(?P<half>半)[个粒]?"
    r"|(?P<one>[个粒])(?P<half>半)|(?P<one>成)[个粒]?|(?P<one>个)(?=钟))"
    rf"(?P<unit>{any_of(DURATION_UNITS)})(?:(?P<half>半)(?:钟|(?![个小天日分秒月])))?"
    rf"|(?P<one>)(?P<unit>[年分])(?P<half>半)钟?"  # Cantonese drops the 一: 年半, 分半鐘
)
_NIGHTS = regex.compile(rf"(?<=[天日]){WHOLE}[夜晚]$")  # 三日兩夜 lasts three days
_BARE_COUNT = regex.compile(WHOLE)


def read_duration(words: str) -> Fraction | None:
    """Read folded words as seconds, with 30 days to a month and 365 to a year."""
    parts = duration_parts(_NIGHTS.sub("", words))
    return total_seconds(parts) if parts else None


def total_seconds(parts: dict[str, Fraction]) -> Fraction:
    return sum((count * SECONDS[unit] for unit, count in parts.items()), Fraction())


def duration_parts(words: str) -> dict[str, Fraction]:
    """Count each unit in folded words, largest first. Return nothing for other words."""
    parts: dict[str, Fraction] = {}
    at, last = 0, ""
    try:
        while match := _PART.match(words, at):
            unit = DURATION_UNITS[match["unit"]]
            if last and SECONDS[unit] >= SECONDS[last]:
                return {}
            count = number_value(match["count"] or ("0" if match["one"] is None else "1"))
            parts[unit] = count + Fraction(bool(match["half"]), 2)
            at, last = match.end(), unit
        if last in _NEXT_SMALLER and _BARE_COUNT.fullmatch(words, at):  # 一小时二十
            return parts | {_NEXT_SMALLER[last]: number_value(words[at:])}
    except ValueError:
        return {}
    return parts if at == len(words) else {}
