"""The compact model: embeddings and a BiLSTM."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn

from judou.runtime.bundle import Bundle
from judou.runtime.encoding import ATTENTION_MASK, TOKEN_IDS, WindowTokenizer
from judou.runtime.manifest import Precision
from judou.runtime.onnx_scorer import load_tokenizer
from judou_export.models.bilstm_graph import BIGRAM_MULTIPLIER, build_graph, read_weights
from judou_export.models.graph_files import GraphFiles, save_graphs
from judou_export.models.network import InputEmbeddings, Network, TrainingKeys
from judou_export.models.vocabulary import build_vocabulary, grow_vocabulary
from judou_export.network_settings import BiLstmSettings
from judou_export.task import Signature


class BiLstm(Network[BiLstmSettings]):
    def __init__(
        self,
        settings: BiLstmSettings,
        signature: Signature,
        tokenizer: WindowTokenizer,
        vectors: Tensor,
    ) -> None:
        super().__init__(settings, signature, tokenizer, width=2 * settings.hidden_size)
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
        weights = read_weights(bundle)
        vocabulary = grow_vocabulary(load_tokenizer(bundle), weights.pop("units.weight"), keys)
        return cls(settings, signature, *vocabulary).inherit(weights, bundle)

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

    def write_graphs(self, folder: Path, *, fp32_only: bool) -> GraphFiles:
        build = partial(build_graph, self.state_dict(), self.signature, len(self.layers))
        precisions: list[Precision] = ["fp32"] if fp32_only else ["fp32", "int8"]
        graphs = {precision: build(int8=precision == "int8") for precision in precisions}
        return save_graphs(graphs, folder, int8_batchable=True)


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
