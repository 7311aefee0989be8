from datetime import datetime
from typing import get_args
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judou.text.numbers import write_integer
from judou.values.reading import read_value
from judou.values.typed import TypedValue, ValueType

NOW = datetime.fromisoformat("2027-03-01T10:00:00+08:00")  # a Monday


def table(rows):
    return [row.split() for row in rows.replace("\n", ";").split(";") if row.strip()]


@pytest.mark.parametrize(
    ("text", "value"),
    table("""
        四 4; 四位 4; 兩個人 2; 俩 2; 一万二 12000; 萬二 12000; 百五 150; 廿五 25; 卅二 32; 零 0
        一百零八 108; 千二萬 12000000; 3万5 35000; １２ 12; 1,200 1200; 幺三八 138; 肆佰陸拾 460
        负三点五 -3.5; 零下五度 -5; 三点五万 35000; 四分之三 0.75; 一又二分之一 1.5; 百分之五 0.05
        半 0.5; 半打 6; 两斤半 2.5; 大概二十个 20; 一千多万 10000000; 三成 0.3; 40k 40000
        三兆五千億 3500000000000
    """),
)
def test_numbers(text, value):
    assert repr(read_value(text, "number", NOW).value) == value


@pytest.mark.parametrize(
    ("text", "value"),
    table("""
        第一个 1; 第廿一個 21; 第二十三个 23; 第一百零一条路线 101; 第3頁 3; 三 3; 12 12; 頭一個 1
        首个 1; 最上面那个 1; 倒数第二个 -2; 倒數第十一間 -11; 最后一条 -1; 最後 -1; 最尾嗰個 -1
        尾二 -2; 最後第二個 -2; 从后往前数第三个 -3
    """),
)
def test_ordinals(text, value):
    assert read_value(text, "ordinal", NOW) == TypedValue("ordinal", int(value))


@pytest.mark.parametrize(
    ("text", "seconds"),
    table("""
        两个半小时 9000; 半小时 1800; 個半鐘 5400; 半個鐘 1800; 兩個鐘頭 7200; 一个钟头半 5400
        三個字 900; 一個骨 900; 一刻钟 900; 分半鐘 90; 三分半钟 210; 一小时二十分钟 4800
        一小时二十 4800; 一小时零五分 3900; 1.5小时 5400; 廿秒 20; 三晚 259200; 兩個禮拜 1209600
        半个月 1296000; 一年半 47304000; 一周又三天 864000; 一天半小时 88200; 一个多小时 3600
        三日兩夜 259200; 粒半鐘 5400; 個零鐘 3600; 成個鐘 3600
    """),
)
def test_durations(text, seconds):
    assert read_value(text, "duration", NOW) == TypedValue("duration", int(seconds))


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    table("""
        廿五蚊 25 HKD; 百五蚊 150 HKD; 三蚊半 3.5 HKD; 個半 1.5 HKD; 兩個二 2.2 HKD; 五毫子 0.5 HKD
        三块五 3.5 CNY; 三块五毛二 3.52 CNY; 十块零五分 10.05 CNY; 八毛钱 0.8 CNY; 两万元 20000 CNY
        一百塊美金 100 USD; 港幣五十元 50 HKD; 五十蚊人仔 50 CNY; 两美元五十美分 2.5 USD
        ￥9.9 9.9 CNY; 一点五亿欧元 150000000 EUR; 一万二 12000 None; $20 20 None; 一百多块 100 CNY
        兩嚿水 200 HKD; 三皮 30000 HKD; 兩萬銀 20000 HKD
    """),
)
def test_money(text, amount, currency):
    typed = read_value(text, "money", NOW)
    assert (repr(typed.value), str(typed.currency)) == (amount, currency)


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
        晏晝一點 2027-03-01T13:00 hour; 明天中午 2027-03-02T12:00 hour; 聽晚 2027-03-02T00:00 day
        周三十点 2027-03-03T10:00 hour; 下周二十点 2027-03-09T10:00 hour
        禮拜日 2027-03-07T00:00 day; 上個星期五 2027-02-26T00:00 day; 周末 2027-03-06T00:00 day
        大後日 2027-03-04T00:00 day; 廿八號 2027-03-28T00:00 day; 二月十四 2028-02-14T00:00 day
        二月二十九号 2028-02-29T00:00 day; 下個月五號 2027-04-05T00:00 day
        三月五号星期五下午两点 2027-03-05T14:00 hour; 五月底 2027-05-31T00:00 day
        下星期 2027-03-08T00:00 week; 三月 2027-03-01T00:00 month; 出年 2028-01-01T00:00 year
        九八年六月 1998-06-01T00:00 month; 明年第二季度 2028-04-01T00:00 quarter
        民國一百一十年 2021-01-01T00:00 year; 聖誕節 2027-12-25T00:00 day
        母亲节 2027-05-09T00:00 day; 2027-04-05T9:30 2027-04-05T09:30 minute
        9:30pm 2027-03-01T21:30 minute; 半個鐘之後 2027-03-01T10:30 minute
        过十分钟 2027-03-01T10:10 minute; 三天后下午四点 2027-03-04T16:00 hour
        一个月前 2027-02-01T00:00 day; 而家 2027-03-01T10:00 second
        月尾 2027-03-31T00:00 day; 明年年底 2028-12-31T00:00 day; 下個月頭 2027-04-01T00:00 month
        嚟緊星期六 2027-03-06T00:00 day; 遲兩日 2027-03-03T00:00 day; 七點幾 2027-03-01T19:00 hour
    """),
)
def test_times(text, start, grain):
    assert read_value(text, "time", NOW) == TypedValue("time", f"{start}:00+08:00", grain=grain)


def test_hours_from_now_are_elapsed_time_when_the_clocks_change():
    now = datetime(2027, 3, 28, 0, 30, tzinfo=ZoneInfo("Europe/London"))
    assert read_value("一个小时后", "time", now).value == "2027-03-28T02:30:00+01:00"


@pytest.mark.parametrize(
    ("text", "type"),
    table("""
        四川 number; 两三百 number; 三四个 number; 三十四十 number; 零分之一 number; 几个 number
        最后两个 ordinal; 最後三個 ordinal; 第几个 ordinal; 下一个 ordinal; 第零个 ordinal
        二月三十号 time; 十三月 time; 二十五点 time; 三点到五点 time; 五年 time; 一万年后 time
        中秋节 time; 三分钟两小时 duration; 一阵 duration; 五美元港币 money; 蚊 money
    """),
)
def test_what_is_not_one_value_is_not_read(text, type):
    assert read_value(text, type, NOW) is None


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 10**16 - 1))
def test_a_written_integer_reads_back(value):
    assert read_value(write_integer(value), "number", NOW).value == value
    assert read_value(f"倒数第{write_integer(value)}个", "ordinal", NOW).value == -value


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.text("零一两九十廿万亿兆09٣.,/点半个分之多年月号周天时块毛第后前下e-", max_size=9),
    st.integers(1, 30),
)
def test_no_words_raise(words, repeats):
    for type in get_args(ValueType):
        for text in words, words * repeats:
            typed = read_value(text, type, NOW)
            assert typed is None or typed.type == type
