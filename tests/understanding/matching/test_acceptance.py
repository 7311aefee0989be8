"""Which differences are a mishearing, and which make another value."""

import pytest

from judou.understanding.matching.acceptance import NEAREST, STRICT_SHORT_LIST, choose, strict_rule
from judou.understanding.matching.lexicon import Lexicon
from judou.understanding.matching.spelling import spell


def chosen(heard, entries, rule=STRICT_SHORT_LIST):
    match = choose(heard, Lexicon(entries).nearest(spell(heard)), rule)
    return match and match.value


@pytest.mark.parametrize(
    ("heard", "listed"),
    [
        ("青河湾花园", "清河湾花园"),  # a homophone
        ("临海是图书馆", "临海市图书馆"),
        ("蓝山科技园", "南山科技园"),  # an accent
        ("旺國", "旺角"),  # alike in Cantonese only
        ("朗豪房", "朗豪坊"),
        ("铜罗湾", "銅鑼灣"),  # and in the other script
        ("虹桥国际机厂", "虹桥国际机场"),
        ("滨江国际展览", "滨江国际展览馆"),  # clipped
        ("Starbuks", "Starbucks"),
        ("ｋ１１ musea", "K11 Musea"),
        ("长江路二百九十八号", "长江路298号"),
        ("幺八八酒店", "188酒店"),
        ("一利沙伯醫院", "伊利沙伯醫院"),  # a numeral that only stands for a sound
    ],
)
def test_a_mishearing_is_corrected(heard, listed):
    assert chosen(heard, [listed, "海洋公园"]) == listed


@pytest.mark.parametrize("rule", [STRICT_SHORT_LIST, NEAREST], ids=["strict", "nearest"])
@pytest.mark.parametrize(
    ("heard", "listed"),
    [
        ("杭州市第一人民医院", "杭州市第二人民医院"),
        ("杭州市第四人民医院", "杭州市第十人民医院"),  # though they sound alike
        ("杭州市第一人民医院", "杭州市人民医院"),
        ("长江路298号", "长江路二百八十九号"),
        ("长江路十八号", "长江路八十号"),
        ("长江路一百八", "长江路108"),
        ("科技园2.5期", "科技园25期"),
        ("Terminal 1", "Terminal 2"),
        ("Terminal One", "Terminal Two"),
        ("旺角地鐵站A出口", "旺角地鐵站B出口"),
        ("哈尔滨火车西站", "哈尔滨火车东站"),
        ("中山大学新校区", "中山大学老校区"),
        ("不走高速公路", "走高速公路"),
        ("North Harbour Plaza", "South Harbour Plaza"),
    ],
)
def test_no_match_crosses_a_number_an_opposite_or_a_negation(heard, listed, rule):
    assert chosen(heard, [listed], rule) is None


@pytest.mark.parametrize(
    ("heard", "listed"),
    [
        ("兰州火车站", "常州火车站"),
        ("金湖县人民政府", "金沙县人民政府"),
        ("香港中文大學", "香港中山大學"),
        ("上海虹桥国际机场", "上海浦东国际机场"),
        ("沙田", "沙井"),
        ("锦州南站", "广州南站"),
        ("陕西", "山西"),
        ("广州市中山路", "广州市中山东路"),
        ("杭州市人民医院", "杭州市第一人民医院"),
        ("人民广场", "人民广场地铁站"),
    ],
)
def test_only_a_complete_list_takes_a_merely_similar_name(heard, listed):
    assert chosen(heard, [listed]) is None
    assert chosen(heard, [listed], NEAREST) == listed


def test_a_long_list_does_not_correct_a_name_of_two_characters():
    assert chosen("保山", ["宝山"], strict_rule(names=100)) == "宝山"
    assert chosen("保山", ["宝山"], strict_rule(names=5000)) is None
    assert chosen("保山区", ["宝山区"], strict_rule(names=5000)) == "宝山区"


@pytest.mark.parametrize(
    ("heard", "listed"), [("锦州南站", "广州南站"), ("青川县", "金川县"), ("育才学校", "玉台学校")]
)
def test_a_long_list_that_lacks_a_name_does_not_swap_in_a_similar_one(heard, listed):
    assert chosen(heard, [listed], strict_rule(names=5000)) is None


def test_two_entries_that_sound_alike_leave_the_choice_to_the_user():
    assert chosen("青河花园", ["清河花园", "轻河花园"]) is None


def test_an_entry_with_another_number_is_no_rival():
    assert chosen("第一人名医院", ["第二人民医院", "第一人民医院"]) == "第一人民医院"


def test_a_complete_list_does_not_guess_a_number():
    assert chosen("人民医院", ["第一人民医院", "第二人民医院"], NEAREST) is None


def test_a_complete_list_does_not_take_an_unlike_name():
    assert chosen("海洋公园", ["人民医院", "花园酒店"], NEAREST) is None
