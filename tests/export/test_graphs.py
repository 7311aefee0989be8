"""The exported graphs of untrained networks, against torch and against each other."""

from collections import Counter
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from onnx import TensorProto
from tests.export.recipes import BILSTM, write_checkpoint, write_recipe

from judou.errors import BundleError
from judou.runtime.onnx_scorer import OnnxScorer
from judou.runtime.session import Session
from judou.scoring import Window
from judou_export.bundling import check_parity, write_bundle
from judou_export.models.kinds import NETWORKS
from judou_export.models.network import TrainingKeys
from judou_export.recipe_draft import load_recipe
from judou_export.task import Example, Signature

KEYS = [*"我想要杯奶茶咖啡", "ok", "a"]
SIGNATURE = Signature.of(
    inputs={"loud": ["no", "yes"]},
    unit_heads={"tags": ["O", "B-inform-drink", "I-inform-drink"]},
    utterance_heads={"intent": ["order", "cancel"]},
)


def random_windows(count):
    random = Random(0)
    sizes = [random.randint(1, 40) for _ in range(count)]
    return [
        Window(random.choices(KEYS, k=size), {"loud": random.choices([0, 1], k=size)})
        for size in sizes
    ]


def exported(model):
    recipe = load_recipe(write_recipe("cafe", model))
    torch.manual_seed(0)
    network = NETWORKS[recipe.model.kind].build(recipe.model, SIGNATURE, TrainingKeys(KEYS * 2))
    with torch.no_grad():  # Wider weights make the scores far from even, so that faults show.
        for weight in network.parameters():
            weight += torch.randn_like(weight) * 0.1
    examples = [Example(window, {}) for window in random_windows(20)]
    task = SimpleNamespace(signature=SIGNATURE, credits=[], examples=lambda *_: examples)
    return network, write_bundle(recipe, task, network, Path("store"), validate=False)


def graph_of(bundle, precision):
    file = bundle.folder / bundle.manifest.graphs[precision].file
    return onnx.load(file, load_external_data=False)


def scorer_of(bundle, precision):
    return OnnxScorer(bundle, Session(bundle, "cpu", 1, precision))


def test_an_int8_bilstm_scores_a_text_the_same_alone_and_in_a_batch(export):
    network, bundle = exported(BILSTM.replace("layers = 1", "layers = 2"))
    scorer, windows = scorer_of(bundle, "int8"), random_windows(40)
    check_parity(network, scorer, windows, tolerance=0.03)
    for window, together in zip(windows, scorer.score(windows), strict=True):
        [alone] = scorer.score([window])
        for head in together:
            np.testing.assert_allclose(alone[head], together[head], atol=1e-5)


@pytest.mark.parametrize("family", ["bert", "xlm-roberta"])
def test_an_encoders_graphs_are_fused_and_share_one_copy_of_their_weights(export, family):
    network, bundle = exported(f"{write_checkpoint(family)}\nint8_only = true")
    check_parity(network, scorer_of(bundle, "int8"), random_windows(20), tolerance=0.05)
    attentions = {"fp32": "Attention", "fp16": "Attention", "int8": "QAttention"}
    for precision, attention in attentions.items():
        graph = graph_of(bundle, precision).graph
        assert Counter(node.op_type for node in graph.node)[attention] == 1
        matrices = [each for each in graph.initializer if sum(side >= 16 for side in each.dims) > 1]
        assert matrices and max(len(matrix.raw_data) for matrix in matrices) < 1024
    assert bundle.manifest.graphs["fp32"].device == "any"

    # The weights are expanded once, when the graph loads, and not for every batch.
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = "loaded.onnx"
    onnxruntime.InferenceSession(bundle.folder / bundle.manifest.graphs["fp16"].file, options)
    loaded = onnx.load("loaded.onnx", load_external_data=False).graph.initializer
    assert not {tensor.data_type for tensor in loaded} & {TensorProto.INT8, TensorProto.UINT8}


def test_the_bilstm_that_cuda_runs_pads_nothing(export):
    network, bundle = exported(BILSTM)
    assert "Pad" not in {node.op_type for node in graph_of(bundle, "fp32").graph.node}
    check_parity(network, scorer_of(bundle, "fp32"), [Window(["茶"], {})], tolerance=0.01)


def test_corrupt_shared_weights_are_named(export):
    _, bundle = exported(BILSTM)
    file = bundle.folder / bundle.manifest.weights.file
    file.write_bytes(file.read_bytes()[::-1])
    with pytest.raises(BundleError, match=r"weights\.bin is corrupt"):
        scorer_of(bundle, "int8")
