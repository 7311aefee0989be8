import pytest
from tests.understanding.scripted import triple, understand, values

SHOPS = [{"value": "星巴克万达广场店", "id": "wanda"}, {"value": "星巴克国贸店", "id": "guomao"}]
OFFERED = {"hints": {"to": SHOPS}, "expect": ["to"]}


def chosen(markup, **fields):
    return [(t.action, t.canonical) for t in understand(markup, **OFFERED | fields).semantics]


@pytest.mark.parametrize(
    ("markup", "raw", "entry"),
    [
        ("万达那个", "万达", 0),
        ("[name 万达那个]", "万达", 0),
        ("就去[to 国贸店]", "国贸店", 1),
        ("唔該國貿嗰間吖", "國貿", 1),
        ("万达店吧", "万达店", 0),
        ("[name 国贸]的[name 星巴克]", "国贸的星巴克", 1),
        ("星巴克万大那家", "星巴克万大", 0),
        ("不对，国贸那个", "国贸", 1),
        ("不要了万达那个吧", "万达", 0),
        ("麻烦你现在开车送我到[to 国贸那家]门口", "国贸那家", 1),
    ],
)
def test_words_that_pick_out_one_entry_resolve_to_it(markup, raw, entry):
    found = triple(markup, **OFFERED)
    assert (found.action, found.slot, found.raw, found.resolved_by) == ("inform", "to", raw, "hint")
    assert {"value": found.value, "id": found.canonical} == SHOPS[entry]


@pytest.mark.parametrize(
    "markup",
    ["不要[name 国贸]那个", "唔係國貿嗰間", "国贸那个不行", "国贸那家就不要了", "除了国贸都可以"],
)
def test_an_entry_can_be_refused(markup):
    assert chosen(markup) == [("deny", "guomao")]


@pytest.mark.parametrize(
    "markup",
    [
        "不要国贸那个要万达那个",
        "是万达不是国贸",
        "国贸不对万达",
        "国贸那个不要，要万达的",
        "万达那个不要国贸的",
    ],
)
def test_one_entry_can_be_refused_and_another_chosen_in_either_order(markup):
    assert sorted(chosen(markup)) == [("deny", "guomao"), ("inform", "wanda")]


def test_words_that_fit_several_entries_leave_them_as_candidates(listing):
    found = triple("星巴克那家", listing(["星巴克"], complete=True), **OFFERED)
    assert (found.value, found.canonical, found.resolved_by) == ("星巴克", None, None)
    assert {each.value for each in found.candidates} == {shop["value"] for shop in SHOPS}


def test_a_whole_name_outranks_the_longer_names_that_hold_it():
    hints = {"*": [*SHOPS, {"value": "星巴克", "id": "plain"}]}
    assert chosen("星巴克那家", hints=hints) == [("inform", "plain")]


def test_a_command_may_come_with_a_choice():
    assert chosen("万达那个[route 不走高速]") == [("inform", "wanda"), ("inform", "avoid_highway")]


@pytest.mark.parametrize(
    "markup",
    ["去[to 万达影城]", "去[to 万达国贸]", "从[from 国贸]出发", "国贸今天真热", "那个", "店"],
)
def test_other_words_pick_nothing(markup):
    assert not any(canonical for _, canonical in chosen(markup))


@pytest.mark.parametrize(
    ("markup", "name"),
    [("[name 二号楼]", "十二号楼"), ("[name 四中]", "十中分校"), ("[name 加冰]", "奶茶不加冰")],
)
def test_a_part_never_cuts_a_number_or_drops_a_negation(markup, name):
    assert triple(markup, expect=["to"], hints={"to": [name]}).resolved_by is None


def test_an_ordinal_is_no_part_of_a_name():
    hints = {"to": ["第一医院", "第二个家"]}
    assert values("[rank 第二个]", expect=["to"], hints=hints) == [("rank", "第二个")]


def test_hints_for_a_slot_that_was_not_asked_for_need_the_whole_name():
    assert chosen("去[to 国贸]", expect=None) == [("inform", None)]
