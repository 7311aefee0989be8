"""Festivals, and dates of the lunar calendar: 中秋节, 清明, 明年正月十五, 年廿八."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

import regex
from borax.calendars.lunardate import TERMS_CN, LunarDate, TermUtils
from dateutil.easter import easter

from judou.values.quantities import WHOLE, whole_value
from judou.values.times.periods import Period
from judou.values.times.years import YEAR, read_year
from judou.values.wording import any_of, by_word

_FESTIVALS = by_word(
    {
        "1月1日": "元旦 新年",
        "2月14日": "情人节",
        "3月8日": "妇女节 三八节 三八妇女节 女神节",
        "3月12日": "植树节",
        "3月14日": "白色情人节",
        "4月1日": "愚人节",
        "5月1日": "劳动节 五一 五一劳动节",
        "5月4日": "青年节 五四青年节",
        "5月第2个周日": "母亲节",
        "6月1日": "儿童节 六一 六一儿童节",
        "6月第3个周日": "父亲节",
        "7月1日": "建党节 回归纪念日",
        "8月1日": "建军节 八一建军节",
        "9月10日": "教师节",
        "10月1日": "国庆 国庆日 十一国庆",
        "10月10日": "双十节",
        "10月31日": "万圣节 万圣夜",
        "11月11日": "双十一 双11 光棍节",
        "11月第4个周四": "感恩节",
        "12月12日": "双十二 双12",
        "12月24日": "平安夜 圣诞夜",
        "12月25日": "圣诞 耶诞",
        "12月26日": "节礼日",
        "12月31日": "跨年 跨年夜",
        "农历1月1日": "春节 过年 农历新年 农历年",
        "农历1月15日": "元宵 上元",
        "农历2月2日": "龙抬头",
        "农历4月8日": "佛诞",
        "农历5月5日": "端午 端阳",
        "农历7月7日": "七夕 七夕情人节 乞巧",
        "农历7月15日": "中元 盂兰",
        "农历8月15日": "中秋",
        "农历9月9日": "重阳",
        "农历12月8日": "腊八",
        "农历12月23日": "小年",
        # The last month of a lunar year has only 29 days in some years.
        "除夕": "除夕夜 大除夕 大年夜 大年三十 年三十 大年30 年30 年卅",
    }
)
FESTIVAL_NAMES = [*_FESTIVALS, *TERMS_CN, "除夕", "复活节"]
_FESTIVAL = regex.compile(rf"(?:^(?:下一?个)?|(?<=[年的嘅]))(?P<name>{any_of(_FESTIVALS)})节?$")
_MOVABLE = regex.compile(rf"(?:{YEAR})?(?P<name>除夕|复活|{any_of(TERMS_CN)})节?")

_NAMED_MONTHS = {"正": 1, "冬": 11, "腊": 12}
_CALENDAR = "(?P<lunar>[农阴旧夏]历[的嘅]?)?"
_LUNAR_DATE = regex.compile(
    rf"{_CALENDAR}(?:{YEAR})?{_CALENDAR}"
    rf"(?:(?P<leap>闰)?(?:(?P<named_month>[正冬腊])|(?P<month>{WHOLE}))月|(?P<new_year>大?年))?"
    rf"(?:(?P<lunar>初)?(?P<day>{WHOLE})[日号]?)?"
)
_YEARS_TRIED = range(-1, 4)  # The lunar year starts late, and not every month has a 30th day.


def name_by_date(words: str) -> str:
    """Replace a festival's name with the date that it always has: 明年国庆节 is 明年10月1日."""
    return _FESTIVAL.sub(lambda match: _FESTIVALS[match["name"]], words)


def find_movable_dates(words: str, today: date, since: date) -> list[Period]:
    """Return the days, in order, that a lunar date, a solar term or Easter can mean."""
    if match := _MOVABLE.fullmatch(words):
        year = read_year(match, today)
        years = [year] if year else [since.year, since.year + 1]
        if match["name"] == "除夕" and match["named_year"] == "今":  # It may end this lunar year.
            years.append(today.year + 1)
        return [Period(_movable_day(match["name"], each), "day") for each in years]
    match = _LUNAR_DATE.fullmatch(words)
    if match and any(match.group("lunar", "named_month", "new_year", "leap")):
        return list(_lunar_dates(match, today, since))
    return []


def _movable_day(name: str, year: int) -> date:
    if name == "除夕":
        return _solar_date(year, 1, 1) - timedelta(1)
    day: date = easter(year) if name == "复活" else TermUtils.nth_term_day(year, term_name=name)
    return day


def _lunar_dates(match: regex.Match[str], today: date, since: date) -> Iterator[Period]:
    day = whole_value(match["day"]) if match["day"] else None
    year = read_year(match, today)
    years = [year] if year else [since.year + ahead for ahead in _YEARS_TRIED]
    if match["month"] or match["named_month"]:
        months = [_NAMED_MONTHS.get(match["named_month"]) or whole_value(match["month"])]
    elif day is None:
        return
    elif match["new_year"]:  # 年初二 follows the Spring Festival, and 年廿八 comes before it.
        months = [1 if day <= 15 else 12]
    else:
        months = list(range(1, 13))
    if match["named_year"] == "今" and months == [12] and today < _solar_date(today.year, 1, 1):
        years = [today.year - 1]
    for each in years:
        for month in months:
            with suppress(ValueError):  # This year has no such month or day.
                first = _solar_date(each, month, 1 if day is None else day, bool(match["leap"]))
                yield Period(first, "day", None if day else _next_new_moon(first))


def _next_new_moon(first: date) -> date:
    return first + timedelta(29 if LunarDate.from_solar(first + timedelta(29)).day == 1 else 30)


def _solar_date(year: int, month: int, day: int, leap: bool = False) -> date:
    solar: date = LunarDate(year, month, day, leap).to_solar_date()
    return solar
