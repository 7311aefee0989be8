import json
import re
from pathlib import Path

import pytest
from tests.api.clients import detail

from judou.api.errors import ErrorType
from judou.api.routes import OPERATIONS

PATHS = [operation.path for operation in OPERATIONS]


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize(
    ("body", "status", "kind", "cause"),
    [
        ('{"text": "帶我去旺角"}'.encode("big5"), 400, "malformed-body", "not UTF-8"),
        (b"", 400, "malformed-body", "not JSON"),
        (b'{"text": ', 400, "malformed-body", "not JSON"),
        (b'{"text": %b}' % (b"9" * 5000), 400, "malformed-body", "not JSON"),
        (b"[" * 100_000, 400, "malformed-body", "nested"),
        (b'["text"]', 422, "invalid-request", "JSON object"),
    ],
    ids=["big5", "empty", "cut-short", "huge-number", "deep", "array"],
)
def test_a_body_that_cannot_be_read(client, path, body, status, kind, cause):
    assert cause in detail(client.post(path, content=body), status, kind)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "either text or words"),
        ({"text": 7}, "text:"),
        ({"text": "好\ud83d"}, "text: lone surrogate at offset 1"),
        ({"text": "好", "colour": "red"}, "colour:"),
        ({"text": "好", "\ud83d": 1}, "unicode"),
        ({"text": "好", "mode": "song"}, "mode:"),
        ({"text": "好", "final": "no"}, "final:"),
        ({"text": "好", "hints": {"colour": ["red"]}}, "hints: unknown slot 'colour'"),
        ({"text": "好", "expect": ["colour"]}, "expect: unknown slot 'colour'"),
        ({"words": [{"word": "好", "start": 2, "end": 1}]}, "words.0 ('好')"),
        ({"words": [{"word": "好", "start": float("nan"), "end": 1}]}, "words.0.start"),
    ],
)
def test_a_bad_field_is_named(client, fields, cause):
    response = client.post("/understand", content=json.dumps(fields))
    assert cause in detail(response, 422, "invalid-request")


def test_an_unknown_domain_lists_the_known_ones(client):
    response = client.post("/understand", json={"text": "好", "domain": "music"})
    assert "navigation" in detail(response, 404, "unknown-domain")


def test_unknown_routes_and_methods(client):
    assert "/docs" in detail(client.get("/nowhere"), 404, "not-found")
    detail(client.get("/static/nothing.js"), 404, "not-found")
    response = client.get("/punctuate")
    detail(response, 405, "method-not-allowed")
    assert response.headers["allow"] == "POST"


def test_a_long_field_name_is_not_echoed_whole(client):
    response = client.post("/punctuate", json={"text": "好", "x" * 100_000: 1})
    assert len(detail(response, 422, "invalid-request")) <= 1000


def test_text_that_could_never_meet_the_deadline_does_not_invite_a_retry(serve, slow_store):
    client = serve(model_store=slow_store, deadline=3)
    response = client.post("/punctuate", json={"text": "好" * 50_000})
    assert "smaller parts" in detail(response, 413, "too-slow")
    assert "retry-after" not in response.headers


def test_the_manual_lists_every_problem():
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8")
    listed = re.findall(r"^\| (\d{3}) \| `([\w-]+)`", manual, re.MULTILINE)
    assert listed == [(str(each.status), each.slug) for each in ErrorType]
