"""A service with both punctuators, and the options that need their heads."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from tests.api.clients import answer, detail, metric

LARGE = "punctuation-large"


def answered_by(client, path="/punctuate", **fields) -> str:
    return answer(client, path, text="好", **fields)["models"]["punctuation"]


@pytest.mark.parametrize("path", ["/punctuate", "/understand"])
def test_a_request_names_its_punctuator(scripted, path):
    assert answered_by(scripted, path) == "punctuation@1"
    assert answered_by(scripted, path, punctuator=LARGE) == f"{LARGE}@1"
    response = scripted.post(path, json={"text": "好", "punctuator": "huge"})
    assert LARGE in detail(response, 422, "invalid-request")


def test_a_batch_may_mix_them(scripted):
    items = [{"text": "好", "punctuator": name} for name in (LARGE, None, "huge")]
    large, compact, unknown = answer(scripted, "/punctuate/batch", items=items)["results"]
    assert (large["models"], compact["models"]) == (
        {"punctuation": f"{LARGE}@1"},
        {"punctuation": "punctuation@1"},
    )
    assert unknown["error"]["status"] == 422


def test_the_flag_loads_only_its_punctuator(serve, scripted_store):
    client = serve(model_store=scripted_store, punctuator=LARGE)
    listed = client.get("/models").json()
    names = [model["name"] for model in listed["models"]]
    assert names == ["navigation", "navigation-compact", LARGE]
    assert (listed["punctuator"], answered_by(client)) == (LARGE, f"{LARGE}@1")


def test_models_says_what_each_can_do(scripted, client):
    def fluent(service) -> dict:
        return {model["name"]: model["fluent"] for model in service.get("/models").json()["models"]}

    taggers = {"navigation": False, "navigation-compact": False}
    assert fluent(scripted) == taggers | {"punctuation": True, LARGE: True}
    assert fluent(client) == taggers | {"punctuation": False}


@pytest.mark.parametrize("others", [[], [{"text": "好"}]], ids=["alone", "in-a-mixed-batch"])
def test_a_turn_does_not_wait_for_the_large_model(serve, scripted_store, monkeypatch, others):
    client, started, release = serve(model_store=scripted_store), Event(), Event()
    scorer = client.service.deployment.models[LARGE].scorer

    def score_when_released(windows, score=scorer.score):
        started.set()
        release.wait(60)
        return score(windows)

    monkeypatch.setattr(scorer, "score", score_when_released)
    items = [{"text": "好", "punctuator": LARGE}, *others]
    with ThreadPoolExecutor(1) as thread:
        slow = thread.submit(answer, client, "/punctuate/batch", items=items)
        assert started.wait(60)
        assert answered_by(client) == "punctuation@1" and not slow.done()
        release.set()
        slow.result()
    lane = "mixed/short" if others else f"{LARGE}/short"
    assert metric(client, "judou_batch_size_count", lane=lane)


@pytest.mark.parametrize(
    ("domain", "lane"), [("navigation", "encoder/short"), ("navigation-compact", "short")]
)
def test_only_an_encoders_turns_leave_the_lane_of_punctuation(built_in, domain, lane):
    before = metric(built_in, "judou_batch_size_count", lane=lane)
    answer(built_in, "/understand", text="好", domain=domain)
    assert metric(built_in, "judou_batch_size_count", lane=lane) == before + 1


@pytest.mark.parametrize("restore", ["all", ["all"]])
def test_terms_fluency_and_all_restorations(scripted, restore):
    fields = {"terms": ["gRPC"], "fluent": True, "restore": restore}
    result = answer(scripted, "/punctuate", text="嗯grpc快了百分之二十", **fields)
    assert result["text"] == "gRPC快了20%。"
    assert result["edits"][0] == {"start": 0, "end": 1, "text": ""}
