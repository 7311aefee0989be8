"""The built-in bundles in a real server, with many requests at once."""

import random
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from tests.api.clients import answer, client_of, metric, without_confidences
from tests.servers import running_server

PHRASES = [
    "你食咗飯未呀",
    "我哋一齊去啦",
    "导航去人民广场",
    "不要走高速",
    "唔該幫我講聲 see you next week ",
    "如果明天下雨我们就不去了",
    "第二个",
    "嗯",
]


@pytest.fixture(scope="module")
def server():
    with running_server(
        "--device", "cpu", "--punctuator", "punctuation", env={"JUDOU_THREADS": 1}
    ) as server:
        yield server


def speech(chance: random.Random, most_phrases: int) -> str:
    return "".join(chance.choices(PHRASES, k=chance.randint(0, most_phrases)))


@pytest.mark.parametrize("route", ["/punctuate", "/understand"])
def test_a_text_gets_one_answer_alone_in_a_batch_and_under_load(server, route):
    chance = random.Random(6)
    texts = [speech(chance, 60 if index % 20 == 0 else 4) for index in range(100)]
    with client_of(server) as client, ThreadPoolExecutor(25) as threads:
        alone = [answer(client, route, text=text) for text in texts]
        items = [{"text": text} for text in texts]
        batched = answer(client, f"{route}/batch", items=items)["results"]
        crowded = list(threads.map(lambda text: answer(client, route, text=text), texts))
        assert metric(client, "judou_batch_size_count", lane="short")
    assert without_confidences(batched) == without_confidences(alone)
    assert without_confidences(crowded) == without_confidences(alone)


def test_memory_levels_off_over_5000_texts_of_random_lengths(server):
    chance, process, sizes = random.Random(0), psutil.Process(server.process.pid), []
    with client_of(server) as client:
        for _ in range(5):
            for _ in range(250):
                items = [{"text": f"{speech(chance, 3)} w{chance.random()}"} for _ in range(4)]
                answer(client, "/punctuate/batch", items=items)
            sizes.append(process.memory_info().rss)
    assert sizes[-1] < sizes[0] * 1.1
