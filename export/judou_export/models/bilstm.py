"""The compact model: embeddings and a BiLSTM."""

from collections.abc import Mapping
from pathlib import Path
from typing import Self

import torch
from pydantic import NonNegativeInt, PositiveInt
from torch import Tensor, nn

from judou.runtime.bundle import Bundle
from judou.runtime.encoding import ATTENTION_MASK, TOKEN_IDS, UnitEncoder
from judou.runtime.manifest import Graph, Precision
from judou.runtime.onnx_scorer import load_encoder
from judou_export.models.bilstm_graph import BIGRAM_MULTIPLIER, read_weights, write_graph
from judou_export.models.network import (
    GRAPH_FILE,
    InputEmbeddings,
    Network,
    TrainingKeys,
    describe_graph,
)
from judou_export.models.vocabulary import VocabularySettings, build_vocabulary, grow_vocabulary
from judou_export.recipe import RecipeError, Share
from judou_export.task import Signature


class BiLstmSettings(VocabularySettings, frozen=True):
    hidden_size: PositiveInt = 160
    layers: PositiveInt = 2
    bigram_buckets: NonNegativeInt = 0
    bigram_size: PositiveInt = 32
    unit_dropout: Share = 0.0
    """How often a unit's whole vector is withheld in training."""
    bigram_dropout: Share = 0.25
    """The same for a bigram. Rare ones would let the model recite its corpora."""


class BiLstm(Network[BiLstmSettings]):
    settings_type = BiLstmSettings

    def __init__(
        self, settings: BiLstmSettings, signature: Signature, encoder: UnitEncoder, vectors: Tensor
    ) -> None:
        super().__init__(settings, signature, encoder, width=2 * settings.hidden_size)
        self.units = nn.Embedding.from_pretrained(vectors, freeze=settings.freeze_vectors)
        self.inputs = InputEmbeddings(signature, settings.embedding_size, spread=0.1)
        width = settings.embedding_size
        self.bigrams = None
        if settings.bigram_buckets:
            self.bigrams = nn.Embedding(settings.bigram_buckets, settings.bigram_size)
            nn.init.zeros_(self.bigrams.weight)
            width += settings.bigram_size
        widths = [width] + [self.width] * (settings.layers - 1)
        self.layers = nn.ModuleList(BiLstmLayer(each, settings.hidden_size) for each in widths)
        self.unit_dropout = nn.Dropout1d(settings.unit_dropout)
        self.bigram_dropout = nn.Dropout1d(settings.bigram_dropout)

    @classmethod
    def build(cls, settings: BiLstmSettings, signature: Signature, keys: TrainingKeys) -> Self:
        return cls(settings, signature, *build_vocabulary(settings, keys))

    @classmethod
    def from_bundle(
        cls, settings: BiLstmSettings, signature: Signature, bundle: Bundle, keys: TrainingKeys
    ) -> Self:
        """The bundle's weights, beside new ones for any further units, inputs, heads or labels."""
        weights = read_weights(bundle)
        vocabulary = grow_vocabulary(load_encoder(bundle), weights.pop("units.weight"), keys)
        network = cls(settings, signature, *vocabulary)
        state = network.state_dict()
        for name, head in bundle.manifest.heads.items():
            labels = signature.heads[name].labels if name in signature.heads else []
            if not {*head.labels} <= {*labels}:
                raise RecipeError(f"cannot start from {bundle.id}, which has other labels")
            for part in (f"heads.{name}.weight", f"heads.{name}.bias"):
                state[part][[*map(labels.index, head.labels)]] = weights.pop(part)
        network.load_state_dict(state | weights, strict=False)
        return network

    def states(self, tensors: Mapping[str, Tensor]) -> Tensor:
        token_ids = tensors[TOKEN_IDS]
        states: Tensor = self.inputs(self.unit_dropout(self.units(token_ids)), tensors)
        if self.bigrams is not None:
            previous = nn.functional.pad(token_ids, (1, -1))
            buckets = (previous * BIGRAM_MULTIPLIER + token_ids) % self.bigrams.num_embeddings
            states = torch.cat([states, self.bigram_dropout(self.bigrams(buckets))], dim=-1)
        lengths = tensors[ATTENTION_MASK].sum(dim=1)
        for layer in self.layers:
            states = layer(self.dropout(states), lengths)
        return states

    def pool(self, states: Tensor, mask: Tensor) -> Tensor:
        """The maximum, so that one telling word counts as much in a long turn as in a short one."""
        return states.masked_fill(mask[..., None] == 0, -1).amax(dim=1)

    def denoising_head(self, label_count: int) -> nn.Module:
        wide = 2 * self.width
        return nn.Sequential(nn.Linear(self.width, wide), nn.ReLU(), nn.Linear(wide, label_count))

    def write_graphs(self, folder: Path, *, fp32_only: bool) -> dict[Precision, Graph]:
        """There is no int8 graph, since a BiLSTM gains more from batching."""
        write_graph(self.state_dict(), self.signature, len(self.layers), folder / GRAPH_FILE)
        return {"fp32": describe_graph(folder / GRAPH_FILE)}


class BiLstmLayer(nn.Module):
    """Reverses each row by its own length: packed sequences are far slower on a CPU."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(input_size, hidden_size, batch_first=True)
        self.back = nn.LSTM(input_size, hidden_size, batch_first=True)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        """Map (batch, tokens, input_size) to (batch, tokens, 2 * hidden_size)."""
        batch, tokens, _ = states.shape
        steps = torch.arange(tokens, device=states.device)
        rows = torch.arange(batch, device=states.device)[:, None] * tokens
        mirrored = (rows + (lengths[:, None] - 1 - steps) % tokens).flatten()

        def reverse(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, mirrored).view(batch, tokens, -1)

        return torch.cat([self.ahead(states)[0], reverse(self.back(reverse(states))[0])], dim=-1)
