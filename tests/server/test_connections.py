"""What only a real socket can show."""

import re
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from tests.api.clients import client_of, detail, head, metric, on_the_wire, receive, sending
from tests.servers import eventually, running_server

LIMIT = 200_000
PROBE = b"GET /healthz HTTP/1.1\r\nHost: judou\r\n\r\n"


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


@pytest.fixture(scope="module")
def impatient(store):
    with running_server("--model-store", store, env={"JUDOU_DEADLINE": 0.5}) as server:
        yield server


def test_a_body_that_stalls_is_given_up(impatient):
    with sending(impatient, on_the_wire("走啦")[:-1]) as connection:
        detail(receive(connection), 408, "request-timeout")
        assert connection.recv(1) == b""


@pytest.mark.parametrize(
    ("start", "trickle"),
    [
        (b"", b""),
        (b"GET /healthz HTTP/1.1\r\nX: ", b"x"),
        (PROBE + b"GET /hea", b""),
        (PROBE, b"\r\n"),
        (head("Content-Length: 999999999"), b" "),
    ],
    ids=["nothing", "header", "second-request", "blank-lines", "refused-body"],
)
def test_a_request_that_never_ends_is_closed_even_if_bytes_trickle_in(impatient, start, trickle):
    def is_closed() -> bool:
        try:
            connection.send(trickle)
            return connection.recv(1000, socket.MSG_DONTWAIT) == b""
        except OSError as error:
            return isinstance(error, ConnectionError)

    with sending(impatient, start) as connection:
        connection.settimeout(None)
        eventually(is_closed, seconds=30)


def test_an_idle_connection_outlives_the_deadline(impatient):
    with sending(impatient, PROBE) as connection:
        receive(connection)
        time.sleep(1.2)
        connection.sendall(PROBE)
        assert receive(connection).status_code == 200


def test_headers_are_limited(server):
    with sending(server, on_the_wire("走啦", f"X: {'x' * 60_000}")) as connection:
        assert receive(connection).status_code == 200
        connection.sendall(head(*["X: y"] * 11_000)[:-2])
        response = receive(connection)
    detail(response, 431, "headers-too-large")
    assert "date" in response.headers and "x-request-id" in response.headers


def test_a_reply_to_a_post_comes_in_one_piece(server):
    with sending(server, b"") as connection:
        for _ in range(50):
            connection.sendall(on_the_wire("走啦"))
            assert connection.recv(65536).endswith(b"}")


def test_pipelined_requests_are_answered_in_order(server):
    texts = [f"{index}啦" for index in range(300)]
    requests = [*map(on_the_wire, texts[:-1]), on_the_wire(texts[-1], "Connection: close")]
    with sending(server, b"".join(requests)) as connection, connection.makefile("rb") as replies:
        assert re.findall('\n{"text":"(.*?)。"', replies.read().decode()) == texts


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux drops such a client")
def test_a_client_that_never_reads_costs_little_memory_and_is_dropped(impatient):
    process = psutil.Process(impatient.process.pid)
    before = process.memory_info().rss
    with sending(impatient, b"") as connection, pytest.raises(ConnectionError):
        for _ in range(300):
            connection.sendall(b"GET /static/demo.js HTTP/1.1\r\n\r\n" * 10_000)
            assert process.memory_info().rss - before < 30e6


@pytest.mark.parametrize("protocol", ["h2c", "websocket", "TLS/1.0"])
def test_an_offer_to_upgrade_is_ignored_and_the_body_is_read(server, protocol):
    with sending(server, on_the_wire("好")) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        receive(connection)
        request = on_the_wire("走啦", "Connection: Upgrade", f"Upgrade: {protocol}")
        for cut in (0, request.index(b"grade:"), len(request) - 5):
            connection.sendall(request[:cut])
            time.sleep(0.02)
            connection.sendall(request[cut:])
            assert receive(connection).json()["text"] == "走啦。"
    assert not [line for line in server.logs() if line.get("logger") == "uvicorn.error"]


@pytest.mark.parametrize("request_line", [b"CONNECT judou:80 HTTP/1.1", b"\x16\x03\x01"])
def test_what_is_not_a_request_gets_a_400(server, request_line):
    with sending(server, request_line + b"\r\n\r\n") as connection:
        assert receive(connection).status_code == 400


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


def test_large_bodies_past_the_room_are_refused_from_their_headers(slow_store):
    env = {"JUDOU_MAX_BYTES_IN_FLIGHT": 500_000, "JUDOU_DEADLINE": 600}
    large, announcement = on_the_wire("好" * 60_000), head("Content-Length: 180000")
    with (
        running_server("--model-store", slow_store, env=env) as server,
        client_of(server) as client,
    ):
        with sending(server, announcement), sending(server, large):  # The first takes no room.
            eventually(lambda: client.post("/punctuate", content=b" " * 180_000).status_code == 429)
            with sending(server, announcement) as refused:
                detail(receive(refused), 429, "overloaded")
                refused.sendall(b" " * 180_000 + PROBE)
                assert receive(refused).status_code == 200
            chunks = (b" " * 10_000 for _ in range(18))
            detail(client.post("/punctuate", content=chunks), 429, "overloaded")
            smaller = b'{"text": "a"}'.ljust(100_000)
            assert client.post("/punctuate", content=smaller).status_code == 200
        eventually(lambda: client.post("/punctuate", content=b" " * 180_000).status_code == 400)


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
        assert response.headers["retry-after"] == "1" and "date" in response.headers
    assert metric(client, "judou_refusals_total", reason="overloaded") == len(refused) > 0
    assert metric(client, "judou_requests_total", status="429") == len(refused)
    assert server.logs("turning requests away")
