import pytest
from tests.understanding.scripted import triple, understand, values

from judou.errors import OntologyError, UnknownSlotError
from judou.results import Candidate

OFFICE = {"value": "騰訊大廈", "id": 7, "aliases": ["公司", "office"]}


def outcome(found):
    return found.value, found.canonical, found.resolved_by


def test_without_lists_the_value_is_what_was_heard_less_spacing():
    found = triple("<|zh|>🙂去[to 人 民 廣 場 Tower  B]")
    assert (found.raw, found.start, found.end) == ("人 民 廣 場 Tower  B", 8, 24)
    assert outcome(found) == ("人民廣場Tower B", None, None)
    assert found.candidates == []


def test_a_correction_keeps_what_was_heard_and_says_why(listing):
    ontology = listing([{"value": "官园批发市场", "id": "m1"}, "花园批发市场", "旺角"])
    result = understand("去[to 官员批发市场]", ontology)
    [found] = result.semantics
    assert (found.raw, found.start, found.end) == ("官员批发市场", 1, 7)
    assert outcome(found) == ("官园批发市场", "m1", "ontology")
    assert [each.value for each in found.candidates] == ["官园批发市场", "花园批发市场"]
    assert 1 > found.candidates[0].score > found.candidates[1].score
    assert result.text == "去官员批发市场。"
    assert result.models["ontology"] == ontology.checksum


def test_a_near_miss_is_offered_and_not_taken(listing):
    found = triple("去[to 第三人民医院]", listing(["第一人民医院", "第二人民医院", "旺角"]))
    assert outcome(found) == ("第三人民医院", None, None)
    assert {each.value for each in found.candidates} == {"第一人民医院", "第二人民医院"}


@pytest.mark.parametrize(("heard", "listed"), [("銅鑼灣", "铜锣湾"), ("铜锣湾", "銅鑼灣")])
def test_a_listed_value_stays_in_the_users_script(listing, heard, listed):
    found = triple(f"去[to {heard}]", listing([{"value": listed, "id": 0}]))
    assert outcome(found) == (heard, 0, "ontology")
    assert found.candidates == [Candidate(listed, 1.0)]


@pytest.mark.parametrize("heard", ["公司", "Office", "腾迅大厦"])
def test_an_alias_or_a_mishearing_gives_the_hints_value_and_id(heard):
    assert outcome(triple(f"去[to {heard}]", hints={"to": [OFFICE]})) == ("騰訊大廈", 7, "hint")


def test_a_hint_is_for_its_slot_only():
    assert values("从[from 公司]去[to 公司]", hints={"to": [OFFICE]}) == [
        ("from", "公司"),
        ("to", "騰訊大廈"),
    ]


@pytest.mark.parametrize("heard", ["清河花园", "青河花园", "轻河花园"])
def test_a_hint_outranks_the_ontology(listing, heard):
    ontology = listing([{"value": "青河花园", "id": "listed"}])
    found = triple(f"去[to {heard}]", ontology, hints={"to": [{"value": "清河花园", "id": "mine"}]})
    assert outcome(found) == ("清河花园", "mine", "hint")


def test_a_hint_without_an_id_takes_the_ontologys(listing):
    ontology = listing([{"value": "清河花园", "id": 5}, {"value": "青河花园", "id": 6}])
    found = triple("去[to 轻河花园]", ontology, hints={"to": ["清河花园"]})
    assert outcome(found) == ("清河花园", 5, "hint")


def test_a_hint_that_sounds_different_leaves_a_listed_value_alone(listing):
    found = triple(
        "去[to 滨江国际展览]", listing(["滨江国际展览"]), hints={"to": ["滨江国际展览馆"]}
    )
    assert outcome(found) == ("滨江国际展览", None, "ontology")
    assert [each.value for each in found.candidates] == ["滨江国际展览", "滨江国际展览馆"]


def test_a_name_that_several_hints_share_is_left_to_the_user(listing):
    shops = [{"value": f"{area}百佳", "id": area, "aliases": ["百佳"]} for area in ("旺角", "沙田")]
    found = triple("去[to 百佳]", listing(["百佳"], complete=True), hints={"to": shops})
    assert outcome(found) == ("百佳", None, None)
    assert [each.value for each in found.candidates][:2] == ["旺角百佳", "沙田百佳"]


def test_namesakes_with_different_ids_get_no_canonical_value(listing):
    ontology = listing([{"value": "万达广场", "id": 1}, {"value": "万达广场", "id": 2}])
    assert outcome(triple("去[to 万达广场]", ontology)) == ("万达广场", None, None)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("[do 关闭]", ("关闭", "close", None)),
        ("[do 閂]", ("閂", "close", None)),
        ("[rank 第２個]", ("第２個", 2, None)),
        ("[do 关必]", ("关闭", "close", "closed_list")),
        ("[do 關必]", ("關閉", "close", "closed_list")),
        ("請[do 打楷]", ("打開", "open", "closed_list")),
        ("[rank 第二各]", ("第二个", 2, "closed_list")),
        ("[rank 二个]", ("第二个", 2, "closed_list")),
        ("[rank 第十个]", ("第十个", None, None)),
        ("[route 不走高架]", ("不走高架", None, None)),
        ("[route 少走高速]", ("少走高速", None, None)),
    ],
)
def test_closed_lists_give_canonical_values_and_mend_only_sounds(markup, expected):
    assert outcome(triple(markup)) == expected


def test_a_closed_wording_is_kept_though_the_tagger_is_unsure():
    assert values("[do=0.6 关闭]去[to=0.6 旺角]") == [("do", "关闭")]


def test_a_complete_ontology_does_not_override_a_closed_wording(listing):
    ontology = listing({"slots": {"route": ["不走高速", "走高速"]}}, complete=True)
    assert outcome(triple("[route 唔好行高速]", ontology)) == ("唔好行高速", "avoid_highway", None)


def test_an_ontology_can_give_a_closed_slot_its_own_ids_and_wordings(listing):
    entries = [{"value": "关闭", "id": "OFF"}, {"value": "打开", "aliases": ["开着"]}]
    ontology = listing({"slots": {"do": entries}})
    assert outcome(triple("[do 关闭]", ontology)) == ("关闭", "OFF", "ontology")
    assert outcome(triple("[do 开着]", ontology)) == ("打开", "open", "ontology")


def test_a_bare_list_is_not_for_closed_slots(listing):
    assert outcome(triple("[do 重启]", listing(["重起"], complete=True))) == ("重启", None, None)


def test_a_hint_competes_with_a_complete_ontology(listing):
    found = triple("去[to 南京站]", listing(["南宁站前"], complete=True), hints={"to": ["南昌站"]})
    assert outcome(found) == ("南昌站", None, "hint")


def test_entries_without_a_letter_match_nothing():
    assert outcome(triple("去[to 旺角]", hints={"to": ["", "！", "🙂"], "from": []}))[2] is None


@pytest.mark.parametrize("fields", [{"hints": {"via": ["旺角"]}}, {"expect": ["via"]}])
def test_an_unknown_slot_is_named_with_the_known_ones(fields):
    with pytest.raises(UnknownSlotError, match=r"'via'.*from, name"):
        understand("去[to 旺角]", **fields)


def test_an_ontology_for_another_domain_is_refused(listing):
    with pytest.raises(OntologyError, match=r"singer.*known ones are: do, from"):
        understand("去[to 旺角]", listing({"slots": {"singer": ["王菲"]}}))


def test_a_slot_that_the_tagger_lacks_is_reported(listing, caplog):
    ontology = listing({"slots": {"singer": ["王菲"], "to": ["旺角"]}})
    assert triple("去[to 旺國]", ontology).value == "旺角"
    assert "singer" in caplog.text


def test_a_name_of_two_characters_is_only_a_candidate_for_another_that_sounds_the_same():
    found = triple("给[name 王丽]转五百块", hints={"name": [{"value": "王力", "id": 7}]})
    assert (found.value, found.canonical, found.resolved_by) == ("王丽", None, None)
    assert [each.value for each in found.candidates] == ["王力"]
