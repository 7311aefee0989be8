import pytest
from tests.understanding.scripted import triple, values


@pytest.mark.parametrize(
    ("markup", "value"),
    [
        ("[name 旺角]", "旺角"),
        ("唔該[name 旺角]吖唔該", "旺角"),
        ("嗯那就[name 人民广场]吧", "人民广场"),
        ("[name=0.1 朗豪坊]", "朗豪坊"),  # the tagger alone finds nothing
        ("[name=0.1 那曲酒吧]", "那曲酒吧"),  # these are fillers only where it sets them apart
        ("[name=0.2 香港][name 科學園]", "香港科學園"),
        ("[name 北京][from 朝阳公园]", "北京朝阳公园"),
        ("[do 开封]", "开封"),
    ],
)
def test_a_bare_name_fills_the_slot_that_was_asked_for(markup, value):
    found = triple(markup, expect=["to"])
    assert (found.action, found.slot, found.value, found.raw) == ("inform", "to", value, value)


@pytest.mark.parametrize(
    "markup",
    [
        "今天天气不错",
        "嗯",
        "[name=0.3 嗯]",
        "[name=0.1 唔知道]",
        "从[from 公司]出发",
        "不是[deny:to 旺角]",
        "[name 旺角]好多人",
        "[do 关闭]",
        "[rank 第二个]",
        "[do 打开][name 旺角]",
        "",
    ],
)
def test_any_other_reply_reads_as_it_would_unasked(markup):
    assert values(markup, expect=["to"]) == values(markup)


def test_a_command_may_follow_the_answer():
    assert values("[name 旺角][route 唔好行高速]", expect=["to"]) == [
        ("to", "旺角"),
        ("route", "唔好行高速"),
    ]


def test_a_listed_answer_needs_nothing_from_the_tagger():
    found = triple("好运莱", expect=["to"], hints={"to": [{"value": "好运来", "id": 3}]})
    assert (found.slot, found.value, found.canonical) == ("to", "好运来", 3)


def test_a_listed_answer_may_have_fillers_that_the_tagger_cannot_place():
    assert values("嗯好运来吧", expect=["to"], hints={"to": ["好运来"]}) == [("to", "好运来")]


def test_a_closed_slot_takes_only_its_own_wordings():
    assert triple("二", expect=["rank"]).canonical == 2
    assert values("[name 旺角]", expect=["rank"]) == [("name", "旺角")]


def test_of_several_slots_the_one_that_lists_the_answer_wins():
    asked = {"expect": ["rank", "to", "from"], "hints": {"from": ["公司"]}}
    assert values("[name 公司]", **asked) == [("from", "公司")]
    assert values("[to 旺角]", **asked) == [("to", "旺角")]
    assert values("二", **asked) == [("rank", "二")]


def test_a_complete_ontology_does_not_make_a_place_of_small_talk(listing):
    assert values("天气不错", listing(["天气不错餐厅"], complete=True), expect=["to"]) == []


def test_the_answer_is_corrected_like_any_value(listing):
    assert values("[name 官员批发市场]", listing(["官园批发市场"]), expect=["to"]) == [
        ("to", "官园批发市场")
    ]
