"""Days, weeks, months and years, by name or from today: 下周五, 聽日, 明年三月."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import lru_cache

import regex

from judou.values.quantities import WHOLE, whole_value
from judou.values.times.festivals import find_movable_dates, name_by_date
from judou.values.times.periods import Period, add_months
from judou.values.times.years import YEAR, count_steps, further, read_year
from judou.values.wording import any_of

_DAYS_AHEAD = {"今": 0, "明": 1, "听": 1, "后": 2, "前": -2} | dict.fromkeys("昨琴寻噚", -1)

_STEPS = "(?P<steps>上+|下+|这|本|今|呢)一?个?"
_WEEK = "(?:周|星期|礼拜)"
_WEEKDAY = "(?P<weekday>[1-7一二三四五六七日天末尾])"
_TODAY = "(?P<today>今[天日])"
_NTH = rf"(?:第(?P<nth>{WHOLE})|(?P<nth>首|头一)|(?P<last>最[后尾]一?))个?"

_NAMED_DAY = regex.compile(rf"(大*)({any_of(_DAYS_AHEAD)})(?:天|日|儿个?)")
_IN_WEEK = regex.compile(
    rf"(?:{_STEPS}{_WEEK}[的嘅]?|(?={_WEEK}.))(?:{_WEEK}?{_WEEKDAY}|{_TODAY})?"
)
_PART_OF_YEAR = regex.compile(
    rf"(?:{YEAR})?(?:第?(?P<quarter>[1-4一二三四])个?季度?|q(?P<quarter>[1-4])|{_STEPS}季度?"
    rf"|(?P<half>[上下])半年|(?P<season>[春夏秋冬])[天季]|{_NTH}{_WEEK})?"
)
_IN_MONTH = regex.compile(
    rf"(?:{YEAR})?(?:(?:(?P<month>{WHOLE})|(?P<month>元)|{_STEPS})月份?[的嘅]?)?"
    rf"(?:(?P<day>{WHOLE})(?:[日号]|(?<=月{WHOLE}))|(?P<part>[上中下]旬|[上下]半个?月)|{_TODAY}"
    rf"|(?<=月份?[的嘅]?)(?:(?P<end>月?[底尾末]|最后一[天日])|{_NTH}{_WEEK}{_WEEKDAY}?))?"
)
# Each part of a month starts on the first of these days, and ends before the second.
_MONTH_PARTS = {"上旬": (1, 11), "中旬": (11, 21), "下旬": (21, None)}
_MONTH_PARTS |= {"上半": (1, 16), "下半": (16, None)}

_FULL_FORMS = [
    (regex.compile(short), full)
    for short, full in (
        ("^(?:嚟紧|接下来的?)[呢这]?个?|^(?:[公阳新西国]历)", ""),
        ("^本(?=日$)", "今"),
        ("^(?=月[底尾末]$|[年月]内$)", "本"),
        ("(?<=[天日周月年度]|星期|礼拜)之?内$", ""),
        (f"(?<={_WEEK})六[和同]?{_WEEK}?[日天]$", "末"),
        ("(?:^年|(?<=年)年?)(?:[底尾末]|的?最后一[天日])$", "12月底"),
        ("(?<=年)的?第一[天日]$", "1月1日"),
        ("(?:^年|(?<=年)年?)[初头]$", "1月"),
        ("(?:^月|(?<=.月)月?)[初头]$", "上旬"),
        ("(?:^月|(?<=.月)月?)中$", "中旬"),
        ("(?<=月的?)第一[天日]$", "1号"),
        # A weekday beside a date adds nothing: 三月五号星期五, 星期五三月五号.
        (rf"(?<=[天日号0-9]),?\(?{_WEEK}[1-7一二三四五六日天]\)?$", ""),
        (rf"^{_WEEK}[一二三四五六日天],?(?={WHOLE}[年月])", ""),
        # Figures put the year first, or else the day first, as in Hong Kong, where that can be.
        (r"^((?:19|20)[0-9]{2})([01][0-9])([0-3][0-9])$", r"\1年\2月\3日"),
        (r"^([0-9]{4}|[0-9]{2})([-/.])([0-9]{1,2})\2([0-9]{1,2})[日号]?$", r"\1年\3月\4日"),
        (r"^([0-9]{1,2})[-/.](0?[1-9]|1[0-2])[-/.]([0-9]{4})$", r"\3年\2月\1日"),
        (r"^([0-9]{1,2})[-/.]([0-9]{1,2})[-/.]([0-9]{4})$", r"\3年\1月\2日"),
        (r"^([0-9]{4})[-/.]([0-9]{1,2})月?$", r"\1年\2月"),
        (r"^([0-9]{1,2})[-/.]([0-9]{4})$", r"\2年\1月"),
        (r"^([0-9]{1,2})[-/.]([0-9]{1,2})[日号]?$", r"\1月\2日"),
        (r"^(?:(?:19|20)[0-9]{2}|(?:一九|二[零〇])[零〇一二三四五六七八九]{2})$", r"\g<0>年"),
    )
]
_ANY_SHORT_FORM = regex.compile("(?|" + "|".join(short.pattern for short, _ in _FULL_FORMS) + ")")


@lru_cache(maxsize=4096)
def find_periods(words: str, today: date, since: date) -> Sequence[Period]:
    """Return what folded words can mean, in order. An unsaid week or year counts from `since`."""
    words = name_by_date(words)
    if _ANY_SHORT_FORM.search(words):
        for short, full in _FULL_FORMS:
            words = short.sub(full, words)
    if not words:
        return []
    if match := _NAMED_DAY.fullmatch(words):
        return [Period(today + timedelta(further(_DAYS_AHEAD[match[2]], match[1])), "day")]
    if match := _IN_WEEK.fullmatch(words):
        return _in_week(match, today, since)
    with suppress(ValueError):  # There is no such date: 十三月, 两三号.
        if match := _PART_OF_YEAR.fullmatch(words):
            return _parts_of_year(match, today, since)
        if match := _IN_MONTH.fullmatch(words):
            return _in_months(match, today, since)
        return find_movable_dates(words, today, since)
    return []


def _in_week(match: regex.Match[str], today: date, since: date) -> list[Period]:
    if match["steps"]:
        mondays = [_monday(today) + timedelta(weeks=count_steps(match["steps"]))]
    else:
        mondays = [_monday(since), _monday(since) + timedelta(weeks=1)]
    if match["today"]:
        return [Period(monday + timedelta(today.weekday()), "day") for monday in mondays]
    if not match["weekday"]:
        return [Period(monday, "week") for monday in mondays]
    return [_weekday_in(monday, match["weekday"]) for monday in mondays]


def _parts_of_year(match: regex.Match[str], today: date, since: date) -> list[Period]:
    year = read_year(match, today)
    if match["steps"]:
        months = 3 * count_steps(match["steps"]) - (today.month - 1) % 3
        return [] if year else [Period(add_months(today.replace(day=1), months), "quarter")]
    years = [year] if year else [since.year, since.year + 1]
    if match["quarter"]:
        month = 3 * whole_value(match["quarter"]) - 2
        return [Period(date(each, month, 1), "quarter") for each in years]
    if match["half"]:
        first = date(years[0], 1 if match["half"] == "上" else 7, 1)
        return [Period(first, "month", add_months(first, 6))]
    if match["season"]:  # Spring starts in March, and last year's winter may not be over.
        month = 3 + 3 * "春夏秋冬".index(match["season"])
        firsts = [date(each, month, 1) for each in ([year] if year else [since.year - 1, *years])]
        return [Period(first, "month", add_months(first, 3)) for first in firsts]
    if not year:  # 第三周 may be of a term or a pregnancy.
        return []
    if match["nth"] or match["last"]:
        return [_nth_week(match, date(year, 1, 1), date(year, 12, 31), None)]
    return [Period(date(year, 1, 1), "year")]


def _in_months(match: regex.Match[str], today: date, since: date) -> list[Period]:
    year = read_year(match, today)
    if match["month"]:
        month = 1 if match["month"] == "元" else whole_value(match["month"])
        years = [year] if year else range(since.year, since.year + 9)  # 29 February is rare.
        firsts = [date(each, month, 1) for each in years]
    elif match["steps"] or (year and match["today"]):  # 下个月, 去年本月, 去年今日
        first = date(year or today.year, today.month, 1)
        firsts = [add_months(first, count_steps(match["steps"] or ""))]
    elif year:
        return []
    else:
        firsts = [add_months(since.replace(day=1), ahead) for ahead in range(3)]
    periods = []
    for first in firsts:
        with suppress(ValueError):  # This month has no such day.
            periods.append(_in_month(match, first, today))
    return periods


def _in_month(match: regex.Match[str], first: date, today: date) -> Period:
    following = add_months(first, 1)
    last = following - timedelta(1)
    if match["day"] or match["today"]:
        day = whole_value(match["day"]) if match["day"] else today.day
        return Period(first.replace(day=day), "day")
    if match["part"]:
        start, stop = _MONTH_PARTS[match["part"][:2]]
        end = first.replace(day=stop) if stop else following
        return Period(first.replace(day=start), "day", end)
    if match["nth"] or match["last"]:
        return _nth_week(match, first, last, match["weekday"])
    return Period(last, "day") if match["end"] else Period(first, "month")


def _nth_week(match: regex.Match[str], first: date, last: date, weekday: str | None) -> Period:
    """Find a week or weekday by its rank. A week lies where its Thursday does, as in ISO 8601."""
    earliest = first + timedelta((_weekday(weekday or "四") - first.weekday()) % 7)
    count = (last - earliest).days // 7 + 1
    rank = count if match["last"] else whole_value(match["nth"].lstrip("首头") or "1")
    if not 1 <= rank <= count:
        raise ValueError("no such week")
    monday = _monday(earliest) + timedelta(weeks=rank - 1)
    return _weekday_in(monday, weekday) if weekday else Period(monday, "week")


def _weekday_in(monday: date, name: str) -> Period:
    end = monday + timedelta(weeks=1) if name in "末尾" else None
    return Period(monday + timedelta(_weekday(name)), "day", end)


def _weekday(name: str) -> int:
    return 6 if name in "日天" else 5 if name in "末尾" else whole_value(name) - 1


def _monday(day: date) -> date:
    return day - timedelta(day.weekday())
