from datetime import datetime
from typing import get_args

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
        半 0.5; 半打 6; 两斤半 2.5; 大概二十个 20; 三成 0.3; 40k 40000; 三兆五千億 3500000000000
        二十六度半 26.5; 三十七度五 37.5; 一米七八 1.78; 摄氏二十度 20; 26℃ 26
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
        半个月 1296000; 一年半 47304000; 一周又三天 864000; 一天半小时 88200; 1小时20分钟 4800
        三日兩夜 259200; 粒半鐘 5400; 成個鐘 3600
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
        ￥9.9 9.9 CNY; 一点五亿欧元 150000000 EUR; 一万二 12000 None; $20 20 None
        兩嚿水 200 HKD; 三皮 30000 HKD; 20刀 20 USD; 3k 3000 None; 兩萬銀 20000 HKD
    """),
)
def test_money(text, amount, currency):
    typed = read_value(text, "money", NOW)
    assert (repr(typed.value), str(typed.currency)) == (amount, currency)


@pytest.mark.parametrize(
    ("text", "type"),
    table("""
        四川 number; 两三百 number; 三四个 number; 三十四十 number; 零分之一 number; 几个 number
        最后两个 ordinal; 最後三個 ordinal; 第几个 ordinal; 下一个 ordinal; 第零个 ordinal
        三十几 number; 一千多万 number; 二十来个 number; 三个多月 number; 几十 number; 廿零 number
        一个多小时 duration; 個零鐘 duration; 十几分钟 duration; 一百多块 money; 五块多 money
        三分钟两小时 duration; 一阵 duration; 五美元港币 money; 蚊 money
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


@pytest.mark.parametrize(
    ("words", "digits"),
    [("幺三八零零", "13800"), ("九一孖二", "9122"), ("012 345", "012345"), ("三百", None)],
)
def test_digits_are_read_one_by_one_as_a_string(words, digits):
    now = datetime.fromisoformat("2027-01-02T08:00+08:00")
    assert read_value(words, "digits", now) == (digits and TypedValue("digits", digits))


@pytest.mark.parametrize(
    ("words", "start", "end"),
    [
        ("十二月二十号", "2026-12-20T00", None),
        ("三十一号", "2026-12-31T00", None),
        ("周六", "2027-01-02T00", None),
        ("周日", "2026-12-27T00", None),
        ("九点", "2027-01-01T21", None),
        ("昨天九点", "2027-01-01T09", None),
        ("中秋节", "2026-09-25T00", None),
        ("二月二十九号", "2024-02-29T00", None),
        ("十二月一号到五号", "2026-12-01T00", "2026-12-05T00"),
        ("明天", "2027-01-03T00", None),
    ],
)
def test_a_past_time_is_the_latest_that_has_begun(words, start, end):
    time = read_value(words, "past_time", datetime.fromisoformat("2027-01-02T08:00+08:00"))
    assert (time.type, time.value[:13], time.end and time.end[:13]) == ("past_time", start, end)
