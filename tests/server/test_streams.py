"""WebSockets on a real server."""

import json
import time
from contextlib import ExitStack, suppress

import psutil
import pytest
from tests.api.clients import client_of, metric, sending
from tests.servers import eventually, running_server
from websockets.exceptions import ConnectionClosed
from websockets.frames import Frame, Opcode
from websockets.sync.client import connect

HANDSHAKE = (
    b"GET /punctuate/stream HTTP/1.1\r\nHost: judou\r\nConnection: Upgrade\r\n"
    b"Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
SENTENCE = json.dumps({"text": "走啦", "final": True})


@pytest.fixture(scope="module")
def server(store):
    env = {"JUDOU_DEADLINE": 2, "JUDOU_MAX_QUEUE": 2, "JUDOU_MAX_BODY_BYTES": 100_000}
    with running_server("--model-store", store, env=env) as server:
        yield server
        assert not [line for line in server.logs() if line["level"] == "error"]


def open_stream(server):
    return connect(f"ws://127.0.0.1:{server.port}/punctuate/stream", proxy=None, max_queue=None)


def test_messages_sent_ahead_are_answered_in_order_after_any_pause(server):
    with open_stream(server) as socket:
        assert socket.response.headers["x-request-id"]
        time.sleep(2.2)  # past the deadline for an HTTP request
        for index in range(300):
            socket.send(json.dumps({"text": f"{index}啦", "final": True}).ljust(200))
        answers = [json.loads(socket.recv(60))["committed"] for _ in range(300)]
    assert answers == [f"{index}啦。" for index in range(300)]


def test_open_streams_are_counted_and_a_full_lane_ends_none(server):
    with ExitStack() as stack, client_of(server) as client:
        sockets = [stack.enter_context(open_stream(server)) for _ in range(12)]
        eventually(lambda: metric(client, "judou_streams") == 12)
        for socket in sockets * 3:
            socket.send(SENTENCE)
        assert {json.loads(socket.recv(60))["committed"] for socket in sockets * 3} == {"走啦。"}
        stack.close()
        eventually(lambda: metric(client, "judou_streams") == 0)


@pytest.mark.parametrize(
    ("message", "kind", "code"),
    [
        (b" " * 3_000_000, "too-large", 1009),
        ([b" " * 1000] * 300, "too-large", 1009),
        (b"\xff", "malformed-body", 1008),
    ],
    ids=["far-past-the-limit", "in-fragments", "not-utf-8"],
)
def test_a_message_that_is_not_read_loses_no_earlier_speech(server, message, kind, code):
    with open_stream(server) as socket:
        socket.send(json.dumps({"text": "你好"}))
        assert json.loads(socket.recv(60))["committed"] == ""
        with suppress(ConnectionClosed):
            socket.send(message, text=True)
        assert json.loads(socket.recv(60))["committed"] == "你好。"
        assert json.loads(socket.recv(60))["type"] == f"urn:judou:{kind}"
        with pytest.raises(ConnectionClosed):
            socket.recv(60)
        assert socket.close_code == code


def test_a_message_that_is_half_received_counts_among_the_bytes_in_flight(store):
    large = json.dumps({"text": "走啦", "final": True}).ljust(90_000)
    unfinished = Frame(Opcode.TEXT, large.encode()).serialize(mask=True)[:50_000]
    env = {"JUDOU_MAX_BODY_BYTES": 100_000, "JUDOU_MAX_BYTES_IN_FLIGHT": 200_000}
    with running_server("--model-store", store, env=env) as server, client_of(server) as client:

        def status():
            return client.post("/punctuate", content=large).status_code

        with sending(server, HANDSHAKE) as stalled, open_stream(server) as socket:
            assert b" 101 " in stalled.recv(1000)
            stalled.sendall(unfinished)
            eventually(lambda: status() == 429)
            socket.send(json.dumps({"text": "你好"}))
            assert json.loads(socket.recv(60))["committed"] == ""
            with suppress(ConnectionClosed):
                socket.send(large)
            assert json.loads(socket.recv(60))["committed"] == "你好。"
            assert json.loads(socket.recv(60))["type"] == "urn:judou:overloaded"
        eventually(lambda: status() == 200)
        with open_stream(server) as socket:
            for _ in range(3):
                socket.send(large)
                assert json.loads(socket.recv(60))["committed"] == "走啦。"
            assert status() == 200


def test_work_stops_when_the_client_hangs_up(slow_store):
    with (
        running_server("--model-store", slow_store, env={"JUDOU_DEADLINE": 600}) as server,
        client_of(server) as client,
    ):
        with open_stream(server) as socket:
            socket.send(json.dumps({"text": "好" * 60_000}))
        eventually(lambda: metric(client, "judou_refusals_total", reason="abandoned") == 1)
        # Spaces cost nothing to score, but they put this text in the same lane.
        assert client.post("/punctuate", json={"text": " " * 9000}).status_code == 200
        assert metric(client, "judou_batch_size_count", lane="long") == 1


@pytest.mark.parametrize(
    "frames",
    [
        [Frame(Opcode.TEXT, json.dumps({"text": "x" * 50_000, "final": True}).encode())],
        [Frame(Opcode.PING, b"x" * 100)] * 1000,
    ],
    ids=["answers", "pongs"],
)
def test_a_client_that_never_reads_costs_little_memory_and_is_dropped(server, frames):
    data = b"".join(frame.serialize(mask=True) for frame in frames)
    process = psutil.Process(server.process.pid)
    before = process.memory_info().rss
    with sending(server, HANDSHAKE) as connection, pytest.raises(ConnectionError):
        assert b" 101 " in connection.recv(1000)
        for _ in range(10_000):
            connection.sendall(data)
            assert process.memory_info().rss - before < 30e6


def test_a_drain_answers_what_has_arrived_and_then_says_to_reconnect(slow_store):
    text = "好" * 600
    with (
        running_server("--model-store", slow_store, env={"JUDOU_DEADLINE": 600}) as server,
        open_stream(server) as idle,
        open_stream(server) as busy,
    ):
        idle.send(json.dumps({"text": "你好"}))
        assert json.loads(idle.recv(60))["committed"] == ""
        busy.send(json.dumps({"text": text, "final": True}))
        assert busy.ping().wait(60)  # so the message has arrived
        server.process.terminate()
        assert json.loads(busy.recv(60))["committed"] == f"{text}。"
        assert json.loads(idle.recv(60))["committed"] == "你好。"
        for socket in (idle, busy):
            assert json.loads(socket.recv(60))["type"] == "urn:judou:not-ready"
            with pytest.raises(ConnectionClosed):
                socket.recv(60)
            assert socket.close_code == 1012
        assert server.process.wait(60) == 0
        assert [line["status"] for line in server.logs("request")] == [101, 101]
