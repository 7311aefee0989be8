"""Points in time: a date and a clock time together, or a distance from now."""

from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

import regex

from judou.values.clock import read_clock
from judou.values.dates import Period, add_months, find_periods
from judou.values.durations import DAY, SECONDS, duration_parts, total_seconds
from judou.values.typed import Grain
from judou.values.wording import fold_value

_NOW = regex.compile("现在|此刻|目前|马上|立刻|立即|即刻|[而依宜]家|家下")
_FROM_NOW = regex.compile(
    r"再?[过迟](?P<length>.+?)(?:[之以]?后)?|(?P<length>.+?)[之以]?(?:后|(?P<ago>前))"
)
_DAY_IN_PART = regex.compile(
    "(?<=^(?:[今明听昨琴寻噚]|大*[前后]))(?=[早晨朝晚夜])"
)  # 今晚 is 今天晚
_MONTHS = {"year": 12, "quarter": 3, "month": 1}
_WAKING_HOUR = timedelta(hours=7)


class Time(NamedTuple):
    start: datetime
    grain: Grain


def read_time(text: str, now: datetime) -> Time | None:
    """Where the words leave a choice, take the first time that is not over."""
    words = _DAY_IN_PART.sub("天", fold_value(text))
    if _NOW.fullmatch(words):
        return Time(now, "second")
    try:
        choices = _from_now(words, now) or _on_calendar(words, now)
        return next(
            (each for each in choices if _end(each) > now), choices[-1] if choices else None
        )
    except (ValueError, OverflowError):  # beyond the calendar's years
        return None


def _from_now(words: str, now: datetime) -> list[Time]:
    if not (match := _FROM_NOW.fullmatch(words)) or not (parts := duration_parts(match["length"])):
        return []
    if parts.get("year", 0) >= 1000:  # 2015年前 is "before 2015"
        return []
    sign = -1 if match["ago"] else 1
    months, rest = divmod(sum(parts.get(unit, 0) * each for unit, each in _MONTHS.items()), 1)
    parts = {unit: count for unit, count in parts.items() if unit not in _MONTHS}
    seconds = total_seconds(parts) + rest * SECONDS["month"]
    day = add_months(now.date(), sign * int(months))
    if parts.keys() <= {"week", "day"} and parts.get("day", 0) % 1 == 0:
        return [Time(_midnight(day + sign * timedelta(int(seconds // DAY)), now), "day")]
    start = datetime.combine(day, now.timetz()).astimezone(UTC)  # elapsed time, not the clock's
    start += sign * timedelta(seconds=float(seconds))
    return [Time(start.astimezone(now.tzinfo), "second" if "second" in parts else "minute")]


def _on_calendar(words: str, now: datetime) -> list[Time]:
    if periods := find_periods(words, now.date()):
        return [Time(_midnight(start, now), grain) for start, grain in periods]
    for cut in range(len(words)):  # only reading both sides parts 周三十点 or 下周二十点
        if (clock := read_clock(words[cut:])) and (
            days := _days(words[:cut].rstrip("的嘅 ,t"), now)
        ):
            readings = clock.readings
            if cut and len(readings) > 1 and days != [now.date()]:
                readings = [next(each for each in readings if each >= _WAKING_HOUR)]
            return [Time(_midnight(d, now) + each, clock.grain) for d in days for each in readings]
    return []


def _days(words: str, now: datetime) -> list[date]:
    if not words:  # from yesterday, whose 晚上一点 may be still to come
        return [now.date() + timedelta(ahead) for ahead in (-1, 0, 1)]
    periods = [Period(start.date(), grain) for start, grain in _from_now(words, now)]
    return [start for start, grain in periods or find_periods(words, now.date()) if grain == "day"]


def _midnight(day: date, now: datetime) -> datetime:
    return datetime.combine(day, time(), now.tzinfo)


def _end(period: Time) -> datetime:
    start, grain = period
    if grain in _MONTHS:
        return _midnight(add_months(start.date(), _MONTHS[grain]), start)
    return start + timedelta(seconds=SECONDS[grain] if SECONDS[grain] >= DAY else 1)
