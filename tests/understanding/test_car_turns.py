"""What the built-in tagger must get right in a car. The turns are model-labelled."""

import pytest
from benchmarks.accuracy.car_turns.scoring import mistakes

from judou_export.understanding.templates import read_labelled

COMMANDS = {
    "plain": [
        "去[终点名称 IFC]",
        "去[终点名称 K11]",
        "我要去那个就是[终点名称 天坛]",
        "去嗰個咩呀[终点名称 黃埔花園]",
    ],
    "negation": [
        "不要[deny:操作 取消][deny:对象 导航]",
        "先别[deny:操作 退出][deny:对象 导航]",
        "唔使[deny:操作 取消]",
        "冇話要去[deny:终点名称 觀塘]",
        "[路线偏好 不走高速]",
    ],
    "correction": [
        "去北京西站不对是[终点名称 北京南站]",
        "去旺角唔係呀係[终点名称 太子]",
        "第五个哦不[序列号 第六个]",
        "去觀塘搞錯咗係[终点名称 藍田]",
    ],
    "waypoint": [
        "去[终点名称 北京站]途中先到[途经点名称 西单]接个人",
        "去[终点名称 火车站]中间在[途经点名称 沃尔玛]停一下",
        "去[终点名称 沙田]行[途经点名称 大埔公路]",
        "去[终点名称 赤鱲角]中途喺[途经点名称 青衣]停低",
    ],
    "mixed": ["打开空调然后去[终点名称 奥体中心]", "去[终点名称 觀塘]順便開冷氣"],
}


@pytest.mark.parametrize(
    ("kind", "labelled"), [(kind, each) for kind, turns in COMMANDS.items() for each in turns]
)
def test_a_command_has_its_triples(pipeline, kind, labelled):
    assert mistakes(pipeline, kind, [read_labelled(labelled, "navigation")]) == []


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("空调调到二十六度", "out_of_domain"),
        ("打電話去公司", "out_of_domain"),
        ("打开车窗", "out_of_domain"),
        ("轉去下一首", "out_of_domain"),
        ("是的就这样", "affirm"),
        ("唔啱唔啱", "negate"),
        ("麻烦再说一次", "repeat"),
    ],
)
def test_any_other_turn_has_only_an_intent(pipeline, text, intent):
    result = pipeline.understand(text)
    assert (result.intent.name, result.semantics) == (intent, [])


@pytest.mark.parametrize(
    ("text", "value", "number"),
    [
        ("倒数第二个", "倒数第二个", -2),
        ("最后一条", "最后一条", -1),
        ("选第二十三个", "第二十三个", 23),
        ("第廿一個", "第廿一個", 21),
    ],
)
def test_an_ordinal_is_whole_and_has_its_number(pipeline, text, value, number):
    [triple] = pipeline.understand(text).semantics
    assert (triple.slot, triple.value, triple.canonical) == ("序列号", value, number)


@pytest.mark.parametrize("slot", ["终点名称", "*"])
@pytest.mark.parametrize(
    "name",
    ["不见不散", "唔係呀茶餐廳", "取消", "空调大世界", "下一站幸福", "再说一次酒吧", "Go Go Go"],
)
def test_a_hinted_name_survives_whatever_it_sounds_like(pipeline, slot, name):
    [triple] = pipeline.understand(f"带我去{name}", hints={slot: [name]}).semantics
    assert (triple.action, triple.slot, triple.value) == ("inform", "终点名称", name)


def test_a_hint_makes_no_route_of_another_command(pipeline):
    assert pipeline.understand("打電話去公司", hints={"*": ["公司"]}).semantics == []
