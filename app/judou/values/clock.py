"""Times of day: 晚上七点半, 差五分三点, 三點踏三, 9:30 pm."""

from datetime import timedelta
from typing import NamedTuple

import regex

from judou.text.numbers import DIGIT
from judou.values.quantities import WHOLE, whole_value
from judou.values.typed import Grain
from judou.values.wording import any_of, by_word

DAY_PARTS = by_word(
    {
        "dawn": "凌晨 清晨",
        "morning": "早上 早晨 上午 早间 一早 清早 朝早 朝头早 上昼 早 晨 朝 am a.m a.m.",
        "noon": "中午 正午 午间 晏昼",
        "afternoon": "下午 午后 下昼 傍晚 黄昏 挨晚 pm p.m p.m.",
        "night": "晚上 晚间 夜晚 夜里 夜间 深夜 夜晚黑 晚黑 晚 夜",
        "midnight": "半夜 午夜",
    }
)
# The first of the twelve hours that a part of the day can mean. 晚上一点 is 25:00.
_FIRST_HOUR = {"dawn": 0, "morning": 1, "noon": 10, "afternoon": 12, "night": 17, "midnight": 18}
_OWN_HOUR = {"noon": 12, "midnight": 24}

_PART = rf"(?P<part>{any_of(DAY_PARTS)})"
_SHORT = rf"[差争](?:(?P<short>{WHOLE})分钟?|(?P<short_quarters>[一1])刻)"
_MINUTES = (
    rf"(?P<half>[踏搭沓]?半)钟?|(?P<quarters>[一三13])(?:刻钟?|个骨)|{_SHORT}"
    rf"|[踏搭沓](?P<fives>{WHOLE})|(?P<fives>{WHOLE})个字"
    rf"|(?P<fives>(?!零){DIGIT})"  # only Cantonese says 三點九; Mandarin says 三点零九
    rf"|过?(?P<minute>{WHOLE})(?:分钟?(?:(?P<second>{WHOLE})秒?)?)?"
)
_CLOCK = regex.compile(
    rf"{_PART}{{0,2}}的?(?:(?:{_SHORT})?(?P<hour>{WHOLE})"
    rf"(?:[点时](?:[多几]?钟|[多几]|零钟|{_MINUTES})?|:(?P<minute>[0-9]{{2}})(?::(?P<second>[0-9]{{2}}))?|(?=[ap]))"
    rf"(?:[踏搭]?正|整)?{_PART}?)?"
)


class Clock(NamedTuple):
    readings: list[timedelta]
    """Times after midnight. There are two when the words do not say which half of the day."""
    grain: Grain


def read_clock(words: str) -> Clock | None:
    """Read folded words. A part of the day with no hour, such as 下午, is as exact as its day."""
    if not words or not (match := _CLOCK.fullmatch(words)):
        return None
    part = DAY_PARTS.get(match["part"])
    if not match["hour"]:
        if part in _OWN_HOUR:
            return Clock([timedelta(hours=_OWN_HOUR[part])], "hour")
        return Clock([timedelta()], "day") if part else None

    def count(group: str) -> int:
        return whole_value(match[group] or "0")

    try:
        hour, second = count("hour"), count("second")
        minute = count("minute") + 5 * count("fives") + 15 * count("quarters")
        minute += 30 * bool(match["half"]) - count("short") - 15 * count("short_quarters")
    except ValueError:
        return None
    if hour > 24 or abs(minute) > 59 or second > 59:
        return None
    if hour > 12:
        hours = [hour]
    elif part:
        hours = [_FIRST_HOUR[part] + (hour - _FIRST_HOUR[part]) % 12]
    else:
        hours = [hour] if match["hour"][0] in "0零" else [hour, hour + 12]
    exact_minute = minute or match["minute"]
    return Clock(
        [timedelta(hours=each, minutes=minute, seconds=second) for each in hours],
        "second" if match["second"] else "minute" if exact_minute else "hour",
    )
