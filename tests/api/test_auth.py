import pytest
from tests.api.clients import LocalClient, detail

from judou.api.routes import OPERATIONS

KEY = "open-sesame"
TURN = {"text": "导航"}


@pytest.fixture(scope="module")
def locked(store):
    with LocalClient(model_store=store, api_key=KEY) as client:
        yield client


@pytest.mark.parametrize("path", [operation.path for operation in OPERATIONS])
def test_every_operation_needs_the_key(locked, path):
    response = locked.post(path, json=TURN)
    detail(response, 401, "unauthorized")
    assert response.headers["www-authenticate"] == "Bearer"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": f"Bearer {KEY}"}, 200),
        ({"Authorization": f"bearer {KEY}"}, 200),
        ({"X-API-Key": KEY}, 200),
        ({"Authorization": f"Basic {KEY}"}, 401),
        ({"Authorization": "Bearer"}, 401),
        ({"X-API-Key": KEY[:-1]}, 401),
        ({"X-API-Key": "芝麻".encode()}, 401),
        ({}, 401),
    ],
)
def test_either_header_carries_it(locked, headers, status):
    assert locked.post("/punctuate", json=TURN, headers=headers).status_code == status
    assert locked.get("/models", headers=headers).status_code == status


@pytest.mark.parametrize(
    ("path", "token", "status"),
    [
        ("/model/parse", KEY, 200),
        ("/model/parse", "wrong", 401),
        ("/model/parse", None, 401),
        ("/model/parse", [KEY], 401),
        ("/understand", KEY, 401),
    ],
)
def test_only_rasa_may_put_it_in_the_body(locked, path, token, status):
    assert locked.post(path, json=TURN | {"token": token}).status_code == status


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/metrics", "/", "/docs", "/openapi.json"])
def test_probes_metrics_and_docs_stay_open(locked, path):
    assert locked.get(path).status_code == 200
