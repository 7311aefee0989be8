"""What only a real socket can show."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from tests.api.clients import client_of, detail, head, metric, on_the_wire, receive, sending
from tests.servers import eventually, running_server

LIMIT = 200_000


@pytest.fixture(scope="module")
def server(slow_store):
    env = {"JUDOU_MAX_BODY_BYTES": LIMIT, "JUDOU_MAX_QUEUE": 2, "JUDOU_DEADLINE": 600}
    with running_server("--model-store", slow_store, env=env) as server:
        yield server


@pytest.fixture
def client(server):
    with client_of(server) as client:
        yield client


def test_an_oversized_body_is_refused_before_any_of_it_is_sent(server):
    with sending(server, head(f"Content-Length: {LIMIT + 1}")) as connection:
        detail(receive(connection), 413, "too-large")


def test_a_chunked_body_is_refused_before_its_end(server):
    chunk = b"400\r\n%b\r\n" % (b" " * 0x400)
    with sending(server, head("Transfer-Encoding: chunked") + chunk * 200) as connection:
        detail(receive(connection), 413, "too-large")


def test_a_chunked_body_within_the_limit_is_read(client):
    pieces = (bytes([byte]) for byte in '{"text": "走啦"}'.encode())
    assert client.post("/punctuate", content=pieces).json()["text"] == "走啦。"


def test_a_body_that_stalls_is_given_up(store):
    with (
        running_server("--model-store", store, env={"JUDOU_DEADLINE": 0.2}) as server,
        sending(server, on_the_wire("走啦")[:-1]) as connection,
    ):
        detail(receive(connection), 408, "request-timeout")
        assert connection.recv(1) == b""


def test_an_offer_of_http_2_is_declined_and_the_body_is_read(server):
    offer = "Connection: Upgrade, HTTP2-Settings", "Upgrade: h2c", "HTTP2-Settings: AAEAAEAA"
    with sending(server, b"") as connection:
        for text in ("走啦", "来啦"):
            connection.sendall(on_the_wire(text, *offer))
            assert receive(connection).json()["text"] == f"{text}。"
    assert not [line for line in server.logs() if line.get("logger") == "uvicorn.error"]


def test_a_transcript_holds_up_no_turn_and_is_dropped_when_its_client_hangs_up(server, client):
    with sending(server, on_the_wire("好" * 60_000, "X-Request-ID: gone")):
        with sending(server, on_the_wire("好" * 9000, "X-Request-ID: behind")):
            eventually(lambda: metric(client, "judou_queue_depth", lane="long") == 1)
            assert client.post("/punctuate", json={"text": "走啦"}).status_code == 200
        eventually(lambda: metric(client, "judou_queue_depth", lane="long") == 0)
    eventually(lambda: metric(client, "judou_refusals_total", reason="abandoned") == 2)
    statuses = {line["request_id"]: line["status"] for line in server.logs("request")}
    assert (statuses["gone"], statuses["behind"]) == (499, 499)
    # Spaces cost nothing to score, but they put this text in the same lane.
    assert client.post("/punctuate", json={"text": " " * 9000}).status_code == 200
    assert metric(client, "judou_batch_size_count", lane="long") == 1


def test_overload_gets_only_200_and_429_and_harms_no_connection(server, client):
    def call_until_answered(caller: int) -> list:
        refusals = []
        with sending(server, b"") as connection:
            while True:
                request_id = f"{caller}.{len(refusals)}"
                connection.sendall(on_the_wire("好" * 100, f"X-Request-ID: {request_id}"))
                response = receive(connection)
                assert response.headers["x-request-id"] == request_id
                if response.status_code == 200:
                    assert response.json()["text"] == "好" * 100 + "。"
                    return refusals
                refusals.append(response)
                time.sleep(0.01)

    with ThreadPoolExecutor(12) as threads:
        refused = [each for some in threads.map(call_until_answered, range(12)) for each in some]
    for response in refused:
        detail(response, 429, "overloaded")
        assert response.headers["retry-after"] == "1"
    assert metric(client, "judou_refusals_total", reason="overloaded") == len(refused) > 0
    assert metric(client, "judou_requests_total", status="429") == len(refused)
    assert server.logs("turning requests away")
