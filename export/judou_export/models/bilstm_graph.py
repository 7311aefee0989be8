"""The compact model as an ONNX graph, and back.

The graph is built directly because torch's exporter gives an LSTM no true sequence lengths, so
padding would leak into the backward pass. Weights keep torch's names and layout in half
precision: the file is half the size, training can resume from it, and ONNX Runtime folds the
conversions away when it loads.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from judou.runtime.bundle import Bundle
from judou.runtime.encoding import ATTENTION_MASK, TOKEN_IDS
from judou_export.task import Signature

BIGRAM_MULTIPLIER = 40_503
_OPSET, _IR_VERSION = 18, 8
# torch has input, forget, cell, output; ONNX has input, output, forget, cell.
_GATE_ORDER = (0, 3, 1, 2)
# Graphs with a single input and head name their weights after neither.
_WEIGHT_PREFIXES = {"token_type_ids": "cues", "logits": "head"}


class _Builder:
    def __init__(self, weights: dict[str, Tensor]) -> None:
        self.shapes = {name: weight.shape for name, weight in weights.items()}
        self.nodes: list[onnx.NodeProto] = []
        self.initializers = [
            numpy_helper.from_array(weight.half().cpu().numpy(), name)
            for name, weight in weights.items()
        ]

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def weight(self, name: str) -> str:
        return self.node("Cast", name, to=TensorProto.FLOAT)

    def integers(self, *values: int) -> str:
        return self.node("Constant", value=numpy_helper.from_array(np.array(values, np.int64)))


def write_graph(weights: dict[str, Tensor], signature: Signature, layers: int, file: Path) -> None:
    graph = _Builder(weights)
    node, describe = graph.node, helper.make_tensor_value_info
    named = [each.tensor for each in signature.inputs.values()]
    total = node("ReduceSum", ATTENTION_MASK, graph.integers(1), keepdims=0)
    lengths = node("Cast", total, to=TensorProto.INT32)
    states = node("Transpose", _embed(graph, named), perm=[1, 0, 2])
    for layer in range(layers):
        states = _bilstm(graph, f"layers.{layer}", states, lengths)
    states = node("Transpose", states, perm=[1, 0, 2])

    shape: list[str | int] = ["windows", "tokens"]
    outputs = []
    for name, head in signature.heads.items():
        read, axes = (states, shape) if head.level == "unit" else (_pool(graph, states), shape[:1])
        projected = node("MatMul", read, node("Transpose", graph.weight(f"heads.{name}.weight")))
        bias = graph.weight(f"heads.{name}.bias")
        graph.nodes.append(helper.make_node("Add", [projected, bias], [head.tensor]))
        outputs.append(describe(head.tensor, TensorProto.FLOAT, [*axes, len(head.labels)]))

    inputs = [describe(n, TensorProto.INT64, shape) for n in (TOKEN_IDS, ATTENTION_MASK, *named)]
    body = helper.make_graph(graph.nodes, "bilstm", inputs, outputs, graph.initializers)
    opsets = [helper.make_opsetid("", _OPSET)]
    onnx.save(helper.make_model(body, opset_imports=opsets, ir_version=_IR_VERSION), file)


def read_weights(bundle: Bundle) -> dict[str, Tensor]:
    manifest = bundle.manifest
    weights = {
        weight.name: torch.from_numpy(numpy_helper.to_array(weight).astype(np.float32))
        for weight in onnx.load(bundle.verified(manifest.graphs["fp32"])).graph.initializer
    }
    for group, parts in (("inputs", manifest.inputs), ("heads", manifest.heads)):
        for name, part in parts.items():
            for kind in ("weight", "bias"):
                if (stored := f"{_WEIGHT_PREFIXES.get(part.tensor)}.{kind}") in weights:
                    weights[f"{group}.{name}.{kind}"] = weights.pop(stored)[: len(part.labels)]
    return weights


def _embed(graph: _Builder, inputs: list[str]) -> str:
    node = graph.node
    states = node("Gather", graph.weight("units.weight"), TOKEN_IDS)
    for name in inputs:
        states = node("Add", states, node("Gather", graph.weight(f"inputs.{name}.weight"), name))
    if "bigrams.weight" not in graph.shapes:
        return states
    earlier = node("Slice", TOKEN_IDS, graph.integers(0), graph.integers(-1), graph.integers(1))
    previous = node("Pad", earlier, graph.integers(0, 1, 0, 0))
    hashed = node("Add", node("Mul", previous, graph.integers(BIGRAM_MULTIPLIER)), TOKEN_IDS)
    buckets = node("Mod", hashed, graph.integers(graph.shapes["bigrams.weight"][0]))
    return node("Concat", states, node("Gather", graph.weight("bigrams.weight"), buckets), axis=2)


def _pool(graph: _Builder, states: str) -> str:
    """States are zero at padding, so adding the mask less one puts those below all others."""
    node = graph.node
    padding = node("Unsqueeze", node("Sub", ATTENTION_MASK, graph.integers(1)), graph.integers(2))
    lowered = node("Add", states, node("Cast", padding, to=TensorProto.FLOAT))
    return node("ReduceMax", lowered, graph.integers(1), keepdims=0)


def _bilstm(graph: _Builder, layer: str, states: str, lengths: str) -> str:
    node, size = graph.node, graph.shapes[f"{layer}.ahead.weight_hh_l0"][1]
    rows = graph.integers(*(gate * size + row for gate in _GATE_ORDER for row in range(size)))

    def both_directions(name: str) -> str:
        weights = [graph.weight(f"{layer}.{way}.{name}_l0") for way in ("ahead", "back")]
        stacked = [node("Unsqueeze", weight, graph.integers(0)) for weight in weights]
        return node("Gather", node("Concat", *stacked, axis=0), rows, axis=1)

    biases = node("Concat", both_directions("bias_ih"), both_directions("bias_hh"), axis=1)
    weights = both_directions("weight_ih"), both_directions("weight_hh"), biases
    output = node("LSTM", states, *weights, lengths, direction="bidirectional", hidden_size=size)
    return node("Reshape", node("Transpose", output, perm=[0, 2, 1, 3]), graph.integers(0, 0, -1))
