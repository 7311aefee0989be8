import numpy as np
import pytest
from tests.understanding.scripted import understand

from judou.results import Intent
from judou.understanding.intents import IntentClassifier

GO, OUTSIDE = {"go": 0.9, "out_of_domain": 0.1}, {"go": 0.1, "out_of_domain": 0.9}


def test_a_bundle_without_the_head_has_no_intent():
    result = understand("去[to 旺角]")
    assert (result.intent, result.intent_ranking, result.intents) == (None, [], [])


def test_intents_are_ranked():
    result = understand("去[to 旺角]", intents=[{"go": 0.7, "stop": 0.1, "out_of_domain": 0.2}])
    assert result.intent == Intent("go", 0.7)
    assert [each.name for each in result.intent_ranking] == ["go", "out_of_domain", "stop"]


@pytest.mark.parametrize("hints", [None, {"to": ["公司"]}])
def test_an_out_of_domain_turn_has_no_triples(hints):
    result = understand("打電話去[to 公司]", intents=[OUTSIDE], hints=hints)
    assert (result.intent.name, result.semantics) == ("out_of_domain", [])


def test_a_turn_with_triples_is_never_out_of_domain():
    result = understand("去[to 旺角]", intents=[{"go": 0.35, "stop": 0.25, "out_of_domain": 0.4}])
    assert (result.intent, len(result.semantics)) == (Intent("go", 0.35), 1)


def test_a_line_about_something_else_leaves_the_others_alone():
    result = understand("打去[to 公司]\n去[to 旺角]\n好熱", intents=[OUTSIDE, GO, OUTSIDE])
    assert (result.intent, [t.value for t in result.semantics]) == (Intent("go", 0.9), ["旺角"])


def test_an_answer_that_was_asked_for_is_in_the_domain():
    result = understand("好运来", intents=[OUTSIDE], expect=["to"], hints={"to": ["好运来"]})
    assert (result.intent.name, [t.value for t in result.semantics]) == ("go", ["好运来"])


def test_silence_is_out_of_domain():
    assert understand("", intents=[GO]).intent == Intent("out_of_domain", 1)


def requests(markup, **fields):
    result = understand(markup, **fields)
    return result.intent.name, [(i.action, i.name, i.start, i.end) for i in result.intents]


def test_each_request_in_a_turn_has_its_intent_and_its_place():
    assert requests("<affirm>对，<pay>先付款<go>再去[to 旺角]<out_of_domain>好热") == (
        "go",
        [
            ("inform", "affirm", 0, 1),
            ("inform", "pay", 2, 5),
            ("inform", "go", 5, 9),
            ("inform", "out_of_domain", 9, 11),
        ],
    )


@pytest.mark.parametrize(
    ("markup", "main"),
    [
        ("<affirm>对对对没错<pay>付款", "pay"),
        ("<out_of_domain>今天真热啊<affirm>对", "affirm"),
        ("<deny:go>不去[to 旺角]了<pay>付款", "pay"),
        ("<deny:pay>不要付款", "negate"),
        ("<deny:pay>不要付款<out_of_domain>今天真热啊", "negate"),
    ],
)
def test_the_main_intent_is_one_that_a_client_can_safely_act_on(markup, main):
    assert requests(markup)[0] == main


def test_a_refusal_takes_the_domains_own_name_for_no():
    assert requests("<deny:pay>不要付款", replies={"negate": "no"}) == (
        "no",
        [("deny", "pay", 0, 4)],
    )


def test_the_values_of_a_refused_request_are_denied_and_those_of_small_talk_dropped():
    result = understand("<deny:go>不去[to 旺角]<out_of_domain>打去[to 公司]<go>去[to 太子]")
    assert [(t.action, t.value) for t in result.semantics] == [("deny", "旺角"), ("inform", "太子")]


def test_no_request_starts_inside_a_value():
    assert requests("<go>去[to 旺]<go>{to 角}") == ("go", [("inform", "go", 0, 3)])


def request(classifier, chances, keys="好", windows=1):
    [only] = classifier.find_requests({"intent": np.log(chances)}, keys, [], windows)
    return only


def test_one_window_of_a_long_passage_keeps_it_in_the_domain():
    classifier = IntentClassifier([*OUTSIDE])
    assert request(classifier, [0.2, 0.8]).is_outside
    assert not request(classifier, [0.2, 0.8], windows=5).is_outside


def test_a_temperature_softens_confidence():
    classifier = IntentClassifier([*GO], temperature=2)
    assert classifier.rank(request(classifier, [0.9, 0.1]))[0] == Intent("go", 0.75)


def test_a_bias_turns_a_doubtful_refusal_into_a_doubtful_intent():
    classifier = IntentClassifier([*OUTSIDE], bias=-np.log(12))
    assert classifier.rank(request(classifier, [0.1, 0.9]))[0] == Intent("go", 0.5714)


@pytest.mark.parametrize(("turn", "intent"), [("停下", "stop"), ("走停停走吧", "go"), ("好", "go")])
def test_cues_choose_among_their_own_intents_alone(turn, intent):
    cues = {"go": {"走": 3.0}, "stop": {"停": 2.0}}
    classifier = IntentClassifier(["go", "out_of_domain", "affirm", "stop"], cues=cues)
    weighed = request(classifier, [0.5, 0.1, 0.1, 0.3], turn)
    assert classifier.rank(weighed)[0].name == intent
    assert np.exp([*weighed.scores[1:3], np.logaddexp.reduce(weighed.scores)]) == pytest.approx(
        [0.1, 0.1, 1]
    )
