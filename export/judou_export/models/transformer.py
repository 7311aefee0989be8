"""A pretrained encoder, such as BERT or XLM-R."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import onnx
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.float16 import convert_float_to_float16
from pydantic import NonNegativeInt, PositiveInt
from torch import Tensor, nn
from transformers import AutoModel

from judou.runtime.encoding import ATTENTION_MASK, TOKEN_IDS, UnitEncoder
from judou.runtime.manifest import Graph, Precision
from judou_export.models.checkpoints import CheckpointSettings, adapt_vocabulary, from_hub
from judou_export.models.network import (
    GRAPH_FILE,
    InputEmbeddings,
    Network,
    TrainingKeys,
    describe_graph,
)
from judou_export.recipe import RecipeError
from judou_export.task import Signature

# Inputs are added to normalised states, which are this much larger than pretrained embeddings.
_INPUT_GAIN = 20


class TransformerSettings(CheckpointSettings, frozen=True):
    layers: PositiveInt | None = None
    """Keep only this many of the checkpoint's lower layers."""
    frozen_layers: NonNegativeInt = 0
    """Leave this many lower layers and the embeddings as they are, which trains faster."""
    int8_only: bool = False
    """Keep only the int8 graph, embeddings included, for the smallest bundle."""


class Transformer(Network[TransformerSettings]):
    settings_type = TransformerSettings

    def __init__(
        self, settings: TransformerSettings, signature: Signature, encoder: UnitEncoder, body: Any
    ) -> None:
        super().__init__(settings, signature, encoder, width=body.config.hidden_size)
        self.body = body
        self.inputs = InputEmbeddings(signature, self.width)

    @classmethod
    def build(cls, settings: TransformerSettings, signature: Signature, keys: TrainingKeys) -> Self:
        # ONNX Runtime recognises and fuses the eager form of attention.
        body = from_hub(AutoModel, settings.checkpoint, attn_implementation="eager")
        body.pooler = None
        body.encoder.layer = body.encoder.layer[: settings.layers]
        body.config.num_hidden_layers = len(body.encoder.layer)
        if settings.frozen_layers >= len(body.encoder.layer):
            raise RecipeError(f"frozen_layers leaves none of {len(body.encoder.layer)} to train")
        encoder = adapt_vocabulary(settings, body, keys)
        if settings.frozen_layers:
            for part in (body.embeddings, body.encoder.layer[: settings.frozen_layers]):
                part.requires_grad_(False)
        return cls(settings, signature, encoder, body)

    def states(self, tensors: Mapping[str, Tensor]) -> Tensor:
        """The inputs join above the frozen layers, so that no gradient has to cross those."""

        def add_inputs(layer: nn.Module, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
            return self.inputs(arguments[0], tensors, _INPUT_GAIN), *arguments[1:]

        first_trained = self.body.encoder.layer[self.settings.frozen_layers]
        with first_trained.register_forward_pre_hook(add_inputs):
            states: Tensor = self.body(tensors[TOKEN_IDS], tensors[ATTENTION_MASK])[0]
        return states

    def write_graphs(self, folder: Path, *, fp32_only: bool) -> dict[Precision, Graph]:
        graphs = super().write_graphs(folder, fp32_only=fp32_only)
        if fp32_only:
            return graphs
        full = folder / GRAPH_FILE
        small, half = folder / "model.int8.onnx", folder / "model.fp16.onnx"
        operators = ["MatMul", "Gather"] if self.settings.int8_only else ["MatMul"]
        with warnings.catch_warnings(action="ignore"):
            # Seven-bit weights, because eight saturate on processors without VNNI.
            quantize_dynamic(
                full, small, op_types_to_quantize=operators, per_channel=True, reduce_range=True
            )
            # Dynamic int8 scales activations by the whole batch.
            graphs["int8"] = describe_graph(small, "cpu", batchable=False)
            if self.settings.int8_only:
                full.unlink()
                return {"int8": graphs["int8"]}
            onnx.save(convert_float_to_float16(onnx.load(full), keep_io_types=True), half)
        return graphs | {"fp16": describe_graph(half, "cuda")}
