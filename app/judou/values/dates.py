"""Days, weeks, months and years, by name or from today: 下周五, 聽日, 明年三月."""

from calendar import monthrange
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

import regex

from judou.text.numbers import figures
from judou.values.quantities import WHOLE, whole_value
from judou.values.typed import Grain
from judou.values.wording import any_of, by_word

_DAYS_AHEAD = {"今": 0, "明": 1, "听": 1, "后": 2, "前": -2} | dict.fromkeys("昨琴寻噚", -1)
_YEARS_AHEAD = {"今": 0, "本": 0, "明": 1, "出": 1, "来": 1, "后": 2, "去": -1, "旧": -1, "前": -2}
_HOLIDAYS = by_word(
    {
        "1月1日": "元旦 元旦节 新年",
        "2月14日": "情人节",
        "3月8日": "妇女节",
        "3月12日": "植树节",
        "4月1日": "愚人节",
        "5月1日": "劳动节 五一 五一节 五一劳动节",
        "5月4日": "青年节",
        "5月第2个周日": "母亲节",
        "6月1日": "儿童节 六一 六一儿童节",
        "6月第3个周日": "父亲节",
        "9月10日": "教师节",
        "10月1日": "国庆 国庆节 国庆日",
        "10月31日": "万圣节 万圣夜",
        "11月11日": "双十一 光棍节",
        "11月第4个周四": "感恩节",
        "12月24日": "平安夜",
        "12月25日": "圣诞 圣诞节",
    }
)
_HOLIDAY = regex.compile(rf"(?<=^|年|的){any_of(_HOLIDAYS)}$")
_FULL_FORMS = (
    ("^(?:嚟紧|接下来的?)[呢这]?个?", ""),  # the coming one is taken anyway
    ("^(?=月[底尾末]$)", "本"),
    ("(?:^年|(?<=年)年?)[底尾末]$", "12月底"),
    ("(?<=.月)[初头]$", ""),
)

_STEPS = "(?P<steps>上+|下+|这|本|今|呢)一?个?"
_WEEK = "(?:周|星期|礼拜)"
_WEEKDAY = "(?P<weekday>[1-7一二三四五六七日天末尾])"
_YEAR = (
    rf"(?:(?:公元|(?P<republic>民国))?(?P<year>{WHOLE})"
    rf"|(?P<far>大*)(?P<named_year>{any_of(_YEARS_AHEAD)})|(?P<year_steps>上+|下+|这|呢)一?)年的?"
)
_NAMED_DAY = regex.compile(rf"(大*)({any_of(_DAYS_AHEAD)})(?:天|日|儿个?)")
_IN_WEEK = regex.compile(rf"(?:{_STEPS}{_WEEK}的?|(?={_WEEK}.))(?:{_WEEK}?{_WEEKDAY})?")
_IN_YEAR = regex.compile(
    rf"(?:{_YEAR})?(?:(?:(?P<month>{WHOLE})|(?P<month>元)|{_STEPS})月份?的?)?"
    rf"(?:(?P<day>{WHOLE})(?:[日号]|(?<=月{WHOLE}))(?:\(?{_WEEK}.\)?)?|(?<=月)(?P<end>底|尾|末|最后一[天日])"
    rf"|(?<=月的?)(?:第(?P<nth>{WHOLE})|(?P<last>最后一))个?{_WEEK}{_WEEKDAY}?"
    rf"|(?<!月的?)第?(?P<quarter>[1-4一二三四])个?季度?)?"
)
_IN_FIGURES = regex.compile(r"(?:([0-9]{4}|[0-9]{2})[-/.])?([0-9]{1,2})[-/.]([0-9]{1,2})")


class Period(NamedTuple):
    start: date
    grain: Grain


def find_periods(words: str, today: date) -> list[Period]:
    """What folded words can mean, earliest first, from the period that holds today if unsaid."""
    words = _HOLIDAY.sub(lambda holiday: _HOLIDAYS[holiday[0]], words)
    for short, full in _FULL_FORMS:
        words = regex.sub(short, full, words)
    if match := _IN_FIGURES.fullmatch(words):
        words = f"{match[1] + '年' if match[1] else ''}{match[2]}月{match[3]}日"
    if match := _NAMED_DAY.fullmatch(words):
        return [Period(today + timedelta(_further(_DAYS_AHEAD[match[2]], match[1])), "day")]
    if match := _IN_WEEK.fullmatch(words):
        return _in_week(match, today)
    if words and (match := _IN_YEAR.fullmatch(words)):
        with suppress(ValueError):  # 十三月, 两三号
            return _in_year(match, today)
    return []


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _in_week(match: regex.Match[str], today: date) -> list[Period]:
    monday = today - timedelta(today.weekday())
    weeks = [_steps(match["steps"])] if match["steps"] else [0, 1]
    if not match["weekday"]:
        return [Period(monday + timedelta(weeks=week), "week") for week in weeks]
    days = [5, 6] if match["weekday"] in "末尾" else [_weekday(match["weekday"])]
    return [Period(monday + timedelta(7 * week + day), "day") for week in weeks for day in days]


def _in_year(match: regex.Match[str], today: date) -> list[Period]:
    year = _year(match, today)
    years = range(today.year, today.year + 9) if year is None else [year]  # 29 February is rare
    if match["quarter"]:
        month = 3 * whole_value(match["quarter"]) - 2
        return [Period(date(each, month, 1), "quarter") for each in years]
    if match["month"]:
        month = 1 if match["month"] == "元" else whole_value(match["month"])
        months = [date(each, month, 1) for each in years]
    elif year is not None:
        return [] if match["day"] or match["steps"] else [Period(date(year, 1, 1), "year")]
    else:
        ahead = [_steps(match["steps"])] if match["steps"] else [0, 1, 2]
        months = [add_months(today.replace(day=1), each) for each in ahead]
    periods = []
    for first in months:
        with suppress(ValueError):  # this month has no such day
            periods.append(_in_month(match, first))
    return periods


def _in_month(match: regex.Match[str], first: date) -> Period:
    last = add_months(first, 1) - timedelta(1)
    if match["day"]:
        return Period(first.replace(day=whole_value(match["day"])), "day")
    if match["nth"] or match["last"]:
        # A week belongs to the month that holds its Thursday, as in ISO 8601.
        weekday = _weekday(match["weekday"] or "四")
        days = range(1 + (weekday - first.weekday()) % 7, last.day + 1, 7)
        weeks = whole_value(match["nth"]) if match["nth"] else len(days)
        day = first.replace(day=days[0] + 7 * (weeks - 1))
        return Period(day, "day") if match["weekday"] else Period(day - timedelta(3), "week")
    return Period(last, "day") if match["end"] else Period(first, "month")


def _year(match: regex.Match[str], today: date) -> int | None:
    if match["named_year"]:
        return today.year + _further(_YEARS_AHEAD[match["named_year"]], match["far"])
    if match["year_steps"]:
        return today.year + _steps(match["year_steps"])
    if not match["year"]:
        return None
    if match["republic"]:
        return 1911 + whole_value(match["year"])
    if len(digits := figures(match["year"])) == 2 and digits.isdecimal():
        return today.year + 20 - (today.year + 20 - int(digits)) % 100  # at most 20 years ahead
    if (year := whole_value(match["year"])) < 1000:
        raise ValueError("a number of years, not a year")
    return year


def _steps(word: str) -> int:
    return word.count("下") - word.count("上")


def _further(ahead: int, far: str) -> int:
    """Each 大 goes one further: 大后天, 大前年."""
    return ahead + (len(far) if ahead > 0 else -len(far))


def _weekday(name: str) -> int:
    return 6 if name in "日天" else 5 if name in "末尾" else whole_value(name) - 1
