"""The built-in bundles on a real GPU."""

import shutil

import onnxruntime
import pytest
from tests.api.clients import answer, client_of, without_confidences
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


def test_cuda_agrees_with_the_cpu(client, pipeline):
    on_cuda = [answer(client, "/understand", text=text)["text"] for text in TEXTS]
    assert on_cuda == [result.text for result in pipeline.understand(TEXTS)]


def test_an_answer_does_not_depend_on_its_batch(client):
    alone = [answer(client, "/understand", text=text) for text in TEXTS]
    batch = answer(client, "/understand/batch", items=[{"text": text} for text in TEXTS])
    assert without_confidences(batch["results"]) == without_confidences(alone)
