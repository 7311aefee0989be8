"""Writes the compact model as ONNX graphs, and reads its weights back.

The graphs are built directly because torch's exporter gives an LSTM no true sequence lengths, so
padding would leak into the backward pass. The float graph keeps torch's names and layout in half
precision: the file is half the size, training can go on from it, and ONNX Runtime folds the
conversions away when it loads.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from judou.runtime.bundle import Bundle
from judou.runtime.encoding import ATTENTION_MASK, TOKEN_IDS
from judou_export.models import bilstm_int8
from judou_export.models.graph_files import load_float_graph, read_arrays
from judou_export.task import Signature

BIGRAM_MULTIPLIER = 40_503
_OPSET, _IR_VERSION, _ONNX_RUNTIME = 18, 8, "com.microsoft"
# torch has input, forget, cell, output; ONNX has input, output, forget, cell.
_GATE_ORDER = (0, 3, 1, 2)
# Graphs of format 1 have a single input and head, and name their weights after neither.
_WEIGHT_PREFIXES = {"token_type_ids": "cues", "logits": "head"}


class _Builder:
    def __init__(self, weights: Mapping[str, Tensor]) -> None:
        self.weights = {name: weight.half().cpu().numpy() for name, weight in weights.items()}
        self.nodes: list[onnx.NodeProto] = []
        self.initializers: dict[str, NDArray[Any]] = {}

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def weight(self, name: str) -> str:
        self.initializers[name] = self.weights[name]
        return self.node("Cast", name, to=TensorProto.FLOAT)

    def constant(self, values: NDArray[Any]) -> str:
        self.initializers[name := f"constant_{len(self.initializers)}"] = values
        return name

    def integers(self, *values: int) -> str:
        return self.node("Constant", value=numpy_helper.from_array(np.array(values, np.int64)))


def build_graph(
    weights: Mapping[str, Tensor], signature: Signature, layers: int, *, int8: bool = False
) -> onnx.ModelProto:
    graph = _Builder(weights)
    node, describe = graph.node, helper.make_tensor_value_info
    named = [each.tensor for each in signature.inputs.values()]
    total = node("ReduceSum", ATTENTION_MASK, graph.integers(1), keepdims=0)
    lengths = node("Cast", total, to=TensorProto.INT32)
    states = node("Transpose", _embed(graph, named), perm=[1, 0, 2])
    states = (_int8_layers if int8 else _float_layers)(graph, layers, states, lengths)
    states = node("Transpose", states, perm=[1, 0, 2])

    shape: list[str | int] = ["windows", "tokens"]
    outputs = []
    for name, head in signature.heads.items():
        read, axes = (states, shape) if head.level == "unit" else (_pool(graph, states), shape[:1])
        weight = f"heads.{name}.weight"
        if int8:
            graph.weights[weight] = bilstm_int8.ignoring_pins(graph.weights[weight])
        projected = node("MatMul", read, node("Transpose", graph.weight(weight)))
        bias = graph.weight(f"heads.{name}.bias")
        graph.nodes.append(helper.make_node("Add", [projected, bias], [head.tensor]))
        outputs.append(describe(head.tensor, TensorProto.FLOAT, [*axes, len(head.labels)]))

    inputs = [describe(n, TensorProto.INT64, shape) for n in (TOKEN_IDS, ATTENTION_MASK, *named)]
    stored = [numpy_helper.from_array(array, name) for name, array in graph.initializers.items()]
    body = helper.make_graph(graph.nodes, "bilstm", inputs, outputs, stored)
    opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid(_ONNX_RUNTIME, 1)]
    return helper.make_model(body, opset_imports=opsets, ir_version=_IR_VERSION)


def read_weights(bundle: Bundle) -> dict[str, Tensor]:
    manifest, arrays = bundle.manifest, read_arrays(load_float_graph(bundle))
    weights = {name: torch.from_numpy(array.astype(np.float32)) for name, array in arrays.items()}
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
    if "bigrams.weight" not in graph.weights:
        return states
    # CUDA has no kernel that pads integers, so a column of zeros is joined on instead.
    zero, one = graph.integers(0), graph.integers(1)
    zeros = node("Mul", node("Slice", TOKEN_IDS, zero, one, one), zero)
    shifted = node("Concat", zeros, TOKEN_IDS, axis=1)
    previous = node("Slice", shifted, zero, graph.integers(-1), one)
    hashed = node("Add", node("Mul", previous, graph.integers(BIGRAM_MULTIPLIER)), TOKEN_IDS)
    buckets = node("Mod", hashed, graph.integers(len(graph.weights["bigrams.weight"])))
    return node("Concat", states, node("Gather", graph.weight("bigrams.weight"), buckets), axis=2)


def _pool(graph: _Builder, states: str) -> str:
    """States are zero at padding, so adding the mask less one puts those below all others."""
    node = graph.node
    padding = node("Unsqueeze", node("Sub", ATTENTION_MASK, graph.integers(1)), graph.integers(2))
    lowered = node("Add", states, node("Cast", padding, to=TensorProto.FLOAT))
    return node("ReduceMax", lowered, graph.integers(1), keepdims=0)


def _float_layers(graph: _Builder, layers: int, states: str, lengths: str) -> str:
    node, size = graph.node, graph.weights["layers.0.ahead.weight_hh_l0"].shape[1]
    rows = graph.integers(*(gate * size + row for gate in _GATE_ORDER for row in range(size)))

    def both_directions(layer: int, name: str) -> str:
        weights = [graph.weight(f"layers.{layer}.{way}.{name}_l0") for way in ("ahead", "back")]
        stacked = [node("Unsqueeze", weight, graph.integers(0)) for weight in weights]
        return node("Gather", node("Concat", *stacked, axis=0), rows, axis=1)

    for layer in range(layers):
        matrices = both_directions(layer, "weight_ih"), both_directions(layer, "weight_hh")
        biases = both_directions(layer, "bias_ih"), both_directions(layer, "bias_hh")
        weights = *matrices, node("Concat", *biases, axis=1)
        states = _bilstm(graph, "LSTM", size, states, *weights, lengths)
    return states


def _int8_layers(graph: _Builder, layers: int, states: str, lengths: str) -> str:
    node, constant = graph.node, graph.constant
    bounds = bilstm_int8.embedding_bounds(graph.weights)
    # Two more columns, which stay at +1 and -1, fix the range of the first layer's input.
    scaled = node("Mul", states, constant(1 / bounds))
    widened = node("Pad", scaled, graph.integers(0, 0, 0, 0, 0, len(bilstm_int8.PINS)))
    states = node("Add", widened, constant(np.append(0 * bounds, bilstm_int8.PINS)))
    for index in range(layers):
        layer = bilstm_int8.quantise_layer(graph.weights, index, bounds, _GATE_ORDER)
        size = layer.first_cells.shape[-1]
        shape = node(
            "Concat", graph.integers(2), node("Shape", lengths), graph.integers(size), axis=0
        )
        cells = node("Expand", constant(layer.first_cells), shape)
        weights = (
            constant(layer.input.values),
            constant(layer.recurrent.values),
            constant(layer.biases),
        )
        scales = [
            name
            for matrix in (layer.input, layer.recurrent)
            for name in (constant(matrix.scales), constant(matrix.zero_points))
        ]
        inputs = states, *weights, lengths, "", cells, "", *scales
        states = _bilstm(graph, "DynamicQuantizeLSTM", size, *inputs, domain=_ONNX_RUNTIME)
    return states


def _bilstm(graph: _Builder, operator: str, size: int, *inputs: str, domain: str = "") -> str:
    """Return (tokens, windows, 2 * size) states."""
    node = graph.node
    output = node(operator, *inputs, direction="bidirectional", hidden_size=size, domain=domain)
    return node("Reshape", node("Transpose", output, perm=[0, 2, 1, 3]), graph.integers(0, 0, -1))
