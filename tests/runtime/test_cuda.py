"""The built-in bundles on a real GPU."""

import shutil

import onnxruntime
import pytest
from rapidfuzz.distance import Indel
from tests.api.clients import answer, client_of
from tests.servers import running_server

pytestmark = pytest.mark.skipif(
    "CUDAExecutionProvider" not in onnxruntime.get_available_providers()
    or not shutil.which("nvidia-smi"),
    reason="needs onnxruntime-gpu and an NVIDIA GPU",
)

TEXTS = ["导航去人民广场", "你食咗飯未呀我哋一齊去啦", "嗯", "取消导航带我去火车站" * 40]


@pytest.fixture(scope="module")
def client():
    with running_server("--device", "cuda") as server, client_of(server) as client:
        yield client


def test_every_model_is_on_cuda(client):
    assert {model["device"] for model in client.get("/models").json()["models"]} == {"cuda"}


def assert_nearly_equal(texts, others):
    """Graphs of other precisions and batches of other shapes may move a doubtful mark."""
    assert Indel.normalized_similarity("".join(texts), "".join(others)) > 0.95


def test_cuda_agrees_with_the_cpu(client, pipeline):
    on_cuda = [answer(client, "/understand", text=text)["text"] for text in TEXTS]
    assert_nearly_equal(on_cuda, [result.text for result in pipeline.understand(TEXTS)])


def test_an_answer_hardly_depends_on_its_batch(client):
    alone = [answer(client, "/understand", text=text) for text in TEXTS]
    batch = answer(client, "/understand/batch", items=[{"text": text} for text in TEXTS])["results"]
    assert_nearly_equal(*([each["text"] for each in results] for results in (alone, batch)))
    assert batch[0]["semantics"][0]["value"] == alone[0]["semantics"][0]["value"]
