import pytest
from starlette.websockets import WebSocketDisconnect
from tests.api.clients import detail, metric

PATH = "/punctuate/stream"


def say(socket, **message) -> dict:
    socket.send_json(message)
    return socket.receive_json()


def ending(socket) -> tuple[str, int]:
    """The problem that ends a stream, and the code that closes it."""
    problem = socket.receive_json()
    with pytest.raises(WebSocketDisconnect) as closed:
        socket.receive_json()
    return problem["type"].removeprefix("urn:judou:"), closed.value.code


def test_what_is_committed_adds_up_to_the_text(client):
    messages = [{"text": "喂好吗"}, {"partial": "走"}, {"text": "走啦" * 30}, {"final": True}]
    before = metric(client, "judou_stream_message_duration_seconds_count")
    with client.websocket_connect(f"{PATH}?mode=transcript") as socket:
        updates = [say(socket, **message) for message in messages]
        assert say(socket, text="来啦", final=True)["committed"] == "来啦。"
    assert updates[1]["tentative"].endswith("走")
    assert "".join(update["committed"] for update in updates) == "喂，好吗？" + "走啦。" * 30
    assert metric(client, "judou_stream_message_duration_seconds_count") - before >= 4


@pytest.mark.parametrize(
    "query", ["restore=digits", "restore=digits,digits", "restore=&restore=digits"]
)
def test_restore_is_a_query_parameter(client, query):
    with client.websocket_connect(f"{PATH}?{query}") as socket:
        assert say(socket, text="百分之二十五", final=True)["committed"] == "25%。"


@pytest.mark.parametrize(
    "query",
    [
        "mode=song",
        "restore=colour",
        "restore=capitals",
        "colour=red",
        "punctuator=huge",
        "fluent=true",
        "fluent=maybe",
    ],
)
def test_a_bad_option_or_a_missing_head_is_refused(client, query):
    with client.websocket_connect(f"{PATH}?{query}") as socket:
        assert ending(socket) == ("invalid-request", 1008)


def test_terms_fluency_and_a_punctuator_are_query_parameters(scripted):
    query = "restore=all&fluent=true&terms=gRPC&terms=喂喂,饭&punctuator=punctuation-large"
    with scripted.websocket_connect(f"{PATH}?{query}") as socket:
        assert say(socket, text="嗯喂喂,饭用grpc", final=True)["committed"] == "喂喂,饭用gRPC。"


def test_a_pause_commits_a_sentence_with_its_speaker_and_times(scripted):
    words = [{"word": "好吗", "start": 1, "end": 1.5, "speaker": "甲"}]
    with scripted.websocket_connect(PATH) as socket:
        assert say(socket, words=words)["sentences"] == []
        assert say(socket, pause=0.8) == {
            "committed": "好吗？",
            "tentative": "",
            "sentences": [{"text": "好吗？", "start_time": 1, "end_time": 1.5, "speaker": "甲"}],
        }


def test_options_are_limited(client):
    with client.websocket_connect(f"{PATH}?restore={'digits,' * 1001}") as socket:
        assert ending(socket) == ("too-large", 1009)


@pytest.mark.parametrize(
    ("message", "end"),
    [
        ("{", ("malformed-body", 1008)),
        ("", ("malformed-body", 1008)),
        ('{"colour": "red"}', ("invalid-request", 1008)),
        ('{"text": "\\ud800"}', ("invalid-request", 1008)),
        ('{"text": "一二三四五"}', ("too-large", 1009)),
        ('{"partial": "一二三四五"}', ("too-large", 1009)),
        ('{"words": [{"word": "一二三四五", "start": 0, "end": 1}]}', ("too-large", 1009)),
        ("{}".ljust(101), ("too-large", 1009)),
    ],
)
def test_a_bad_message_gets_a_problem_and_a_close(serve, message, end):
    with serve(max_characters=4, max_body_bytes=100).websocket_connect(PATH) as socket:
        socket.send_text(message)
        assert ending(socket) == end


@pytest.mark.parametrize(
    ("last_message", "end"),
    [
        (None, ("request-timeout", 1008)),
        ("{", ("malformed-body", 1008)),
        ('{"words": [{"word": "好", "start": 9, "end": 1}]}', ("invalid-request", 1008)),
        ("{}".ljust(101), ("too-large", 1009)),
    ],
)
def test_what_is_held_is_committed_before_a_close(serve, last_message, end):
    client = serve(max_body_bytes=100, stream_timeout=300 if last_message else 1)
    with client.websocket_connect(PATH) as socket:
        assert say(socket, text="喂你好", partial="吗")["committed"] == ""
        if last_message:
            socket.send_text(last_message)
        assert socket.receive_json()["committed"] == "喂，你好。"
        assert ending(socket) == end


def test_a_large_message_needs_room_and_gives_it_back(serve):
    client, message = serve(max_bytes_in_flight=100_000), '{"text": "好"}'.ljust(40_000)
    with client.websocket_connect(PATH) as socket:
        socket.send_text(message)
        assert socket.receive_json()["tentative"] == "好"
        with client.service.admission.ticket() as other_request:
            other_request.hold(50_000)
            socket.send_text(message)
            assert socket.receive_json()["committed"] == "好。"
            assert ending(socket) == ("overloaded", 1013)
    assert client.service.admission.held == 0


def test_the_key_comes_in_a_header_or_a_subprotocol(serve):
    client = serve(api_key="芝麻 door")
    for offer in [
        {"headers": {"X-API-Key": "芝麻 door".encode()}},
        {"subprotocols": ["judou", "key.%E8%8A%9D%E9%BA%BB%20door"]},
    ]:
        with client.websocket_connect(PATH, **offer) as socket:
            assert say(socket, text="走啦", final=True)["committed"] == "走啦。"
            assert socket.accepted_subprotocol == offer.get("subprotocols", [None])[0]
    for offer in [{}, {"subprotocols": ["judou", "key.door"]}]:
        with client.websocket_connect(PATH, **offer) as socket:
            assert ending(socket) == ("unauthorized", 1008)


def test_streams_are_limited_and_a_closed_one_makes_room(serve):
    client = serve(max_streams=1)
    before = metric(client, "judou_requests_total", route=PATH, status="429")
    for _ in range(2):
        with client.websocket_connect(PATH) as first:
            say(first, text="好")
            with client.websocket_connect(PATH) as second:
                assert ending(second) == ("overloaded", 1013)
    assert metric(client, "judou_requests_total", route=PATH, status="429") - before == 2


def test_an_idle_stream_is_closed(serve):
    with serve(stream_timeout=0.05).websocket_connect(PATH) as socket:
        assert ending(socket) == ("request-timeout", 1008)


def test_a_plain_request_is_told_to_upgrade(client):
    response = client.get(PATH)
    assert "Upgrade header" in detail(response, 426, "upgrade-required")
    assert response.headers["upgrade"] == "websocket"
