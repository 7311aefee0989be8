"""Moments: a date and a time of day together, or a distance from now."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

import regex

from judou.text.numbers import DIGIT
from judou.values.durations import DAY, SECONDS, duration_parts, total_seconds
from judou.values.quantities import WHOLE
from judou.values.times.clock import Clock, read_clock
from judou.values.times.dates import find_periods
from judou.values.times.holidays import find_holidays
from judou.values.times.periods import MONTHS, Period, add_months
from judou.values.typed import Grain

_NOW = regex.compile(
    "现[在时]|此[刻时]|目前|当[下前]|这会儿?|马上|立[刻即]|即刻|[而依宜]家|家下|眼下"
)
_SAME_TIME = regex.compile("(?P<day>.+?)[的嘅]?(?:(?:[这呢]|同一)个?时[候间刻]|此[刻时]|现在)")
_FROM_NOW = regex.compile(
    r"(?:再?[过迟隔等]多?|还有|仲有)(?P<length>.+?)(?:[之以]?后)?"
    r"|(?P<length>.+?)[之以过]?(?:后|(?P<ago>前))(?:的今[天日])?"
)
_UP_TO_OR_FROM_NOW = regex.compile(
    r"(?:未来|接下来|今后|之后|嚟紧|(?P<ago>过去|最?近))[的嘅]?[这呢]?(?P<length>.+?)[之以]?内?"
    r"|(?P<length>.+?)[之以]?内"
)
_FROM_DAY = regex.compile(
    r"(?P<day>.+?)[的嘅]?"
    r"(?:[之以]?(?:后|(?P<ago>前))[的嘅]?第?(?P<length>.+[天日])|(?P<ago>前)夕|[次翌]日)"
)
# These name a month, an hour or a year, so 五月前 is "before May" and not "five months ago".
_NO_LENGTH = regex.compile(rf"(?!两){WHOLE}[月时]|(?:0[0-9]|{DIGIT}{{2}})年")
_WEEKS_AWAY = regex.compile(
    r"(?P<length>.+?(?:周|星期|礼拜))[之以]?(?:后|(?P<ago>前))[的嘅]?(?P<weekday>(?:周|星期|礼拜).)"
)
_FULL_FORMS = [
    (regex.compile(short), full)
    for short, full in (
        ("(?<=^(?:[今明听昨琴寻噚]|大*[前后]))(?=[早晨朝晚夜])", "天"),  # 今晚 is 今天晚.
        ("(?<=.)(?:[当那这嗰][天日]|[当那嗰](?=晚)|正日|的时候)", ""),  # 中秋那天 is 中秋.
        ("^整个|(?<=[天日])(?:全|一?整|成)[天日]$", ""),  # 明天全天 is 明天.
        (f"(?<=(?:平安|万圣|大年)夜)(?={WHOLE})", "晚"),  # 平安夜八点 is in the evening.
    )
]
_INSIDE_FIGURES = regex.compile("(?<=[0-9])[0-9]")
_TONIGHT = regex.compile("今[天日]?[晚夜]")
_SMALL_HOURS = range(5)
_WAKING_HOURS = range(7, 19)
_DAYS_BACK = (
    0,
    7,
    62,
    366,
    4 * 366,
)  # A weekday, a day of the month or a date comes round in these.


class Time(NamedTuple):
    start: datetime
    grain: Grain
    end: datetime | None = None
    alternatives: tuple[datetime, ...] = ()


def find_readings(words: str, now: datetime, since: datetime) -> list[list[Time]]:
    """Return a list of times for each half of the day that the words can mean, likeliest first.

    Each list is in order. Words such as 周五, which do not say which week, count from `since`.
    """
    for short, full in _FULL_FORMS:
        words = short.sub(full, words)
    if times := _near_now(words, now):
        return [times]
    if periods := _periods(words, now, since):
        return [[_as_time(period, now) for period in periods]]
    for cut in range(len(words)):  # Only reading both sides parts 周三十点 or 下周二十点.
        if _INSIDE_FIGURES.match(words, cut) or not (clock := read_clock(words[cut:])):
            continue
        if days := _days(words[:cut].rstrip("的嘅 ,t"), now, since):
            if _TONIGHT.match(words) and now.hour in _SMALL_HOURS:
                days.insert(0, days[0] - timedelta(1))  # Tonight began yesterday.
            return _on_days(clock, days, now)
    return []


def find_past_readings(words: str, now: datetime) -> list[list[Time]]:
    """Return what `find_readings` does, but with the weeks, months and years before this one."""
    halves: dict[int, set[Time]] = {}
    for days in _DAYS_BACK:
        for times in find_readings(words, now, since=now - timedelta(days)):
            halves.setdefault(times[0].start.hour, set()).update(times)

    def unlikelihood(times: list[Time]) -> tuple[bool, bool, timedelta]:
        start = last_begun(times, now).start
        may_be_today = any(each.start.date() == now.date() for each in times)
        return start > now, not may_be_today and start.hour not in _WAKING_HOURS, abs(now - start)

    return sorted(
        (sorted(times, key=lambda each: each.start) for times in halves.values()), key=unlikelihood
    )


def last_begun(times: list[Time], now: datetime) -> Time:
    return next((each for each in reversed(times) if each.start <= now), times[0])


def first_not_over(times: list[Time], now: datetime) -> Time:
    return next((each for each in times if not _is_over(each, now)), times[-1])


def _near_now(words: str, now: datetime) -> list[Time]:
    """Read 现在, 明天这个时候, 半小时后 or 未来三天."""
    if _NOW.fullmatch(words):
        return [Time(now, "second")]
    if match := _SAME_TIME.fullmatch(words):
        days = _days(match["day"], now, now)
        return [Time(datetime.combine(day, now.timetz()), "minute") for day in days]
    if (match := _UP_TO_OR_FROM_NOW.fullmatch(words)) and (other := _shift(match, now)):
        start, end = sorted([now, other.start])
        return [Time(start, other.grain, end)]
    if (match := _FROM_NOW.fullmatch(words)) and (other := _shift(match, now)):
        return [] if other.grain == "day" else [other]
    return []


def _shift(match: regex.Match[str], start: datetime) -> Time | None:
    """Move from `start` by the match's `length`, backwards if it has `ago`."""
    length = match["length"] or "一天"
    parts = duration_parts(length)
    if not parts or _NO_LENGTH.fullmatch(length) or parts.get("year", 0) >= 1000:
        return None
    sign = -1 if match["ago"] else 1
    months, rest = divmod(sum(parts.get(unit, 0) * each for unit, each in MONTHS.items()), 1)
    parts = {unit: count for unit, count in parts.items() if unit not in MONTHS}
    seconds = total_seconds(parts) + rest * SECONDS["month"]
    start = datetime.combine(add_months(start.date(), sign * int(months)), start.timetz())
    if parts.keys() <= {"week", "day"} and parts.get("day", 0) % 1 == 0:
        return Time(start + sign * timedelta(int(seconds // DAY)), "day")
    # Hours are elapsed time, which differs from the clock's when summer time starts or ends.
    moved = start.astimezone(UTC) + sign * timedelta(seconds=float(seconds))
    return Time(moved.astimezone(start.tzinfo), "second" if "second" in parts else "minute")


def _periods(words: str, now: datetime, since: datetime) -> Sequence[Period]:
    """Read a date by its name, or by its distance from another: 三天后, 中秋节前一天."""
    if periods := find_periods(words, now.date(), since.date()):
        return periods
    if periods := find_holidays(words, now.date(), since.date()):
        return periods
    if (match := _WEEKS_AWAY.fullmatch(words)) and (week := _shift(match, now)):
        return find_periods(f"这{match['weekday']}", week.start.date(), week.start.date())
    if match := _FROM_NOW.fullmatch(words):
        origins = [now]
    elif match := _FROM_DAY.fullmatch(words):
        origins = [_midnight(day, now) for day in _days(match["day"], now, since)]
    else:
        return []
    moved = (_shift(match, origin) for origin in origins)
    return [Period(each.start.date(), "day") for each in moved if each and each.grain == "day"]


def _days(words: str, now: datetime, since: datetime) -> list[date]:
    if not words:  # Yesterday's 晚上一点 may be still to come.
        return [since.date() + timedelta(ahead) for ahead in (-1, 0, 1)]
    return [day for period in _periods(words, now, since) for day in period.days()]


def _on_days(clock: Clock, days: list[date], now: datetime) -> list[list[Time]]:
    """Put the nearer half first if the day may be today, and otherwise the one in waking hours."""
    readings = [
        [
            Time(start, clock.grain, start + clock.length if clock.length else None)
            for start in (_midnight(day, now) + reading for day in days)
        ]
        for reading in clock.readings
    ]

    def unlikelihood(times: list[Time]) -> tuple[bool, timedelta]:
        chosen = first_not_over(times, now)
        unlikely = (
            _is_over(chosen, now) if now.date() in days else chosen.start.hour not in _WAKING_HOURS
        )
        return unlikely, abs(chosen.start - now)

    return sorted(readings, key=unlikelihood)


def _as_time(period: Period, now: datetime) -> Time:
    end = _midnight(period.end, now) if period.end else None
    return Time(_midnight(period.start, now), period.grain, end)


def _midnight(day: date, now: datetime) -> datetime:
    return datetime.combine(day, time(), now.tzinfo)


def _is_over(moment: Time, now: datetime) -> bool:
    start, grain, end, _ = moment
    if end:
        return end <= now
    if grain in MONTHS:
        return add_months(start.date(), MONTHS[grain]) <= now.date()
    return start + timedelta(seconds=SECONDS[grain] if SECONDS[grain] >= DAY else 1) <= now
