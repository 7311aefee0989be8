"""Times: a moment such as 聽日下晝三點, or a range between two moments such as 七点到九点."""

from collections.abc import Iterator
from datetime import datetime, timedelta

import regex

from judou.text.numbers import NUMERAL, TWO_GUESSES
from judou.values.quantities import WHOLE
from judou.values.times.moments import (
    Time,
    find_past_readings,
    find_readings,
    first_not_over,
    last_begun,
)

__all__ = ["Time", "read_time"]

_RANGE = regex.compile(r"(?:自?从|由|自)?(?P<ends>.+?)(?P<between>[之期]?间)?(?:为?止)?")
_LINK = regex.compile(r"(?:开始|起)?(?:一直)?[到至]|[-–—~]|(?P<and>[和与跟]|同(?!一))")
_COUNT = regex.compile(WHOLE)
_UNIT = regex.compile(rf"{WHOLE}([点时号日月年]|[ap]\.?m)")
_WEEKDAY = regex.compile("(?:周|星期|礼拜)(?=.$)")
_NEXT_DAY = regex.compile("^(?:第二[天日]|[次翌隔][天日]|第二(?=朝))的?")
_UNSAID_LINKS = [
    (regex.compile(short), full)
    for short, full in (
        ("^([昨今明])([今明后])两?([天日年])$", r"\1\3到\2\3"),  # 今明两天
        (f"(?<!{NUMERAL})(?={TWO_GUESSES.pattern}点)(.)", r"\1到"),  # 七八点
    )
]
_SOON = timedelta(31)


def read_time(words: str, now: datetime, *, past: bool = False) -> Time | None:
    """Read folded words. Where they leave a choice, take the first time that is not over.

    With `past`, take the latest that has begun.
    """
    try:
        readings = _read_moment(words, now, past) or _read_range(words, now, past)
    except (ValueError, OverflowError):  # The time lies beyond the calendar's years.
        return None
    if not readings:
        return None
    return readings[0]._replace(alternatives=tuple(other.start for other in readings[1:]))


def _read_moment(words: str, now: datetime, past: bool) -> list[Time]:
    if past:
        return [last_begun(times, now) for times in find_past_readings(words, now)]
    return [first_not_over(times, now) for times in find_readings(words, now, since=now)]


def _read_range(words: str, now: datetime, past: bool) -> list[Time]:
    """Return a range's readings. Only the shortest count, so 九点到下午五点 starts at 9:00."""
    for first, last in _find_ends(words):
        if past:
            starts = _read_moment(first, now, past)
            times = [time._replace(end=_read_end(last, time.start, now)) for time in starts]
        else:
            times = [_choose_range(each, last, now) for each in find_readings(first, now, now)]
        ranges = [(time.end - time.start, time) for time in times if time.end]
        shortest = [time for length, time in ranges if length == min(ranges)[0]]
        if shortest:  # 九点到五点 is likelier a working day than a night.
            return sorted(shortest, key=_passes_midnight)
    return []


def _choose_range(starts: list[Time], last: str, now: datetime) -> Time:
    """Take the next range if it starts soon, or else one under way: 一月到六月 in March."""
    chosen = first_not_over(starts, now)
    if chosen.start - now > _SOON and chosen != starts[0]:
        earlier = starts[starts.index(chosen) - 1]
        if (end := _read_end(last, earlier.start, now)) and now <= end < chosen.start:
            chosen = earlier
    return chosen._replace(end=_read_end(last, chosen.start, now))


def _find_ends(words: str) -> Iterator[tuple[str, str]]:
    """Yield each way to part the words into two ends, with what one borrows from the other."""
    for short, full in _UNSAID_LINKS:
        words = short.sub(full, words)
    if not (match := _RANGE.fullmatch(words)):
        return
    ends = match["ends"]
    for link in _LINK.finditer(ends):
        if link["and"] and not match["between"]:
            continue
        first, last = ends[: link.start()], _NEXT_DAY.sub("", ends[link.end() :])
        if (week := _WEEKDAY.search(first)) and len(last) == 1:  # 周一到五
            last = week[0] + last
        yield first, last
        if _COUNT.fullmatch(first[-1:]) and (unit := _UNIT.match(last)):  # 七到九点
            yield first + unit[1], last


def _read_end(words: str, start: datetime, now: datetime) -> datetime | None:
    """Return the first time after `start` that the words can mean."""
    readings = find_readings(words, now, since=start)
    ends = (time.end or time.start for choices in readings for time in choices)
    return min((end for end in ends if end > start), default=None)


def _passes_midnight(time: Time) -> bool:
    return time.end is not None and time.end.date() != time.start.date()
