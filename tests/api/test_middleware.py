import json
import logging

import pytest
from tests.api.clients import answer, detail, metric
from tests.understanding.scripted import understand

from judou.monitoring.logs import flush_logs

SECRET = "秘密"


@pytest.fixture
def logged(capfd, caplog):
    caplog.set_level(logging.INFO, "judou")

    def read() -> list[dict]:
        flush_logs()
        return [json.loads(line) for line in capfd.readouterr().err.splitlines()]

    read()
    return read


def test_a_request_is_logged_under_its_id_and_a_probe_is_not(client, logged):
    client.get("/readyz")
    response = client.post("/punctuate", json={"text": "好"})
    (line,) = logged()
    assert line["request_id"] == response.headers["x-request-id"]
    assert (line["route"], line["status"], line["level"]) == ("/punctuate", 200, "info")


@pytest.mark.parametrize(
    ("given", "kept"), [("call-7.a:b", True), ("<b>", False), ("x" * 129, False)]
)
def test_a_clients_id_is_kept_if_it_is_plain(client, given, kept):
    returned = client.get("/nowhere", headers={"X-Request-ID": given}).headers["x-request-id"]
    assert (returned == given) is kept


def test_users_text_reaches_neither_logs_nor_metrics(client, logged):
    for fields in [{}, {"domain": SECRET}, {SECRET: 1}, {"expect": [SECRET]}]:
        client.post(f"/understand?q={SECRET}", json={"text": SECRET} | fields)
    client.get(f"/{SECRET}")
    lines = logged()
    assert [line["status"] for line in lines] == [200, 404, 422, 422, 404]
    assert lines[-1]["route"] == "other"
    assert SECRET not in str(lines) + client.get("/metrics").text


def test_a_fault_is_logged_with_its_stack_and_without_its_message(serve, logged, monkeypatch):
    def fail(requests):
        raise KeyError(requests[0].text)

    client = serve()
    monkeypatch.setattr(client.service.deployment.engine, "punctuate", fail)
    response = client.post("/punctuate", json={"text": SECRET})
    detail(response, 500, "internal-error")
    lines = logged()
    assert lines[0]["trace"][-1] == "KeyError"
    assert lines[0]["request_id"] == response.headers["x-request-id"]
    assert SECRET not in str(lines) + response.text


def test_turns_are_counted_by_their_main_intent(client, monkeypatch):
    results = [understand(markup) for markup in ("<go>走", "<deny:go>别走", "<go>去")]
    monkeypatch.setattr(client.service.deployment.engine, "understand", lambda _: results)

    def counts():
        labels = ({"domain": "navigation", "intent": name} for name in ("go", "negate"))
        return [metric(client, "judou_intents_total", **each) for each in labels]

    go, negate = counts()
    answer(client, "/understand/batch", items=[{"text": "走"}] * 3)
    assert counts() == [go + 2, negate + 1]


def test_metrics_count_what_happened(client):
    expected = [
        ("judou_requests_total", {"route": "/understand/batch", "status": "200"}, 1),
        ("judou_requests_total", {"route": "/punctuate", "status": "422"}, 1),
        ("judou_refusals_total", {"reason": "invalid-request"}, 1),
        ("judou_request_duration_seconds_count", {}, 1),
        ("judou_turns_total", {"domain": "navigation", "outcome": "triples"}, 2),
        ("judou_turns_total", {"outcome": "no_triple"}, 1),
        ("judou_batch_size_sum", {"lane": "short"}, 3),
        ("judou_queue_wait_seconds_count", {"lane": "short"}, 1),
        *(
            ("judou_stage_duration_seconds_count", {"stage": stage}, 1)
            for stage in ("punctuation", "understanding", "text", "render")
        ),
    ]
    before = [metric(client, name, **labels) for name, labels, _ in expected]
    answer(client, "/understand/batch", items=[{"text": text} for text in ("导航", "嗯", "取消")])
    client.post("/punctuate", json={})
    for (name, labels, growth), start in zip(expected, before, strict=True):
        assert metric(client, name, **labels) - start == growth, (name, labels)
