import pytest
from tests.understanding.scripted import triple, values


def test_a_listed_name_takes_in_what_the_tagger_nearly_did(listing):
    markup = "去[to 海洋公]{to=0.2 园}吧"
    assert values(markup) == [("to", "海洋公")]
    found = triple(markup, listing(["海洋公园"]))
    assert (found.raw, found.start, found.end) == ("海洋公园", 1, 5)
    assert 0.2 < found.confidence < 1


def test_a_listed_name_is_kept_though_the_tagger_is_unsure(listing):
    markup = "去[to=0.6 海洋公元]"
    assert values(markup) == values(markup, listing(["旺角"])) == []
    assert values(markup, listing(["海洋公园"])) == [("to", "海洋公园")]


def test_a_listed_word_in_small_talk_is_no_value(listing):
    assert values("海洋公园真热", listing(["海洋公园"]), hints={"to": ["海洋公园"]}) == []


def test_a_list_finds_no_closed_wording_that_the_tagger_did_not(listing):
    markup = "[rank=0.4 一]点"
    assert values(markup, listing({"rank": ["一"]})) == values(markup) == []


def test_a_hint_counts_for_more_than_an_entry(listing):
    markup = "去[to=0.25 老友记]"
    assert values(markup, listing(["老友记"])) == []
    assert values(markup, hints={"to": ["老友记"]}) == [("to", "老友记")]


def test_only_a_hint_or_a_complete_ontology_shortens_a_name(listing):
    markup = "去[to 海洋公园]{to=0.8 那边}"
    assert values(markup, listing(["海洋公园"])) == [("to", "海洋公园那边")]
    assert triple(markup, listing(["海洋公园"], complete=True)).raw == "海洋公园"
    assert triple(markup, hints={"to": ["海洋公园"]}).raw == "海洋公园"


@pytest.mark.parametrize(
    "markup", ["去[to 人民医院]{to=0.8 3号楼}", "去[to 人民医院]{to=0.8 二院}"]
)
def test_a_name_is_never_cut_off_from_its_number(listing, markup):
    found = triple(markup, listing(["人民医院"], complete=True), hints={"to": ["人民医院"]})
    assert (found.value, found.resolved_by) == (found.raw, None)
    assert [each.value for each in found.candidates] == ["人民医院"]


def test_a_complete_ontology_drops_what_is_like_nothing_in_it(listing):
    markup = "[do 打开]从[from 火星]去[to 月球]"
    slots = {"slots": {"to": ["旺角"]}}
    assert len(values(markup, listing(slots))) == 3
    assert values(markup, listing(slots, complete=True)) == [("do", "打开"), ("from", "火星")]


def test_a_match_changes_neither_action_nor_slot():
    found = triple("不去[deny:to 旺國]", hints={"to": ["旺角"], "from": ["旺國"]})
    assert (found.action, found.slot, found.value) == ("deny", "to", "旺角")


def test_values_stay_in_spoken_order_across_lines(listing):
    markup = "从[from=0.6 海洋公园]去[to 旺國]\n[do 关闭]"
    assert values(markup, listing(["旺角", "海洋公园"])) == [
        ("from", "海洋公园"),
        ("to", "旺角"),
        ("do", "关闭"),
    ]
