import pytest
from tests.understanding.scripted import triple, values


@pytest.mark.parametrize("slot", ["to", "from"])
def test_an_answer_fills_the_slot_that_was_asked_for(slot):
    found = triple("唔該[? 旺角]吖", expect=[slot])
    assert (found.slot, found.value) == (slot, "旺角")
    assert found.confidence > 0.99


def test_the_chance_of_an_answer_adds_to_that_of_the_slot():
    assert triple("去[?|to 旺角]", expect=["to"]).confidence > 0.99


def test_a_tagger_that_knows_nothing_of_questions_answers_with_a_bare_name():
    assert values("[name 旺角]", expect=["to"], bio_tags=True) == [("to", "旺角")]


@pytest.mark.parametrize("bio_tags", [False, True])
@pytest.mark.parametrize(
    "markup",
    ["今天天气不错", "从[from 公司]出发", "不是[deny:to 旺角]", "[do 关闭]", "[rank 第二个]", ""],
)
def test_any_other_reply_reads_as_it_would_unasked(markup, bio_tags):
    assert values(markup, expect=["to"], bio_tags=bio_tags) == values(markup)


def test_a_listed_answer_needs_nothing_from_the_tagger():
    found = triple("好运莱", expect=["to"], hints={"to": [{"value": "好运来", "id": 3}]})
    assert (found.slot, found.value, found.canonical) == ("to", "好运来", 3)


def test_a_closed_slot_takes_only_its_own_wordings():
    assert triple("二", expect=["rank"]).canonical == 2
    assert values("[?|name 旺角]", expect=["rank"]) == [("name", "旺角")]


def test_of_several_slots_the_one_that_lists_the_answer_wins():
    asked = {"expect": ["rank", "to", "from"], "hints": {"from": ["公司"]}}
    assert values("[? 公司]吧", **asked) == [("from", "公司")]
    assert values("[to 旺角]", **asked) == [("to", "旺角")]
    assert values("二", **asked) == [("rank", "二")]


def test_a_complete_ontology_does_not_make_a_place_of_small_talk(listing):
    assert values("天气不错", listing(["天气不错餐厅"], complete=True), expect=["to"]) == []


def test_the_answer_is_corrected_like_any_value(listing):
    assert values("[? 官员批发市场]", listing(["官园批发市场"]), expect=["to"]) == [
        ("to", "官园批发市场")
    ]
