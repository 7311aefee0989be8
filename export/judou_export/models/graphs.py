"""A trained model's ONNX graphs, by precision."""

from pathlib import Path

from judou.runtime.bundle import checksum
from judou.runtime.manifest import Graph, Precision
from judou_export.models.bilstm_graph import write_graph
from judou_export.models.scorer import TorchScorer


def write_graphs(trained: TorchScorer, folder: Path) -> dict[Precision, Graph]:
    file = folder / "model.onnx"
    write_graph(trained.model, file)
    return {"fp32": Graph(file=file.name, sha256=checksum(file), device="any", batchable=True)}
