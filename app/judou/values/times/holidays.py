"""The days off around a festival: 国庆期间, 五一假期, 春节第三天."""

from datetime import date, timedelta

import regex

from judou.values.quantities import WHOLE, whole_value
from judou.values.times.dates import find_periods
from judou.values.times.periods import Period

# These are the customary lengths in days. Each year's official dates may differ by a day or two.
_LENGTHS = {"国庆": 7, "春节": 7, "过年": 7, "农历新年": 7, "五一": 5, "劳动": 5, "圣诞": 2}
_NAME = regex.compile(rf"({'|'.join(_LENGTHS)})节?$")
_NATIONAL_DAY = regex.compile("(?<=^|年的?)十一$")
_HOLIDAY = regex.compile(
    rf"(?P<period>.+?)(?:放?假期?|小?长假|黄金周)?(?:期间)?"
    rf"(?:[的嘅]?(?:第(?P<nth>{WHOLE})|(?P<last>最[后尾]一))[天日])?"
)


def find_holidays(words: str, today: date, since: date) -> list[Period]:
    """Return what folded words can mean, in order. 期间 adds nothing to a period such as 三月."""
    if not (match := _HOLIDAY.fullmatch(words)) or match["period"] == words:
        return []
    name = _NATIONAL_DAY.sub("国庆", match["period"])
    periods = find_periods(name, today, since)
    if not (festival := _NAME.search(name)):
        return list(periods) if words == f"{name}期间" else []
    length = _LENGTHS[festival[1]]
    if match["nth"] or match["last"]:
        nth = whole_value(match["nth"]) if match["nth"] else length
        return [Period(each.start + timedelta(nth - 1), "day") for each in periods]
    return [each._replace(end=each.start + timedelta(length)) for each in periods]
