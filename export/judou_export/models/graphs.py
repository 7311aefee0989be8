"""A trained model's ONNX graphs, by precision."""

import warnings
from pathlib import Path

import onnx
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.float16 import convert_float_to_float16
from torch import nn

from judou.runtime.bundle import checksum
from judou.runtime.manifest import Graph, GraphDevice, Precision
from judou_export.models.bilstm import BiLstmTagger
from judou_export.models.bilstm_graph import write_graph
from judou_export.models.generative import GenerativeTagger
from judou_export.models.transformer import TransformerTagger


def write_graphs(
    model: nn.Module, folder: Path, *, fp32_only: bool = False
) -> dict[Precision, Graph]:
    """Only encoders get int8 and fp16: a BiLSTM gains more from batching, and T5 overflows."""
    full = folder / "model.onnx"
    if isinstance(model, BiLstmTagger):
        write_graph(model, full)
    elif isinstance(model, TransformerTagger | GenerativeTagger):
        # Tracing warns about every Python condition; the parity check is the real test.
        with warnings.catch_warnings(action="ignore"):
            model.write_graph(full)
    graphs: dict[Precision, Graph] = {"fp32": _entry(full, "any", batchable=True)}
    if isinstance(model, TransformerTagger) and not fp32_only:
        small, half = folder / "model.int8.onnx", folder / "model.fp16.onnx"
        with warnings.catch_warnings(action="ignore"):
            # Seven-bit weights, because eight saturate on processors without VNNI.
            quantize_dynamic(
                full, small, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True
            )
            onnx.save(convert_float_to_float16(onnx.load(full), keep_io_types=True), half)
        # Dynamic int8 scales activations by the whole batch.
        graphs["int8"] = _entry(small, "cpu", batchable=False)
        graphs["fp16"] = _entry(half, "cuda", batchable=True)
    return graphs


def _entry(file: Path, device: GraphDevice, *, batchable: bool) -> Graph:
    return Graph(file=file.name, sha256=checksum(file), device=device, batchable=batchable)
