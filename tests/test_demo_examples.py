"""The built-in bundles get the demo page's examples right. If not, choose another example."""

import re
from importlib.resources import files

import pytest

# Each | is a place that needs a mark, and each ~ one that may have one.
TALK = [
    "大家好|我们现在开始开会|今年~北京|上海和深圳的收入比去年增长百分之十八|但是~成本也涨了不少|"
    "所以~我们打算把广告费控制在两百五十万以内|大家觉得这个数字合理吗|"
    "如果没有意见|下次会议就定在十月十六号|",
    "你食咗飯未呀|我啱啱喺旺角試咗間新茶餐廳|佢哋嘅奶茶真係好好飲|不過~我排咗二十分鐘隊|"
    "如果你聽日得閒|我哋下晝三點半一齊去~好唔好|",
    "last year~ i moved from london to hong kong~ and started working on an api for speech~ "
    "and we have already cut the cost by forty percent| do you want to know how we did it|",
]
TURNS = {
    "导航去北京西站|不对|是北京南站|不要走高速|": (
        "navigation",
        {("deny", "终点名称", "北京西站"), ("inform", "终点名称", "北京南站")},
    ),
    "我想去機場|不過~中途要喺青衣停一停|": (
        "navigation",
        {("inform", "终点名称", "機場"), ("inform", "途经点名称", "青衣")},
    ),
    "先不要取消导航|": (None, {("deny", "操作", "取消")}),
    "我要倒数第二个|": ("navigation", {("inform", "序列号", "倒数第二个")}),
    "係呀|冇錯|": ("affirm", set()),
    "空调调到二十六度|": ("out_of_domain", set()),
}


def said(example):
    return re.sub("[|~]", "", example)


def has_its_marks(example, text):
    return re.fullmatch(example.replace("|", "[，。？,.?]").replace("~", "[，。,.]?"), text)


def test_these_are_the_pages_examples():
    script = (files("judou.api") / "static/examples.js").read_text("utf-8")
    texts = re.findall(r'\btext:\s*((?:"[^"]*"[\s+]*)+)', script)
    assert [re.sub(r'"[\s+]*"|"\s*$|^"', "", text) for text in texts] == [
        *map(said, [*TALK, *TURNS])
    ]


@pytest.mark.parametrize("example", TALK)
def test_talk_gets_its_marks(pipeline, example):
    assert has_its_marks(example, pipeline.punctuate(said(example)).text)


@pytest.mark.parametrize("example", TURNS)
def test_a_turn_gets_its_marks_and_its_meaning(pipeline, example):
    result, (intent, triples) = pipeline.understand(said(example)), TURNS[example]
    assert has_its_marks(example, result.text)
    assert intent in (None, result.intent.name)
    assert triples <= {(each.action, each.slot, each.value) for each in result.semantics}
