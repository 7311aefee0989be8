"""What every kind of trainable model shares: named inputs, heads, and scoring in torch."""

import io
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Generic, NamedTuple, Self, TypeVar

import onnx
import torch
from torch import Tensor, nn

from judou.runtime.bundle import Bundle
from judou.runtime.encoding import (
    ATTENTION_MASK,
    TOKEN_IDS,
    EncodedWindows,
    Inputs,
    Logits,
    WindowTokenizer,
)
from judou.runtime.manifest import ScorerKind
from judou.scoring import HeadScores, Window
from judou_export.models.graph_files import GraphFiles, save_graphs
from judou_export.network_settings import NetworkSettings
from judou_export.recipe import RecipeError
from judou_export.task import Signature

Settings = TypeVar("Settings", bound=NetworkSettings)

_TRACED_WINDOWS = [Window([*"今天好", "ok"], {}), Window(["好"], {})]
_SCORING_BATCH = 32


class TrainingKeys(NamedTuple):
    """What a vocabulary is made from."""

    seen: Iterable[str]
    """Every unit of the training text."""
    required: Sequence[str] = ()
    model_store: Path | None = None
    """Where else to look for a bundle that lends its vectors."""


class Network(nn.Module, ABC, Generic[Settings]):
    """A kind of model says how to build itself, compute its states and write its graphs."""

    scorer_kind: ClassVar[ScorerKind] = "token-classifier"
    overflows_in_fp16: ClassVar[bool] = False

    window_size: int

    def __init__(
        self, settings: Settings, signature: Signature, tokenizer: WindowTokenizer, *, width: int
    ) -> None:
        super().__init__()
        self.settings, self.tokenizer, self.width = settings, tokenizer, width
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

    def mask(self, tensors: Mapping[str, Tensor]) -> Tensor:
        """Return 1 for each of the (batch, positions) states, or 0 where it is padding."""
        return tensors[ATTENTION_MASK]

    def head_parameters(self) -> Iterator[nn.Parameter]:
        """Yield the weights that start untrained, and so may learn faster."""
        return self.heads.parameters()

    def pool(self, states: Tensor, mask: Tensor) -> Tensor:
        """Map (batch, tokens, width) to (batch, width), for an utterance-level head."""
        return (states * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)

    def denoising_head(self, label_count: int) -> nn.Module:
        return nn.Linear(self.width, label_count)

    def write_graphs(self, folder: Path, *, fp32_only: bool) -> GraphFiles:
        return save_graphs({"fp32": self.trace()}, folder)

    def trace(self) -> onnx.ModelProto:
        """Record the model as an ONNX graph, on the device that it is on."""
        names, heads = self.tensor_names(), self.signature.heads.values()
        axes = {name: {0: "windows", 1: self.axis_name(name)} for name in names}
        for head in heads:
            positions = {1: self.axis_name(head.tensor)} if head.level == "unit" else {}
            axes[head.tensor] = {0: "windows"} | positions
        encoded = self.tokenizer.encode(_TRACED_WINDOWS, self.signature.inputs).inputs
        sample = self._tensors({name: encoded.get(name, 0 * encoded[TOKEN_IDS]) for name in names})
        file = io.BytesIO()
        # Tracing warns about every Python condition; the parity check is the real test.
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                self.eval(),
                (sample, {}),
                file,  # type: ignore[arg-type]
                input_names=names,
                output_names=[head.tensor for head in heads],
                dynamic_axes=axes,
                dynamo=False,
            )
        return onnx.load_from_string(file.getvalue())

    def axis_name(self, tensor: str) -> str:
        """Say what the second axis of one of the graph's inputs or outputs counts."""
        return "tokens"

    def inherit(self, weights: dict[str, Tensor], bundle: Bundle) -> Self:
        """Take a bundle's weights, and keep new ones for any further inputs, heads or labels."""
        state = self.state_dict()
        for name, head in bundle.manifest.heads.items():
            labels = self.signature.heads[name].labels if name in self.signature.heads else []
            if not {*head.labels} <= {*labels}:
                raise RecipeError(f"cannot start from {bundle.id}, which has other labels")
            for part in (f"heads.{name}.weight", f"heads.{name}.bias"):
                state[part][[*map(labels.index, head.labels)]] = weights.pop(part)
        for name in [name for name in weights if "inputs." in name and name in state]:
            known = weights.pop(name)  # An input's later labels may be new.
            state[name][: len(known)] = known
        self.load_state_dict(state | weights, strict=False)
        return self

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
                states if head.level == "unit" else self.pool(states, self.mask(tensors))
            )
            for name, head in self.signature.heads.items()
        }

    def training_logits(
        self, windows: Sequence[Window], labels: Mapping[str, Tensor]
    ) -> dict[str, Tensor]:
        """By head, a row for each unit of each window, or for each window."""
        encoded = self.tokenizer.encode(windows, self.signature.inputs)
        length = self.mask(self._tensors(encoded.inputs)).shape[1]
        units = [row * length + at for row, places in enumerate(encoded.positions) for at in places]
        logits = self(self._tensors(self.training_inputs(encoded.inputs, units, labels)))
        return {
            head: rows.flatten(0, 1)[units] if rows.ndim == 3 else rows
            for head, rows in logits.items()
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
            encoded = self.tokenizer.encode([windows[at] for at in indices], self.signature.inputs)
            scores.update(zip(indices, encoded.read_scores(self.predict(encoded)), strict=True))
        return [scores[index] for index in range(len(windows))]

    def predict(self, encoded: EncodedWindows) -> Logits:
        return self.run(encoded.inputs)

    def run(self, inputs: Inputs) -> Logits:
        return {head: logits.cpu().numpy() for head, logits in self(self._tensors(inputs)).items()}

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
            {
                name: nn.Embedding.from_pretrained(table, freeze=False)
                for name, table in tables.items()
            }
        )

    def forward(self, states: Tensor, tensors: Mapping[str, Tensor], gain: float = 1) -> Tensor:
        """Add the inputs' vectors to (batch, tokens, width) states."""
        for name, embedding in self.items():
            states = states + embedding(tensors[name]) * gain
        return states
