"""Times of day: 晚上七点半, 差五分三点, 三點踏三, 9:30 pm."""

from collections.abc import Sequence
from datetime import timedelta
from functools import lru_cache
from typing import NamedTuple

import regex

from judou.text.numbers import DIGIT
from judou.values.quantities import WHOLE, whole_value
from judou.values.typed import Grain
from judou.values.wording import any_of, by_word


class DayPart(NamedTuple):
    """Hours count from the start of the day that is named, so 晚上一点 is at hour 25."""

    start: int
    end: int
    earliest: int
    """The first of the twelve hours that a clock time in this part can mean."""


_EVENING = 18
DAY_PARTS = by_word(
    {
        DayPart(0, 6, earliest=0): "凌晨",
        DayPart(0, 12, earliest=0): "am a.m a.m.",
        DayPart(5, 8, earliest=0): "清晨 黎明 拂晓 天亮 天光",
        DayPart(6, 12, earliest=1): (
            "早上 早晨 上午 早间 一早 一大早 大早上 清早 大清早 早 晨 朝早 朝头早 上昼 朝"
        ),
        DayPart(6, 18, earliest=6): "白天 日间 日头",
        DayPart(12, 12, earliest=10): "正午",
        DayPart(12, 14, earliest=10): "中午 午间 晌午",
        DayPart(12, 18, earliest=10): "晏昼",
        DayPart(12, 18, earliest=12): "下午 午后 下昼",
        DayPart(12, 24, earliest=12): "pm p.m p.m.",
        DayPart(17, 19, earliest=12): "傍晚 黄昏 挨晚",
        DayPart(18, 24, earliest=17): "晚上 晚间 夜晚 夜晚黑 晚黑 前半夜 上半夜 晚 夜",
        DayPart(21, 30, earliest=18): "夜里 夜间",
        DayPart(22, 26, earliest=18): "深夜",
        DayPart(24, 24, earliest=18): "午夜 子夜",
        DayPart(24, 27, earliest=18): "半夜 大半夜 后半夜 下半夜",
    }
)

_PART_NAME = any_of(DAY_PARTS)
_PART = rf"(?P<part>{_PART_NAME})"
_SHORT = (
    rf"还?[差争](?:(?P<short>{WHOLE})分钟?|(?P<short_quarters>[一1])刻钟?"
    rf"|(?P<short_fives>{WHOLE})个字)"
)
_MINUTES = (
    rf"(?P<half>[踏搭沓]?半)钟?|(?P<quarters>[一二两三123])(?:刻钟?|个骨)|{_SHORT}"
    rf"|[踏搭沓](?P<fives>{WHOLE})|(?P<fives>{WHOLE})个字"
    rf"|(?P<fives>(?!零){DIGIT})"  # Only Cantonese says 三點九. Mandarin says 三点零九.
    rf"|[过又]?(?P<minute>{WHOLE})(?:分钟?(?:(?P<second>{WHOLE})秒钟?|(?P<second>{WHOLE}))?)?"
)
_CLOCK = regex.compile(
    rf"{_PART}{{0,2}}[的嘅]?(?:(?:{_SHORT}到?)?(?P<hour>{WHOLE})"
    rf"(?:[点时](?:(?P<rough>[多几]钟?|[零来]钟|[零过]$|出头|松啲)|钟|{_MINUTES})?"
    rf"|(?::|(?<={_PART_NAME}[0-9]+)\.)(?P<minute>[0-9]{{2}})(?::(?P<second>[0-9]{{2}})|分)?|(?=[ap]))"
    rf"(?:[踏搭]?正|整|许)?{_PART}?)?(?:时[分候段])?"
)


class Clock(NamedTuple):
    readings: Sequence[timedelta]
    """Times after midnight. There are two when the words do not say which half of the day."""
    grain: Grain
    length: timedelta = timedelta()
    """How long a part of the day lasts, or a rough hour such as 七点多."""


@lru_cache(maxsize=4096)
def read_clock(words: str) -> Clock | None:
    """Read folded words as a time of day, or as a part of the day."""
    if not words or not (match := _CLOCK.fullmatch(words)):
        return None
    part = _day_part(match.captures("part"))
    if not match["hour"]:
        if not part:
            return None
        return Clock([timedelta(hours=part.start)], "hour", timedelta(hours=part.end - part.start))

    def count(group: str) -> int:
        return whole_value(match[group] or "0")

    try:
        hour, second = count("hour"), count("second")
        minute = count("minute") + 5 * count("fives") + 15 * count("quarters")
        minute += 30 * bool(match["half"])
        minute -= count("short") + 5 * count("short_fives") + 15 * count("short_quarters")
    except ValueError:
        return None
    if hour > 24 or abs(minute) > 59 or second > 59:
        return None
    if hour > 12 or (hour == 0 and part and part.end == 12):  # 早上零点 is not noon.
        hours = [hour]
    elif part:
        hours = [part.earliest + (hour - part.earliest) % 12]
    else:
        hours = [hour] if match["hour"][0] in "0零〇" else [hour, hour + 12]
    return Clock(
        [timedelta(hours=each, minutes=minute, seconds=second) for each in hours],
        "second" if match["second"] else "minute" if minute or match["minute"] else "hour",
        timedelta(hours=bool(match["rough"])),
    )


def _day_part(words: list[str]) -> DayPart | None:
    """Return the last part named. A morning after an evening is the next day's: 今晚凌晨."""
    parts = [DAY_PARTS[word] for word in words]
    if parts and parts[0].start >= _EVENING and parts[-1].end <= 12:
        return DayPart(*(hour + 24 for hour in parts[-1]))
    return parts[-1] if parts else None
