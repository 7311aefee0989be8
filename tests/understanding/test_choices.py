import pytest
from tests.understanding.scripted import shown, triple, understand, values

SHOPS = [{"value": "星巴克万达广场店", "id": "wanda"}, {"value": "星巴克国贸店", "id": "guomao"}]
OFFERED = {"hints": {"to": SHOPS}, "expect": ["to"]}


def chosen(markup, **fields):
    return [(t.action, t.canonical) for t in understand(markup, **OFFERED | fields).semantics]


@pytest.mark.parametrize(
    ("text", "asked"),
    [("那就万达那个", "112211"), ("國貿嘅星巴克", "221222"), ("万大那家", "2211"), ("店", "1")],
)
def test_the_tagger_is_shown_the_parts_of_offered_names(text, asked):
    assert shown(text, **OFFERED)["asked"] == asked


def test_without_a_question_the_tagger_is_shown_none():
    assert "asked" not in shown("万达那个", hints={"to": SHOPS})


@pytest.mark.parametrize(
    ("markup", "raw", "entry"),
    [
        ("[? 万达]那个", "万达", 0),
        ("[?=0.2 万达]那个", "万达", 0),
        ("[? 万达]{?=0.8 那个}", "万达", 0),
        ("就去[to 国贸店]", "国贸店", 1),
        ("唔該[? 國貿]嗰間吖", "國貿", 1),
        ("[? 万达店]吧", "万达店", 0),
        ("[? 国贸]的[? 星巴克]", "国贸的星巴克", 1),
        ("[? 星巴克万大]那家", "星巴克万大", 0),
    ],
)
def test_words_that_pick_out_one_entry_resolve_to_it(markup, raw, entry):
    found = triple(markup, **OFFERED)
    assert (found.action, found.slot, found.raw, found.resolved_by) == ("inform", "to", raw, "hint")
    assert {"value": found.value, "id": found.canonical} == SHOPS[entry]


def test_a_tagger_that_knows_nothing_of_questions_can_pick_an_entry():
    assert chosen("[name 万达]那个", bio_tags=True) == [("inform", "wanda")]


def test_one_entry_can_be_refused_and_another_chosen():
    assert chosen("[deny:? 国贸]太贵[? 万达]吧") == [("deny", "guomao"), ("inform", "wanda")]


def test_parts_of_two_entries_stay_two_values():
    assert chosen("[? 国贸]和[? 万达]") == [("inform", "guomao"), ("inform", "wanda")]


def test_words_that_fit_several_entries_leave_them_as_candidates(listing):
    found = triple("[? 星巴克]那家", listing(["星巴克"], complete=True), **OFFERED)
    assert (found.value, found.canonical, found.resolved_by) == ("星巴克", None, None)
    assert {each.value for each in found.candidates} == {shop["value"] for shop in SHOPS}


def test_a_whole_name_outranks_the_longer_names_that_hold_it():
    hints = {"*": [*SHOPS, {"value": "星巴克", "id": "plain"}]}
    assert chosen("[? 星巴克]那家", hints=hints) == [("inform", "plain")]


@pytest.mark.parametrize(
    "markup",
    ["去[to 万达影城]", "去[to 万达国贸]", "从[from 国贸]出发", "国贸今天真热", "那个", "[? 店]"],
)
def test_other_words_pick_nothing(markup):
    assert not any(canonical for _, canonical in chosen(markup))


@pytest.mark.parametrize(
    ("markup", "name"),
    [("[? 二号楼]", "十二号楼"), ("[? 四中]", "十中分校"), ("[? 加冰]", "奶茶不加冰")],
)
def test_a_part_never_cuts_a_number_or_drops_a_negation(markup, name):
    assert triple(markup, expect=["to"], hints={"to": [name]}).resolved_by is None


def test_hints_for_a_slot_that_was_not_asked_for_need_the_whole_name():
    assert chosen("去[to 国贸]", expect=None) == [("inform", None)]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("[nth 第一个]", [("inform", 1), ("inform", "wanda")]),
        ("[nth 最后那家]", [("inform", -1), ("inform", "guomao")]),
        ("不要[deny:nth 第二个]", [("deny", 2), ("deny", "guomao")]),
        ("[nth 第二个][? 国贸店]", [("inform", 2), ("inform", "guomao")]),
        ("[nth 第三个]", [("inform", 3)]),
    ],
)
def test_a_position_also_gives_its_entry(markup, expected):
    assert chosen(markup) == expected


def test_a_position_in_one_of_two_lists_gives_no_entry():
    asked = {"expect": ["to", "from"], "hints": {"to": SHOPS, "from": ["公司", "屋企"]}}
    assert values("[nth 第二个]", **asked) == [("nth", "第二个")]
