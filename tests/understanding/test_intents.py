import numpy as np
import pytest
from tests.understanding.scripted import understand

from judou.results import Intent
from judou.understanding.intents import IntentClassifier

GO, OUTSIDE = {"go": 0.9, "out_of_domain": 0.1}, {"go": 0.1, "out_of_domain": 0.9}


def test_a_bundle_without_the_head_has_no_intent():
    result = understand("去[to 旺角]")
    assert (result.intent, result.intent_ranking) == (None, [])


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


def test_one_window_of_a_long_passage_keeps_it_in_the_domain():
    classifier, scores = IntentClassifier(list(OUTSIDE)), np.log([0.2, 0.8])
    assert classifier.is_out_of_domain(scores)
    assert not classifier.is_out_of_domain(scores, windows=5)


def test_a_temperature_softens_confidence():
    classifier = IntentClassifier(list(GO), temperature=2)
    assert classifier.rank([np.log([0.9, 0.1])], has_triples=False)[0] == Intent("go", 0.75)


def test_a_bias_turns_a_doubtful_refusal_into_a_doubtful_intent():
    classifier = IntentClassifier([*OUTSIDE], bias=-np.log(12))
    biased = classifier.weigh(np.log([*OUTSIDE.values()]), "好")
    assert classifier.rank([biased], has_triples=False)[0] == Intent("go", 0.5714)


@pytest.mark.parametrize(("turn", "intent"), [("停下", "stop"), ("走停停走吧", "go"), ("好", "go")])
def test_cues_choose_among_the_domains_intents_alone(turn, intent):
    cues = {"go": {"走": 3.0}, "stop": {"停": 2.0}}
    classifier = IntentClassifier(["go", "out_of_domain", "stop"], cues=cues)
    weighed = classifier.weigh(np.log([0.5, 0.2, 0.3]), turn)
    assert classifier.rank([weighed], has_triples=False)[0].name == intent
    assert np.exp([weighed[1], np.logaddexp.reduce(weighed)]) == pytest.approx([0.2, 1])
