from datetime import date, timedelta

import pytest
from pydantic import ValidationError
from tests.understanding.scripted import triple, understand, values

from judou.values.typed import TypedValue
from judou.values.zone import current_time

NOW = "2027-03-01T10:00:00+08:00"


def test_a_time_is_read_from_now():
    found = triple("[when 聽日下晝三點半]", now=NOW)
    assert found.typed == TypedValue("time", "2027-03-02T15:30:00+08:00", grain="minute")
    assert (found.value, found.canonical) == ("聽日下晝三點半", None)


def test_now_defaults_to_the_clock():
    before = current_time().date()
    tomorrow = date.fromisoformat(triple("[when 明天]").typed.value[:10])
    assert before <= tomorrow - timedelta(1) <= current_time().date()


def test_now_needs_its_offset():
    with pytest.raises(ValidationError, match="timezone"):
        triple("[when 明天]", now="2027-03-01T10:00:00")


@pytest.mark.parametrize("markup", ["[when 得閒嗰陣]", "[to 三點]"])
def test_an_unreadable_value_or_an_untyped_slot_has_none(markup):
    assert triple(markup).typed is None


@pytest.mark.parametrize(
    ("value", "number"), [("第廿一個", 21), ("倒数第二个", -2), ("最后一条", -1)]
)
def test_an_ordinal_is_its_own_canonical_value(value, number):
    found = triple(f"[nth {value}]")
    assert (found.canonical, found.typed.value) == (number, number)


def test_a_complete_ontology_need_not_list_a_typed_value(listing):
    ontology = listing({"nth": ["第二个"]}, complete=True)
    assert triple("[nth 第二十三个]", ontology).canonical == 23


def test_a_bare_list_of_names_leaves_typed_slots_alone(listing):
    assert triple("[when 得閒]", listing(["德賢"], complete=True)).value == "得閒"


@pytest.mark.parametrize("markup", ["四", "[name 四]", "[seats 四]", "嗯[party 四]位"])
def test_a_reply_of_the_type_that_was_asked_for_fills_the_slot(markup):
    assert values(markup, expect=["party"]) == [("party", "四")]


@pytest.mark.parametrize("markup", ["[when 三點]", "[name 旺角]"])
def test_a_reply_of_another_type_does_not(markup):
    assert values(markup, expect=["party"]) == values(markup)


@pytest.mark.parametrize("value", ["港島", "港岛", "HK"])
def test_a_synonym_gives_its_canonical_value(value):
    found = triple(f"去[to {value}]")
    assert (found.value, found.canonical) == (value, "HK")


@pytest.mark.parametrize(
    ("markup", "value"),
    [
        ("明天7:30", "明天7:30"),
        ("嗯明天[when 七点]吧", "明天七点"),
        ("[name 差五分][party 八]点", "差五分八点"),
    ],
)
def test_the_grammar_reads_an_expected_value_whatever_the_tagger_thinks(markup, value):
    intents = [{"book": 0.02, "out_of_domain": 0.98}]
    result = understand(markup, expect=["when"], intents=intents, now=NOW)
    [found] = result.semantics
    assert (found.slot, found.value, found.typed.type) == ("when", value, "time")
    assert result.intent.name == "book"


@pytest.mark.parametrize("markup", ["不要[deny:to 三点]", "三点不行", "三点有球赛"])
def test_a_reply_that_says_more_than_a_value_is_left_to_the_tagger(markup):
    assert values(markup, expect=["when"]) == values(markup)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("差[when 五分八点]叫我", [("when", "差五分八点")]),
        ("订[when 明天][when 七点]的", [("when", "明天七点")]),
        ("调到[party 二十六]度半", [("party", "二十六度半")]),
        ("订[party 四]位", [("party", "四")]),
        ("[when 明天][to 七点]", [("when", "明天"), ("to", "七点")]),
    ],
)
def test_a_piece_of_a_value_grows_to_the_whole_that_the_grammar_reads(markup, expected):
    assert values(markup, now=NOW) == expected
