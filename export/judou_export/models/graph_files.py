"""Writes a bundle's graphs with one file of weights between them, and reads such weights back."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import onnx
from numpy.typing import NDArray
from onnx import TensorProto, numpy_helper

from judou.runtime.bundle import Bundle, checksum
from judou.runtime.manifest import BundleFile, Graph, GraphDevice, Precision

GRAPH_FILES: dict[Precision, str] = {
    "fp32": "model.onnx",
    "int8": "model.int8.onnx",
    "fp16": "model.fp16.onnx",
}
_DEVICES: dict[Precision, GraphDevice] = {"fp32": "any", "int8": "cpu", "fp16": "cuda"}
_WEIGHTS_FILE = "weights.bin"
_SMALLEST_SHARED = 1024  # Smaller tensors include shapes, which ONNX Runtime needs in the graph.


class GraphFiles(NamedTuple):
    """The part of a manifest that describes the graphs."""

    graphs: dict[Precision, Graph]
    weights: BundleFile | None


def save_graphs(
    graphs: Mapping[Precision, onnx.ModelProto], folder: Path, *, int8_batchable: bool = False
) -> GraphFiles:
    """Save the graphs. A tensor that several of them hold is stored once, in a file of its own."""
    weights = _share_weights([*graphs.values()], folder / _WEIGHTS_FILE)
    described = {}
    for precision, graph in graphs.items():
        file = folder / GRAPH_FILES[precision]
        file.write_bytes(graph.SerializeToString())
        described[precision] = Graph(
            file=file.name,
            sha256=checksum(file),
            device=_DEVICES[precision],
            batchable=precision != "int8" or int8_batchable,
        )
    return GraphFiles(described, weights)


def load_float_graph(bundle: Bundle) -> onnx.ModelProto:
    """Return the bundle's fp32 graph with all its weights in place."""
    manifest = bundle.manifest
    graph = onnx.load(bundle.verified(manifest.graphs["fp32"]), load_external_data=False)
    shared = bundle.verified(manifest.weights).read_bytes() if manifest.weights else b""
    for tensor in graph.graph.initializer:
        if place := {entry.key: entry.value for entry in tensor.external_data}:
            start = int(place["offset"])
            tensor.raw_data = shared[start : start + int(place["length"])]
            tensor.ClearField("external_data")
            tensor.ClearField("data_location")
    return graph


def read_arrays(graph: onnx.ModelProto) -> dict[str, NDArray[Any]]:
    return {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.graph.initializer}


def _share_weights(graphs: list[onnx.ModelProto], file: Path) -> BundleFile | None:
    holders: dict[bytes, list[TensorProto]] = {}
    for graph in graphs:
        by_data = {tensor.raw_data: tensor for tensor in graph.graph.initializer}
        for data, tensor in by_data.items():
            holders.setdefault(data, []).append(tensor)
    shared = [
        data for data, tensors in holders.items() if tensors[1:] and len(data) >= _SMALLEST_SHARED
    ]
    if not shared:
        return None
    with file.open("wb") as output:
        for data in shared:
            for tensor in holders[data]:
                onnx.external_data_helper.set_external_data(
                    tensor, file.name, output.tell(), len(data)
                )
                tensor.ClearField("raw_data")
            output.write(data)
    return BundleFile(file=file.name, sha256=checksum(file))
