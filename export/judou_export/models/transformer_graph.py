"""Turns a traced encoder into fused and quantised graphs with optimum, and reads its weights back.

The optimiser renames, transposes and merges weights. So the float graph notes in its metadata where
each of torch's weights went, and training can go on from a bundle alone.
"""

import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper
from optimum.onnxruntime import (
    AutoQuantizationConfig,
    OptimizationConfig,
    ORTOptimizer,
    ORTQuantizer,
)
from torch import Tensor
from transformers import AutoConfig, PretrainedConfig

from judou.runtime.manifest import Precision
from judou_export.models.graph_files import read_arrays

TOKEN_TABLE = "body.embeddings.word_embeddings.weight"

_CONFIG, _PLACES = "judou.config", "judou.places"
_WEIGHT_INPUTS = {"MatMul": 1, "Attention": 1, "Gather": 0}
_SMALLEST_SIDE = 16  # The heads and the tables of inputs are narrower, and stay in full precision.


class _Place(NamedTuple):
    """A weight is `size` columns of a graph's tensor, from the column `start`."""

    tensor: str
    start: int
    size: int
    transposed: bool


def convert(
    traced: onnx.ModelProto,
    config: PretrainedConfig,
    weights: Mapping[str, Tensor],
    precisions: set[Precision],
    *,
    int8_weights: bool,
) -> dict[Precision, onnx.ModelProto]:
    """Return the float graph and the others in `precisions`.

    With `int8_weights`, the others compute their weights from the int8 graph's when they load.
    """
    with TemporaryDirectory() as name, _quietly():
        folder = Path(name)
        onnx.save(traced, folder / "traced.onnx")
        fused = _fuse(folder, config, "fp32")
        graphs: dict[Precision, onnx.ModelProto] = {"fp32": fused}
        if "fp16" in precisions:
            graphs["fp16"] = _fuse(folder, config, "fp16")
        if "int8" in precisions:
            graphs["int8"] = _quantise(fused, folder, config)
    places = _find_places(weights, read_arrays(fused))
    helper.set_model_props(fused, {_CONFIG: config.to_json_string(), _PLACES: json.dumps(places)})
    if int8_weights:
        for precision in graphs.keys() - {"int8"}:
            _borrow_weights(graphs[precision], graphs["int8"])
    return graphs


def read_config(graph: onnx.ModelProto) -> PretrainedConfig:
    config: PretrainedConfig = AutoConfig.for_model(**json.loads(_metadata(graph)[_CONFIG]))
    return config


def read_weights(graph: onnx.ModelProto) -> dict[str, Tensor]:
    """Return a float graph's weights under torch's names."""
    arrays, weights = read_arrays(graph), {}
    for name, place in json.loads(_metadata(graph)[_PLACES]).items():
        tensor, start, size, transposed = _Place(*place)
        if tensor not in arrays:
            stored, zero, scale = (arrays[part] for part in _int8_parts(tensor))
            arrays[tensor] = (stored.astype(np.float32) - zero) * scale
        part = arrays[tensor][..., start : start + size]
        weights[name] = torch.tensor(part.T if transposed else part)
    return weights


def _fuse(folder: Path, config: PretrainedConfig, precision: Precision) -> onnx.ModelProto:
    # Higher levels add nothing that ONNX Runtime does not do on loading, and suit one device only.
    options = OptimizationConfig(optimization_level=1, fp16=precision == "fp16")
    ORTOptimizer([folder / "traced.onnx"], config).optimize(options, folder, precision)
    return onnx.load(folder / f"traced_{precision}.onnx")


def _quantise(fused: onnx.ModelProto, folder: Path, config: PretrainedConfig) -> onnx.ModelProto:
    shapes = {tensor.name: tensor.dims for tensor in fused.graph.initializer}
    nodes = [
        node
        for node in fused.graph.node
        if node.op_type in _WEIGHT_INPUTS
        and min(shapes.get(node.input[_WEIGHT_INPUTS[node.op_type]]) or [0]) >= _SMALLEST_SIDE
    ]
    # The quantiser cannot infer the type of what follows a fused node.
    typed = onnx.ModelProto()
    typed.CopyFrom(fused)
    typed.graph.value_info.extend(
        helper.make_tensor_value_info(node.output[0], TensorProto.FLOAT, None) for node in nodes
    )
    onnx.save(typed, folder / "typed.onnx")
    # Weights have seven bits, because eight saturate on processors without VNNI.
    options = AutoQuantizationConfig.avx512(
        is_static=False,
        per_channel=True,
        reduce_range=True,
        nodes_to_quantize=[node.name for node in nodes],
        operators_to_quantize=[*_WEIGHT_INPUTS],
    )
    ORTQuantizer(folder / "typed.onnx", config).quantize(options, folder, "int8")
    return onnx.load(folder / "typed_int8.onnx")


def _find_places(
    weights: Mapping[str, Tensor], arrays: Mapping[str, NDArray[Any]]
) -> dict[str, _Place]:
    """Find each weight by its values. Attention holds query, key and value side by side."""

    def places(weight: NDArray[Any]) -> Iterator[_Place]:
        for transposed, wanted in ((False, weight), (True, weight.T)):
            size = wanted.shape[-1]
            for tensor, array in arrays.items():
                if array.ndim == wanted.ndim and array.shape[:-1] == wanted.shape[:-1]:
                    for start in range(0, array.shape[-1], size):
                        if np.array_equal(array[..., start : start + size], wanted):
                            yield _Place(tensor, start, size, transposed)

    found = {name: next(places(weight.cpu().numpy()), None) for name, weight in weights.items()}
    return {name: place for name, place in found.items() if place}


def _borrow_weights(fused: onnx.ModelProto, quantised: onnx.ModelProto) -> None:
    """Replace each weight that was quantised by nodes that ONNX Runtime folds when it loads.

    It folds on the CPU, which may lack fp16 kernels, so only the last step is in half precision.
    """
    stored = {tensor.name: tensor for tensor in quantised.graph.initializer}
    kept, nodes = [], []
    for tensor in fused.graph.initializer:
        name = tensor.name
        values, zero, scale = _int8_parts(name)
        if values not in stored:
            kept.append(tensor)
            continue
        kept += [stored[values], stored[zero], stored[scale]]
        nodes += [
            helper.make_node("Cast", [values], [f"{values}.float"], to=TensorProto.FLOAT),
            helper.make_node("Cast", [zero], [f"{zero}.float"], to=TensorProto.FLOAT),
            helper.make_node("Sub", [f"{values}.float", f"{zero}.float"], [f"{name}.centred"]),
            helper.make_node("Mul", [f"{name}.centred", scale], [f"{name}.scaled"]),
            helper.make_node("Cast", [f"{name}.scaled"], [name], to=tensor.data_type),
        ]
    old = fused.graph
    new = helper.make_graph([*nodes, *old.node], old.name, old.input, old.output, kept)
    fused.graph.CopyFrom(new)


def _int8_parts(tensor: str) -> tuple[str, str, str]:
    return f"{tensor}_quantized", f"{tensor}_zero_point", f"{tensor}_scale"


def _metadata(graph: onnx.ModelProto) -> dict[str, str]:
    return {entry.key: entry.value for entry in graph.metadata_props}


@contextmanager
def _quietly() -> Iterator[None]:
    """The optimiser logs every pattern that it tries, and the parity check is the real test."""
    logging.disable(logging.WARNING)
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
