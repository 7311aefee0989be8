from types import SimpleNamespace

import pytest
from tests.api.clients import answer, detail, without_confidences

from judou.api.rasa import name_intents, to_entity
from judou.errors import JudouError
from judou.results import Intent, Triple, Understood
from judou.values.typed import TypedValue

SPAN = {"action": "inform", "raw": "", "start": 0, "end": 2, "confidence": 0.5, "sentence": 0}


def parse(client, text):
    return answer(client, "/model/parse", text=text, token=None, message_id="m1")


def test_entities_index_the_text_as_it_was_sent(client):
    assert without_confidences(parse(client, "喂导航去机 场")) == {
        "text": "喂导航去机 场",
        "intent": {"name": "navigate"},
        "entities": [
            {"entity": "操作", "value": "navigate", "start": 1, "end": 3, "extractor": "judou"},
            {"entity": "终点名称", "value": "机场", "start": 4, "end": 7, "extractor": "judou"},
        ],
    }


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("机场导航", "navigate"),
        ("取消导航", "cancel"),
        ("去机场", "inform"),
        ("不是医院", "deny"),
        ("不是医院是机场", "inform"),
        ("今天天气不错", "nlu_fallback"),
        ("", "nlu_fallback"),
    ],
)
def test_the_intent_follows_from_the_triples(client, text, intent):
    assert parse(client, text)["intent"]["name"] == intent


def test_a_denied_value_has_a_role(client):
    entities = parse(client, "不是医院是机场")["entities"]
    assert [(e["value"], e.get("role")) for e in entities] == [("医院", "deny"), ("机场", None)]


def test_another_slot_may_name_the_intent(serve):
    assert parse(serve(rasa_intent_slot="终点名称"), "导航")["intent"]["name"] == "inform"


@pytest.mark.parametrize(
    ("payload", "intent", "entities"),
    [
        ("/greet", {"name": "greet", "confidence": 1}, []),
        ("/greet@0.5", {"name": "greet", "confidence": 0.5}, []),
        ('/pick{"序列号": [1, 2]}', {"name": "pick", "confidence": 1}, [1, 2]),
        ('/go {"终点名称": "家"} ', {"name": "go", "confidence": 1}, ["家"]),
        ('/go{"终点名称": ', {"name": "go", "confidence": 1}, []),
    ],
)
def test_a_buttons_payload_passes_through(client, payload, intent, entities):
    result = parse(client, payload)
    assert (result["text"], result["intent"]) == (payload, intent)
    assert [entity["value"] for entity in result["entities"]] == entities


def test_a_payload_nested_too_deeply_keeps_its_intent(client):
    for depth in (150, 199, 5000):
        payload = f'/go{{"a": {"[" * depth}{"]" * depth}}}'
        assert parse(client, payload)["intent"]["name"] == "go"


def named(intents, triples=(), *, domain, slots=("操作",)):
    """The names of Rasa's intent and ranking, when `intents` are a turn's, likeliest first."""
    ranking = [Intent(name, 0.5) for name in intents]
    result = Understood(
        text="", marks=[], sentences=[], models={}, intent_ranking=ranking, semantics=list(triples)
    )
    manifest = SimpleNamespace(
        labels=[f"B-inform-{slot}" for slot in slots],
        heads={"intent": SimpleNamespace(labels=intents)},
        recipe={},
    )
    intent, ranked = name_intents(result, domain, manifest, "操作")
    return intent.name, [each.name for each in ranked]


@pytest.mark.parametrize(
    ("likeliest", "triples", "intent"),
    [
        ("affirm", [], "affirm"),
        ("negate", [], "negate"),
        ("repeat", [], "repeat"),
        ("out_of_domain", [], "nlu_fallback"),
        ("navigation", [], "nlu_fallback"),
        ("navigation", [Triple(slot="操作", value="取消", canonical="cancel", **SPAN)], "cancel"),
    ],
)
def test_a_slot_names_only_the_catch_all_intent(likeliest, triples, intent):
    assert named([likeliest, "navigation"], triples, domain="navigation") == (intent, [])


def test_any_other_domain_gives_its_own_intents():
    intents = ["book", "out_of_domain"]
    assert named(intents, domain="travel") == ("book", intents)
    assert named(intents, domain="book", slots=["city"]) == ("book", intents)


def test_an_entity_has_its_typed_value_and_its_role():
    tomorrow = TypedValue("time", "2027-03-02T00:00:00+08:00", grain="day")
    when = to_entity(Triple(slot="when", value="聽日", typed=tomorrow, **SPAN)).model_dump()
    assert when["value"] == "2027-03-02T00:00:00+08:00"
    assert when["additional_info"] == {"type": "time", "value": when["value"], "grain": "day"}
    city = to_entity(Triple(slot="city.departure", value="香港", **SPAN))
    assert (city.entity, city.role, city.value) == ("city", "departure", "香港")


def test_a_mistyped_domain_stops_start_up(serve):
    with pytest.raises(JudouError, match="JUDOU_RASA_DOMAIN: unknown domain 'navigaton'"):
        serve(rasa_domain="navigaton")


def test_a_bad_time_is_named(client):
    response = client.post("/model/parse", json={"text": "好", "now": "soon"})
    assert detail(response, 422, "invalid-request").startswith("now:")
