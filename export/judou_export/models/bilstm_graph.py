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
from judou.runtime.encoding import INPUT_NAMES
from judou_export.models.bilstm import BIGRAM_MULTIPLIER, BiLstmTagger

_OPSET, _IR_VERSION = 18, 8
# torch has input, forget, cell, output; ONNX has input, output, forget, cell.
_GATE_ORDER = (0, 3, 1, 2)


class _Builder:
    def __init__(self, weights: dict[str, Tensor]) -> None:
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


def write_graph(model: BiLstmTagger, file: Path) -> None:
    graph = _Builder(model.state_dict())
    node = graph.node
    total = node("ReduceSum", "attention_mask", graph.integers(1), keepdims=0)
    lengths = node("Cast", total, to=TensorProto.INT32)
    states = node("Transpose", _embed(graph, model), perm=[1, 0, 2])
    for layer in range(len(model.layers)):
        states = _bilstm(graph, f"layers.{layer}", model.head.in_features // 2, states, lengths)
    projected = node("MatMul", states, node("Transpose", graph.weight("head.weight")))
    logits = node("Add", projected, graph.weight("head.bias"))
    graph.nodes.append(helper.make_node("Transpose", [logits], ["logits"], perm=[1, 0, 2]))

    shape: list[str | int] = ["windows", "tokens"]
    describe = helper.make_tensor_value_info
    inputs = [describe(name, TensorProto.INT64, shape) for name in INPUT_NAMES]
    output = describe("logits", TensorProto.FLOAT, [*shape, model.head.out_features])
    body = helper.make_graph(graph.nodes, "bilstm", inputs, [output], graph.initializers)
    opsets = [helper.make_opsetid("", _OPSET)]
    onnx.save(helper.make_model(body, opset_imports=opsets, ir_version=_IR_VERSION), file)


def read_weights(bundle: Bundle) -> dict[str, Tensor]:
    file = bundle.verified(bundle.manifest.graphs["fp32"])
    return {
        weight.name: torch.from_numpy(numpy_helper.to_array(weight).astype(np.float32))
        for weight in onnx.load(file).graph.initializer
    }


def _embed(graph: _Builder, model: BiLstmTagger) -> str:
    node = graph.node
    units = node("Gather", graph.weight("units.weight"), "input_ids")
    states = node("Add", units, node("Gather", graph.weight("cues.weight"), "token_type_ids"))
    if model.bigrams is None:
        return states
    earlier = node("Slice", "input_ids", graph.integers(0), graph.integers(-1), graph.integers(1))
    previous = node("Pad", earlier, graph.integers(0, 1, 0, 0))
    hashed = node("Add", node("Mul", previous, graph.integers(BIGRAM_MULTIPLIER)), "input_ids")
    buckets = node("Mod", hashed, graph.integers(model.bigrams.num_embeddings))
    return node("Concat", states, node("Gather", graph.weight("bigrams.weight"), buckets), axis=2)


def _bilstm(graph: _Builder, layer: str, size: int, states: str, lengths: str) -> str:
    node = graph.node
    rows = graph.integers(*(gate * size + row for gate in _GATE_ORDER for row in range(size)))

    def both_directions(name: str) -> str:
        weights = [graph.weight(f"{layer}.{way}.{name}_l0") for way in ("ahead", "back")]
        stacked = [node("Unsqueeze", weight, graph.integers(0)) for weight in weights]
        return node("Gather", node("Concat", *stacked, axis=0), rows, axis=1)

    biases = node("Concat", both_directions("bias_ih"), both_directions("bias_hh"), axis=1)
    weights = both_directions("weight_ih"), both_directions("weight_hh"), biases
    output = node("LSTM", states, *weights, lengths, direction="bidirectional", hidden_size=size)
    return node("Reshape", node("Transpose", output, perm=[0, 2, 1, 3]), graph.integers(0, 0, -1))
