"""What every kind of trainable model shares: named inputs, heads, and scoring in torch."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Generic, NamedTuple, Self, TypeVar

import torch
from torch import Tensor, nn

from judou.runtime.bundle import Bundle, checksum
from judou.runtime.encoding import (
    ATTENTION_MASK,
    TOKEN_IDS,
    EncodedWindows,
    Inputs,
    Logits,
    UnitEncoder,
)
from judou.runtime.manifest import Graph, GraphDevice, Precision, ScorerKind
from judou.scoring import HeadScores, Window
from judou_export.recipe import NetworkSettings, RecipeError
from judou_export.task import Signature

Settings = TypeVar("Settings", bound=NetworkSettings)

GRAPH_FILE = "model.onnx"
_SCORING_BATCH = 32


class TrainingKeys(NamedTuple):
    """What a vocabulary is made from."""

    seen: Iterable[str]
    """Every unit of the training text."""
    required: Sequence[str] = ()


class Network(nn.Module, ABC, Generic[Settings]):
    """A kind of model says how to build itself, compute its states and write its graphs."""

    settings_type: ClassVar[type[NetworkSettings]]
    scorer_kind: ClassVar[ScorerKind] = "token-classifier"
    overflows_in_fp16: ClassVar[bool] = False

    window_size: int

    def __init__(
        self, settings: Settings, signature: Signature, encoder: UnitEncoder, *, width: int
    ) -> None:
        super().__init__()
        self.settings, self.encoder, self.width = settings, encoder, width
        self.signature = signature
        self.dropout = nn.Dropout(settings.dropout)
        self.heads = nn.ModuleDict(
            {name: nn.Linear(width, len(head.labels)) for name, head in signature.heads.items()}
        )

    @classmethod
    @abstractmethod
    def build(cls, settings: Settings, signature: Signature, keys: TrainingKeys) -> Self: ...

    @classmethod
    def from_bundle(
        cls, settings: Settings, signature: Signature, bundle: Bundle, keys: TrainingKeys
    ) -> Self:
        raise RecipeError(f"cannot start from {bundle.id}, which is a {settings.kind} model")

    @abstractmethod
    def states(self, tensors: Mapping[str, Tensor]) -> Tensor:
        """Map (batch, tokens) inputs, by tensor name, to (batch, tokens, width)."""

    def pool(self, states: Tensor, mask: Tensor) -> Tensor:
        """Map (batch, tokens, width) to (batch, width), for an utterance-level head."""
        return (states * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)

    def denoising_head(self, label_count: int) -> nn.Module:
        return nn.Linear(self.width, label_count)

    def write_graphs(self, folder: Path, *, fp32_only: bool) -> dict[Precision, Graph]:
        """Trace the model on the device that it is on."""
        names, heads = self.tensor_names(), self.signature.heads.values()
        axes = {name: {0: "windows", 1: "tokens"} for name in [*names, *(h.tensor for h in heads)]}
        axes |= {head.tensor: {0: "windows"} for head in heads if head.level == "utterance"}
        sample = {
            name: torch.zeros((2, 5), dtype=torch.int64, device=self.device) for name in names
        }
        # Tracing warns about every Python condition; the parity check is the real test.
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                self.eval(),
                (sample, {}),
                folder / GRAPH_FILE,
                input_names=names,
                output_names=[head.tensor for head in heads],
                dynamic_axes=axes,
                dynamo=False,
            )
        return {"fp32": describe_graph(folder / GRAPH_FILE)}

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def tensor_names(self) -> list[str]:
        return [TOKEN_IDS, ATTENTION_MASK, *(i.tensor for i in self.signature.inputs.values())]

    def forward(self, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """Return logits by head: (batch, tokens, labels), or (batch, labels) for an utterance."""
        states = self.dropout(self.states(tensors))
        return {
            name: self.heads[name](
                states if head.level == "unit" else self.pool(states, tensors[ATTENTION_MASK])
            )
            for name, head in self.signature.heads.items()
        }

    def training_logits(
        self, windows: Sequence[Window], labels: Mapping[str, Tensor]
    ) -> dict[str, Tensor]:
        """By head, a row for each unit of each window, or for each window."""
        encoded = self.encoder.encode(windows, self.signature.inputs)
        length = encoded.inputs[TOKEN_IDS].shape[1]
        units = [row * length + at for row, own in enumerate(encoded.positions) for at in own]
        logits = self(self._tensors(self.training_inputs(encoded.inputs, units, labels)))
        return {
            head: own.flatten(0, 1)[units] if own.ndim == 3 else own for head, own in logits.items()
        }

    def training_inputs(
        self, inputs: Inputs, units: list[int], labels: Mapping[str, Tensor]
    ) -> Inputs:
        """A model that reads its own labels adds them here. `units` index the flattened tokens."""
        return inputs

    @torch.no_grad()
    def score(self, windows: Sequence[Window]) -> list[HeadScores]:
        self.eval()
        order = sorted(range(len(windows)), key=lambda index: len(windows[index].keys))
        scores: dict[int, HeadScores] = {}
        for start in range(0, len(order), _SCORING_BATCH):
            indices = order[start : start + _SCORING_BATCH]
            encoded = self.encoder.encode([windows[at] for at in indices], self.signature.inputs)
            scores.update(zip(indices, encoded.read_scores(self.predict(encoded)), strict=True))
        return [scores[index] for index in range(len(windows))]

    def predict(self, encoded: EncodedWindows) -> Logits:
        return self.run(encoded.inputs)

    def run(self, inputs: Inputs) -> Logits:
        return {head: own.cpu().numpy() for head, own in self(self._tensors(inputs)).items()}

    def _tensors(self, inputs: Inputs) -> dict[str, Tensor]:
        return {name: torch.from_numpy(array).to(self.device) for name, array in inputs.items()}


class InputEmbeddings(nn.ModuleDict):
    """A vector for each value of each named input."""

    def __init__(self, signature: Signature, width: int, *, spread: float = 0.0) -> None:
        tables = {
            described.tensor: torch.randn(len(described.labels), width) * spread
            for described in signature.inputs.values()
        }
        super().__init__(
            {name: nn.Embedding.from_pretrained(own, freeze=False) for name, own in tables.items()}
        )

    def forward(self, states: Tensor, tensors: Mapping[str, Tensor], gain: float = 1) -> Tensor:
        """Add the inputs' vectors to (batch, tokens, width) states."""
        for name, embedding in self.items():
            states = states + embedding(tensors[name]) * gain
        return states


def describe_graph(file: Path, device: GraphDevice = "any", *, batchable: bool = True) -> Graph:
    return Graph(file=file.name, sha256=checksum(file), device=device, batchable=batchable)
