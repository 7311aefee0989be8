"""Any body or message gets an answer or a 4xx, in bounded memory and time proportional to size."""

import json

import pytest
from tests.api.clients import LocalClient
from tests.fuzzing.harness import fuzz
from tests.runtime.bundles import write_store

WORDS = [
    {"word": word, "start": at, "end": at, "speaker": "甲"}
    for at, word in enumerate(["导航", "去", "机场", "ok"])
]
ENTRIES = [
    "屋企1",
    {"value": "官园市场", "id": "编号1", "aliases": ["机场", "市场1", "官员"]},
    "公司",
]
TEXTS = [
    {"text": "喂你好吗 see you 三点半走啦 好"},
    {"text": "<|yue|>好啊 \n https://例.org/问 走", "final": False, "tidy": True},
    {"words": WORDS, "mode": "transcript"},
    {
        "text": "二零二七年三月 慳咗百分之二十五 一万二蚊 twenty five",
        "restore": ["digits", "digits"],
        "terms": ["三月", "twenty five", "慳咗"],
    },
]
TURNS = [
    {"text": "导航去机场 不是医院 第二个 好", "expect": ["终点名称", "序列号", "操作"]},
    {"text": "导航 去机场 去官员市场 好", "hints": {"终点名称": ENTRIES, "操作": ["取消"]}},
    {"text": "去官员市场 第三个 好", "hints": {"*": ENTRIES}, "now": "2027-03-01T10:00:00+08:00"},
    {"words": WORDS, "domain": "navigation"},
]
MESSAGES = [
    {"text": "喂你好吗 see you 一万二蚊走啦 好", "partial": "三点 半 好"},
    {"text": "<|yue|>好啊 \n https://例.org/问 百分之五", "final": True},
    {"words": WORDS, "partial": "好"},
    {"words": WORDS, "pause": 0.8},
]
TOKENS = ["\\n", '\\"', "导航", "去机场", "不是", "第二个", "官员市场", "三点", "twenty "]
SAMPLES = {
    "/punctuate": TEXTS,
    "/understand": TURNS,
    "/understand/batch": [{"items": [*TURNS, *TEXTS]}],
    "/model/parse": [
        {"text": "导航 去机场 好", "message_id": "m1"},
        {"text": '/去@0.5{"地点1": [1, 2, 3], "名1": "家", "人": {}}'},
    ],
}


@pytest.mark.parametrize("path", SAMPLES)
def test_request_bodies(path, tmp_path):
    def make_target():
        client = LocalClient(model_store=write_store(tmp_path)).__enter__()

        def post(body: bytes) -> None:
            response = client.post(path, content=body)
            assert response.status_code in (200, 400, 404, 413, 422), response.text

        return post

    fuzz_json(make_target, SAMPLES[path])


def test_uploaded_files(tmp_path):
    """The readers are fuzzed by themselves. This checks that each error becomes a 4xx."""

    def make_target():
        client = LocalClient(model_store=write_store(tmp_path)).__enter__()

        def post(body: bytes) -> None:
            response = client.post("/transcripts?from=json&to=vtt", content=body)
            assert response.status_code in (200, 413, 422), response.text

        return post

    segment = {"text": "导航去机场 ok", "start": 0, "end": 3, "words": WORDS}
    sample = json.dumps({"segments": [segment]}, ensure_ascii=False).encode()
    fuzz(make_target, [sample], tokens=TOKENS, cases=25, long_sizes=(8_000, 40_000))


def test_stream_messages(tmp_path):
    def make_target():
        client = LocalClient(model_store=write_store(tmp_path)).__enter__()

        def send(message: bytes) -> None:
            with client.websocket_connect("/punctuate/stream?restore=digits") as socket:
                for each in (message, message, b'{"final": true}'):  # the later ones meet its state
                    socket.send_bytes(each)
                    if "committed" not in (reply := socket.receive_json()):
                        assert reply["status"] in (400, 413, 422), reply
                        return

        return send

    fuzz_json(make_target, MESSAGES)


def fuzz_json(make_target, samples: list[dict]) -> None:
    encoded = [json.dumps(sample, ensure_ascii=False).encode() for sample in samples]
    fuzz(make_target, encoded, tokens=TOKENS, cases=25, long_sizes=(8_000, 40_000, 90_000, 600_000))
