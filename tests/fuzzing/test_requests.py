"""Any body gets a 200 or a 4xx, in bounded memory and in time proportional to its size."""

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
]
TURNS = [
    {"text": "导航去机场 不是医院 第二个 好", "expect": ["终点名称", "序列号", "操作"]},
    {"text": "导航 去机场 去官员市场 好", "hints": {"终点名称": ENTRIES, "操作": ["取消"]}},
    {"words": WORDS, "domain": "navigation"},
]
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
        client = LocalClient(model_store=write_store(tmp_path), deadline=600).__enter__()

        def post(body: bytes) -> None:
            response = client.post(path, content=body)
            assert response.status_code in (200, 400, 404, 413, 422), response.text

        return post

    samples = [json.dumps(sample, ensure_ascii=False).encode() for sample in SAMPLES[path]]
    tokens = ["\\n", '\\"', "导航", "去机场", "不是", "第二个", "官员市场"]
    fuzz(make_target, samples, tokens=tokens, cases=25, long_sizes=(8_000, 40_000, 90_000, 600_000))
