import time
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from judou.errors import JudouError
from judou.values.reading import read_value
from judou.values.zone import current_time

NOW = datetime.fromisoformat("2027-03-01T10:00:00+08:00")  # a Monday
EVENING = datetime.fromisoformat("2027-03-04T21:00:00+08:00")  # a Thursday


def table(rows):
    return [row.split() for row in rows.replace("\n", ";").split(";") if row.strip()]


def in_2027(moment):
    return f"2027-{moment}:00+08:00"


@pytest.mark.parametrize(
    ("text", "start", "grain"),
    table("""
        聽日下晝三點半 2027-03-02T15:30 minute; 下周五晚上七点 2027-03-12T19:00 hour
        三點踏三 2027-03-01T15:15 minute; 三點九 2027-03-01T15:45 minute
        四點兩個字 2027-03-01T16:10 minute; 三点零九 2027-03-01T15:09 minute
        差五分三点 2027-03-01T14:55 minute; 十一点一刻 2027-03-01T11:15 minute
        早上八点 2027-03-02T08:00 hour; 今朝八點 2027-03-01T08:00 hour
        今天八点 2027-03-01T20:00 hour; 明天三点 2027-03-02T15:00 hour
        聽朝九點 2027-03-02T09:00 hour; 琴晚十一點 2027-02-28T23:00 hour
        今晚十二点 2027-03-02T00:00 hour; 凌晨十二点半 2027-03-02T00:30 minute
        晏晝一點 2027-03-01T13:00 hour; 明天中午 2027-03-02T12:00 hour
        周三十点 2027-03-03T10:00 hour; 下周二十点 2027-03-09T10:00 hour
        禮拜日 2027-03-07T00:00 day; 上個星期五 2027-02-26T00:00 day; 大後日 2027-03-04T00:00 day
        廿八號 2027-03-28T00:00 day; 二月十四 2028-02-14T00:00 day
        二月二十九号 2028-02-29T00:00 day; 下個月五號 2027-04-05T00:00 day
        三月五号星期五下午两点 2027-03-05T14:00 hour; 五月底 2027-05-31T00:00 day
        下星期 2027-03-08T00:00 week; 三月 2027-03-01T00:00 month; 出年 2028-01-01T00:00 year
        九八年六月 1998-06-01T00:00 month; 明年第二季度 2028-04-01T00:00 quarter
        民國一百一十年 2021-01-01T00:00 year; 聖誕節 2027-12-25T00:00 day
        母亲节 2027-05-09T00:00 day; 2027-04-05T9:30 2027-04-05T09:30 minute
        9:30pm 2027-03-01T21:30 minute; 半個鐘之後 2027-03-01T10:30 minute
        过十分钟 2027-03-01T10:10 minute; 三天后下午四点 2027-03-04T16:00 hour
        一个月前 2027-02-01T00:00 day; 而家 2027-03-01T10:00 second; 月尾 2027-03-31T00:00 day
        明年年底 2028-12-31T00:00 day; 下個月頭 2027-04-01T00:00 day
        两周后的周五 2027-03-19T00:00 day; 平安夜八点 2027-12-24T20:00 hour
        就明天下午三点吧 2027-03-02T15:00 hour; 今年最后一天 2027-12-31T00:00 day
        嚟緊星期六 2027-03-06T00:00 day; 遲兩日 2027-03-03T00:00 day; 七點幾 2027-03-01T19:00 hour
        明天星期二 2027-03-02T00:00 day; 下周的今天 2027-03-08T00:00 day
        去年本月十日 2026-03-10T00:00 day; 去年今日 2026-03-01T00:00 day
        明天这个时候 2027-03-02T10:00 minute; 下个季度 2027-04-01T00:00 quarter
        12am 2027-03-02T00:00 hour; 2021年的第一周 2021-01-04T00:00 week
        今年最后一周 2027-12-27T00:00 week; 2019 2019-01-01T00:00 year
        25/12/2027 2027-12-25T00:00 day; 12/25/2027 2027-12-25T00:00 day
        1/2/2028 2028-02-01T00:00 day; 20270405 2027-04-05T00:00 day; 2027-04 2027-04-01T00:00 month
        康熙元年 1662-01-01T00:00 year; 明天同一时间 2027-03-02T10:00 minute
        明天早上零点 2027-03-02T00:00 hour; 早上8.30 2027-03-02T08:30 minute
        十分钟过后 2027-03-01T10:10 minute; 明天全天 2027-03-02T00:00 day
        本周内 2027-03-01T00:00 week; 五月期间 2027-05-01T00:00 month; 两月前 2027-01-01T00:00 day
    """),
)
def test_times(text, start, grain):
    typed = read_value(text, "time", NOW)
    assert (typed.value, typed.grain) == (f"{start}:00+08:00", grain)


def test_hours_from_now_are_elapsed_time_when_the_clocks_change():
    now = datetime(2027, 3, 28, 0, 30, tzinfo=ZoneInfo("Europe/London"))
    assert read_value("一个小时后", "time", now).value == "2027-03-28T02:30:00+01:00"


@pytest.mark.parametrize(
    ("text", "start"),
    table("""
        今晚凌晨两点 03-05T02:00; 聽晚凌晨一點 03-06T01:00; 周五晚上凌晨一点半 03-06T01:30
        今天半夜三点 03-05T03:00; 今晚零点 03-05T00:00; 明天凌晨两点 03-05T02:00
        今天凌晨两点 03-04T02:00; 昨晚凌晨两点 03-04T02:00; 今晚两点 03-05T02:00
    """),
)
def test_a_night_runs_on_into_the_next_day(text, start):
    assert read_value(text, "time", EVENING).value == in_2027(start)


def test_after_midnight_tonight_may_be_the_night_that_is_under_way():
    now = EVENING + timedelta(hours=4)
    assert read_value("今晚两点", "time", now).value == in_2027("03-05T02:00")
    assert read_value("今晚八点", "time", now).value == in_2027("03-05T20:00")


@pytest.mark.parametrize(
    ("text", "start", "end"),
    table("""
        今晚 03-04T18:00 03-05T00:00; 明天下午 03-05T12:00 03-05T18:00; 聽朝 03-05T06:00 03-05T12:00
        下午 03-05T12:00 03-05T18:00; 今晚凌晨 03-05T00:00 03-05T06:00; 周末 03-06T00:00 03-08T00:00
        明早七点多 03-05T07:00 03-05T08:00; 下个月中旬 04-11T00:00 04-21T00:00
        上半年 01-01T00:00 07-01T00:00; 未来三天 03-04T21:00 03-07T21:00
        半小时内 03-04T21:00 03-04T21:30; 过去一周 02-25T21:00 03-04T21:00
        明天七点到九点 03-05T07:00 03-05T09:00; 明天下午三到五点 03-05T15:00 03-05T17:00
        明天九点到下午五点 03-05T09:00 03-05T17:00; 九点到五点 03-05T09:00 03-05T17:00
        今晚十点到两点 03-04T22:00 03-05T02:00; 晚上十点到第二天早上六点 03-04T22:00 03-05T06:00
        由聽日三點至四點半 03-05T15:00 03-05T16:30; 14:00-15:30 03-05T14:00 03-05T15:30
        下周一到周三 03-08T00:00 03-10T00:00; 周一至五 03-08T00:00 03-12T00:00
        从四月二十八号到二号 04-28T00:00 05-02T00:00; 五月和七月之间 05-01T00:00 07-01T00:00
        明天下午到晚上 03-05T12:00 03-06T00:00; 今天到后天 03-04T00:00 03-06T00:00
        国庆期间 10-01T00:00 10-08T00:00; 十一长假 10-01T00:00 10-08T00:00
        今年春節假期 02-06T00:00 02-13T00:00; 夏天 06-01T00:00 09-01T00:00
        明天9-11点 03-05T09:00 03-05T11:00; 下午两三点 03-05T14:00 03-05T15:00
        今明两天 03-04T00:00 03-05T00:00; 星期六日 03-06T00:00 03-08T00:00
        一月到六月 01-01T00:00 06-01T00:00; 三月一号到十号 03-01T00:00 03-10T00:00
    """),
)
def test_a_span_has_an_end(text, start, end):
    typed = read_value(text, "time", EVENING)
    assert (typed.value, typed.end) == (in_2027(start), in_2027(end))


@pytest.mark.parametrize(
    "row",
    table("""
        明天六点半 03-05T18:30 03-05T06:30; 明天八点 03-05T08:00 03-05T20:00
        十点 03-04T22:00 03-05T10:00; 今天十点 03-04T22:00 03-04T10:00
        明天7:30 03-05T07:30 03-05T19:30; 明天七点到九点 03-05T07:00 03-05T19:00
        明天早上六点半 03-05T06:30; 明天07:30 03-05T07:30; 十九点 03-05T19:00; 明天 03-05T00:00
        明天九点到下午五点 03-05T09:00
    """),
)
def test_an_hour_without_its_half_of_the_day_has_both_readings(row):
    text, *readings = row
    typed = read_value(text, "time", EVENING)
    assert [typed.value, *typed.alternatives] == [*map(in_2027, readings)]


@pytest.mark.parametrize(
    ("text", "start"),
    table("""
        春节 2028-01-26T00; 今年春节 2027-02-06T00; 中秋 2027-09-15T00; 中秋節當晚八點 2027-09-15T20
        端午节 2027-06-09T00; 清明 2027-04-05T00; 冬至 2027-12-22T00; 復活節 2027-03-28T00
        除夕 2028-01-25T00; 今年大年三十 2028-01-25T00; 2025年除夕 2025-01-28T00
        年廿八 2028-01-24T00; 大年初二 2028-01-27T00; 正月十五 2028-02-09T00
        农历八月十五 2027-09-15T00; 初一 2027-03-08T00; 农历2015年十月初一 2015-11-12T00
        2025年闰六月初一 2025-07-25T00; 腊八 2028-01-04T00; 中秋节前一天 2027-09-14T00
        国庆节后三天 2027-10-04T00; 2024年的七夕 2024-08-10T00; 下个春节 2028-01-26T00
        国庆第三天 2027-10-03T00; 五一假期最后一天 2027-05-05T00; 中秋翌日 2027-09-16T00
    """),
)
def test_festivals_and_lunar_dates(text, start):
    assert read_value(text, "time", NOW).value == f"{start}:00:00+08:00"


@pytest.mark.parametrize(
    ("text",),
    table("""
        二月三十号; 十三月; 二十五点; 五年; 一万年后; 中秋假期; 后天到今天; 正月四十; 2200年春节
        十几分钟后; 二月第六周; 上周同一时间; 三点之前; 五月前; 15时前
    """),
)
def test_what_is_no_time_is_not_read(text):
    assert read_value(text, "time", NOW) is None


@pytest.fixture
def set_zone(monkeypatch):
    def set_zone(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    yield set_zone
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize(
    ("name", "hours"), [("", 8), ("UTC", 0), ("Asia/Tokyo", 9), (":Asia/Dubai", 4), ("ICT-7", 7)]
)
def test_the_zone_is_that_of_tz_or_else_eight_hours_ahead(set_zone, name, hours):
    set_zone(name)
    assert current_time().utcoffset() == timedelta(hours=hours)


def test_a_mistyped_zone_is_not_taken_for_utc(set_zone):
    set_zone("Asia/Hong-Kong")
    with pytest.raises(JudouError, match="Asia/Hong-Kong"):
        current_time()
