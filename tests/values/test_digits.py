from dataclasses import astuple

import pytest
from benchmarks.accuracy.digits import joined_clauses, side_by_side
from benchmarks.accuracy.digits.cases import only_says
from hypothesis import given, settings
from hypothesis import strategies as st

from judou.text.numbers import write_integer
from judou.text.passages import split_passages
from judou.values.digits import write_digits


def written(text, **evidence):
    for passage in reversed(split_passages(text)):
        for start, end, figures in map(astuple, reversed(write_digits(passage, **evidence))):
            text = text[:start] + figures + text[end:]
    return text


def rows(table):
    return [row.strip() for row in table.replace("\n", ";").split(";") if row.strip()]


@pytest.mark.parametrize(
    "row",
    rows("""
        慳咗百分之二十五 > 慳咗25%; 百分之三点五 > 3.5%; 百分之二十到三十 > 20%到30%
        二零二四年三月五号 > 2024年3月5号; 九八年 > 98年; 十二月廿五號 > 12月25號
        三月五号到八号 > 3月5号到8号; 下个月五号 > 下个月5号; 聽日下晝三點半 > 聽日下晝3點半
        八点零五分 > 8点05分; 周五三点见 > 周五3点见; 八点一起走 > 8点一起走; 两点到四点 > 2点到4点
        凌晨一点 > 凌晨1点; 十点二十出发 > 10点20出发; 圆周率是三点一四 > 圆周率是3.14
        一点五公里 > 1.5公里; 十二点五亿 > 12.5亿; 廿五蚊 > 25蚊; 百五蚊 > 150蚊; 三块五 > 3块5
        五块钱 > 5块钱; 一万二 > 12000; 兩百萬人 > 200萬人; 三億五千萬 > 3.5億
        一亿两千三百四十五万 > 1.2345亿; 四百七十万八千七百五十一 > 4708751; 十万零五千元 > 105000元
        三百多个 > 300多个; 一百零八个 > 108个; 三到五公里 > 3到5公里; 八到十二个 > 8到12个
        从三到五万不等 > 从3到5万不等; 五到二十万买车 > 5到20万买车
        第二十三届 > 第23届; 零下五度 > 零下5度; 我今年三十一直住在北京 > 我今年30一直住在北京
        电话是幺三八零零 > 电话是13800; 三零二房 > 302房; 坐二号线 > 坐2号线
        共 二 十 五 个 人 > 共 25 个 人; 我今年已经三十 一个人住在这里 > 我今年已经30 一个人住在这里
        百分之十百分之二十 > 10%20%; 从二十涨到三十 > 从20涨到30; 九零后 > 90后; 十六比九 > 16比9
        跌了十五点五六点 > 跌了15.56点; 本月七日 > 本月7日; 身高一米七八 > 身高1米78
        人工兩萬三一個月 > 人工23000一個月; 三點喺地鐵站見 > 3點喺地鐵站見
        between five and ten percent > between 5 and 10%; two dollars fifty > $2.50
        version two point oh > version 2.0; python three point twelve > python 3.12
        room three twenty five > room 325; five five five oh one two three > 5550123
        twenty five percent > 25%; five to ten percent > 5 to 10%; twenty-one people > 21 people
        a hundred and twenty days > 120 days; two thousand five hundred > 2,500
        two point five million dollars > $2.5 million; five dollars and five cents > $5.05
        in nineteen ninety eight > in 1998; two thousand and eight > 2008; twenty oh five > 2005
        the nineteen eighties > the 1980s; at three thirty > at 3:30; seven pm > 7 pm
        on march third > on march 3rd; the twenty first century > the 21st century
        call five five five one two one two > call 5551212; Twelve came > 12 came
    """),
)
def test_numbers_are_written_in_figures(row):
    spoken, expected = row.split(" > ")
    assert written(spoken) == expected


@pytest.mark.parametrize(
    "text",
    rows("""
        一啲都唔十分好; 千万不要; 万一下雨; 三个人; 一块去; 快一点; 有三点建议; 一点一点来; 第三名
        十几个; 二十几岁; 几十万; 七八个; 两三百块; 三四年; 三到五百个; 成千上万; 三分之一; 百分之百
        百分之二三十; 乱七八糟; 不管三七二十一; 十万八千里; 三十而立; 十全十美; 一五一十; 三三两两
        张三李四; 十三陵; 九龍; 五月天; 三元里; 双十一; 神舟十三号; 星期三; 农历八月十五; 大年三十
        七零八落; 在二十五中上学; 一二三四五; 什么一二; 3万五; 下晝三點九; 三點踏三
        三亿两亿五千万; 十蚊八蚊; 十天半个月; 三點九見; 一米五几; 二元对立; 廿四孝
        十万个为什么; 初一十五; 唔怕一萬; 十隻手指有長短; 四元桥; a thousand miles away
        point five percent; half past ten; my two cents
        one of them; three people; a hundred times; a few hundred; two or three thousand
        fifty fifty; twenty four seven; catch twenty two; at Forever Twenty One; you may first ask
        one tenth; twenty something; one two three four; oh oh oh oh; ten and a half
    """),
)
def test_idioms_names_and_rough_counts_stay(text):
    assert written(text) == text


@pytest.mark.parametrize(
    "row",
    rows("""
        我们两点一块儿走 > 我们2点一块儿走; 统一十个部门 > 统一10个部门
        系统一百个用户 > 系统100个用户; LPDDR5六千四 > LPDDR5 6400
        我们Q3三百万的预算 > 我们Q3 300万的预算; 三百5G > 300 5G
        服务器是一七二点一六点二点三 > 服务器是172.16.2.3; 二点十点一版本 > 2.10.1版本
        十二块九十个 > 12块九十个; two million three hundred thousand and five > 2,300,005
        5G三百块 > 5G 300块; 一小时五分 > 1小时5分; two to three million > 2 to 3 million
        两分三十秒 > 2分30秒; 航班号是CA一八三一 > 航班号是CA1831; 最高三十度 > 最高30度
        七点五十起床 > 7点50起床; 五百一晚 > 500一晚; 三千五蚊 > 3500蚊; 八点十分上课 > 8点10分上课
        at nine a m every day > at 9 a.m. every day; a twenty five minute walk > a 25 minute walk
        it rose to one point five percent > it rose to 1.5%
        考了六点五百分之二十的人过了 > 考了6.5 20%的人过了; 三十一个人 > 31个人
        百分之八十一的人 > 81%的人; 三月二十五个人出差 > 3月二十五个人出差
        有一点二十个人不够 > 有一点20个人不够
        two minutes thirty seconds > 2 minutes 30 seconds; in sixteen twenty > in 1620
    """),
)
def test_a_number_starts_and_ends_between_words(row):
    spoken, expected = row.split(" > ")
    assert written(spoken) == expected


@pytest.mark.parametrize(
    "text",
    rows("""
        房租三千五个人分; 预算两万三个月做完; 原因有两点一是太贵二是太远; 这一点十分重要; 张三十点到
        门票五十三个人; two thousand three thousand; nineteen million point one million
        百分之二点九一九六九年; 百分之零点五一个月; 三点二点一; at seven thirty one of them left
        人均八十四川菜; 三點三食下午茶; 三点五个人开会; 评分三点五四点五; 三点四点都行
        涨了百分之二十三个月就回本; at one point five people left the room
        there is a five hundred one time fee; it costs ten to twenty thousand dollars
        at five thirty people came; twenty first time buyers
        比分是三比二十分钟后开始; 排名第五十万粉丝; 成績係九十五個人合格
        第二一年只有几次; 抽成百分之三十一万以上另算; 大概五千一万吧; 不到五十四十几
        上次七点五二月份再考; 一二三三二一; 一个班六十一个班五十几
        we need two hundred three of them are here; on may twenty two people came
        maybe eighty one hundred million; a factor of a million forty five years later
    """),
)
def test_numerals_with_two_readings_stay(text):
    assert written(text) == text


def test_a_likely_mark_inside_a_number_leaves_it_in_doubt():
    assert written("二十五个不够", mark_chances=[0] * 6) == "25个不够"
    assert (
        written("我选二十五个不够", mark_chances=[0, 0, 0, 0.6, 0, 0, 0, 1]) == "我选二十五个不够"
    )
    assert written("twenty two left", mark_chances=[0, 0, 1]) == "22 left"
    assert written("twenty two left", mark_chances=[0.9, 0, 1]) == "twenty two left"


@pytest.mark.parametrize(
    ("spoken", "expected"),
    [("电话是九八七六五四", "电话是987654"), ("three point five miles", "3.5 miles")],
)
def test_marks_that_punctuators_put_between_spelt_digits_are_no_evidence(spoken, expected):
    assert written(spoken, mark_chances=[0.9] * len(spoken)) == expected


def test_a_likely_mark_after_a_number_settles_it():
    assert written("三千五个人觉得贵", mark_chances=[0, 0, 0.9, 0, 0, 0, 0, 1]) == "3500个人觉得贵"


def test_only_a_sure_mark_after_an_english_number_settles_it():
    spoken = "two hundred six of us came"
    assert written(spoken, mark_chances=[0, 0, 0.7, 0, 0, 1]) == spoken
    assert written(spoken, mark_chances=[0, 0, 0.9, 0, 0, 1]) == "206 of us came"


def test_a_last_digit_is_not_clipped_across_empty_places():
    assert written("二十万五") == "205000"
    assert written("三千万五") == "三千万五"
    assert written("四百亿六") == "四百亿六"


def test_kept_units_are_no_part_of_a_number():
    assert written("山本五十六", kept=range(5)) == "山本五十六"
    assert written("forever twenty one", kept=range(3)) == "forever twenty one"


def test_generated_neighbours_seldom_get_a_figure_that_was_not_said():
    cases = list(side_by_side.cases(development=True, count=5))
    wrong = [case.spoken for case in cases if not case.is_right(written(case.spoken))]
    assert len(wrong) <= 0.02 * len(cases), wrong


def test_the_generator_fails_a_figure_that_was_not_said():
    is_right = only_says(["20000", "3"])
    assert is_right("预算2万，3个月") and is_right("预算两万三个月")
    assert not is_right("预算23000个月") and not is_right("2万，3个月，3个月")


def test_real_clauses_are_paired_only_where_a_mark_parts_two_numerals():
    text = "房租３０００，五个人分。走吧，三个人。有两点，一是太贵"
    assert list(joined_clauses.chinese_pairs(text)) == [
        ("房租三千", "五个人分"),
        ("有两点", "一是太贵"),
    ]
    text = "We had 20, five of them left. It cost 1,000 dollars, two said."
    assert list(joined_clauses.english_pairs(text)) == [("we had twenty", "five of them left")]


def test_no_number_spans_a_break_a_mark_or_a_tag():
    assert written("二十五个") == "25个"
    assert written("二十五个", breaks=[1]) == "20五个"
    assert written("二十，五个") == "20，五个"
    assert written("二十<unk>五个") == "20<unk>五个"


@settings(derandomize=True, deadline=None)
@given(st.integers(10, 10**12 - 1))
def test_figures_keep_the_value(value):
    figures = written(f"{write_integer(value)}元")[:-1]
    scale = {"万": 10**4, "亿": 10**8}.get(figures[-1], 1)
    assert round(float(figures.rstrip("万亿")) * scale) == value


PIECES = [*"零一两五十廿百万亿幺点分之年月号块到个 ,3", "百分之"] + [
    f" {word} " for word in ("a", "oh", "two", "twenty-one", "hundred", "million", "and", "point")
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_rewrites_are_in_order_and_on_unit_boundaries(text):
    for passage in split_passages(text.replace("  ", " ")):
        rewrites = write_digits(passage)
        offsets = [offset for rewrite in rewrites for offset in (rewrite.start, rewrite.end)]
        assert offsets == sorted(offsets)
        assert set(offsets[::2]) <= {unit.start for unit in passage.units}
        assert set(offsets[1::2]) <= {unit.end for unit in passage.units}


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("火车七点三分开", "火车七点三分开"),
        ("而家係三點三", "而家係三點三"),
        ("评分是七点三分", "评分是7.3分"),
        ("访问十点二十点三十点四十端口", "访问10.20.30.40端口"),
        ("卡号后四位是八八六二", "卡号后四位是8862"),
        ("一点零版本", "1.0版本"),
    ],
)
def test_a_time_is_no_decimal_and_a_code_is_one_number(said, expected):
    assert written(said) == expected
