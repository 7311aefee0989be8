"""A pretrained encoder, such as XLM-R or BERT, that reads its own subword tokens."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import regex
import torch
from torch import Tensor, nn
from transformers import AutoModel

from judou.runtime.bundle import Bundle
from judou.runtime.encoding import ATTENTION_MASK, TOKEN_IDS
from judou.runtime.manifest import Precision
from judou.runtime.onnx_scorer import load_tokenizer
from judou.runtime.subwords import LAST_TOKENS, NEXT_TOKENS, PLACE_COUNT, PLACES, SubwordTokenizer
from judou_export.models import transformer_graph
from judou_export.models.checkpoints import cut_to_subwords, from_hub
from judou_export.models.graph_files import GraphFiles, load_float_graph, save_graphs
from judou_export.models.network import InputEmbeddings, Network, TrainingKeys
from judou_export.models.starts import apply_start, read_card
from judou_export.network_settings import TransformerSettings
from judou_export.recipe import RecipeError
from judou_export.task import Signature

# Inputs are added to normalised states, which are this much larger than pretrained embeddings.
_INPUT_GAIN = 20
_READER_WIDTH = 256
_ATTENTION = "eager"  # This is the form that the optimiser can fuse.
_HAN = regex.compile(r"\p{Han}")


class Transformer(Network[TransformerSettings]):
    def __init__(
        self,
        settings: TransformerSettings,
        signature: Signature,
        tokenizer: SubwordTokenizer,
        body: Any,
    ) -> None:
        super().__init__(settings, signature, tokenizer, width=body.config.hidden_size)
        body.pooler = None
        body.encoder.layer = body.encoder.layer[: settings.layers]
        body.config.num_hidden_layers = depth = len(body.encoder.layer)
        if settings.frozen_layers >= depth:
            raise RecipeError(f"frozen_layers leaves none of {depth} to train")
        tokens = tokenizer.vocabulary.get_vocab()
        body.set_input_embeddings(ShiftedTable(body.get_input_embeddings().weight.detach(), tokens))
        self.body = body
        self.inputs = InputEmbeddings(signature, self.width)
        self.reader = UnitReader(signature, self.width)
        # No gradient should cross the frozen layers. So the inputs join above those, unless a
        # start has learnt them already.
        self._input_layer = 0 if settings.start else settings.frozen_layers
        if settings.frozen_layers:
            for part in (body.embeddings, body.encoder.layer[: settings.frozen_layers]):
                part.requires_grad_(False)
            self.inputs.requires_grad_(not settings.start)

    @classmethod
    def build(cls, settings: TransformerSettings, signature: Signature, keys: TrainingKeys) -> Self:
        body = from_hub(
            AutoModel, settings.checkpoint, attn_implementation=_ATTENTION, **_dropouts(settings)
        )
        if settings.start:
            keys = keys._replace(required=[*keys.required, *read_card(settings.start).characters])
        tokenizer = SubwordTokenizer(*cut_to_subwords(settings, body, keys))
        network = cls(settings, signature, tokenizer, body)
        if settings.start:
            apply_start(network, settings.start)
        return network

    @classmethod
    def from_bundle(
        cls, settings: TransformerSettings, signature: Signature, bundle: Bundle, keys: TrainingKeys
    ) -> Self:
        tokenizer = load_tokenizer(bundle)
        if not isinstance(tokenizer, SubwordTokenizer):
            raise RecipeError(f"cannot start from {bundle.id}, an encoder of an earlier format")
        graph = load_float_graph(bundle)
        config = transformer_graph.read_config(graph)
        config.update(_dropouts(settings))
        body = AutoModel.from_config(config, attn_implementation=_ATTENTION)
        weights = transformer_graph.read_weights(graph)
        body.get_input_embeddings().load_state_dict(
            {"weight": weights.pop(transformer_graph.TOKEN_TABLE)}
        )
        return cls(settings, signature, tokenizer, body).inherit(weights, bundle)

    def states(self, tensors: Mapping[str, Tensor]) -> Tensor:
        """Return a state for each unit: (batch, units, width)."""
        steps = torch.arange(tensors[TOKEN_IDS].shape[1], device=self.device)
        # Each is (batch, units, tokens), and picks one token for each unit.
        last = (tensors[LAST_TOKENS][..., None] == steps).float()
        following = (tensors[NEXT_TOKENS][..., None] == steps).float()

        def add_inputs(layer: nn.Module, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
            picked = last * self.mask(tensors)[..., None]
            shares = picked / picked.sum(dim=1, keepdim=True).clamp(min=1)
            vectors = self.inputs(last.new_zeros(*last.shape[:2], 1), tensors, _INPUT_GAIN)
            return arguments[0] + shares.transpose(1, 2) @ vectors, *arguments[1:]

        with self.body.encoder.layer[self._input_layer].register_forward_pre_hook(add_inputs):
            by_token = self.body(tensors[TOKEN_IDS], tensors[ATTENTION_MASK])[0]
        states: Tensor = self.reader(last @ by_token, following @ by_token, tensors)
        return states

    def mask(self, tensors: Mapping[str, Tensor]) -> Tensor:
        return (tensors[LAST_TOKENS] > 0).long()  # Padding points at the start token.

    def tensor_names(self) -> list[str]:
        return [*super().tensor_names(), LAST_TOKENS, NEXT_TOKENS, PLACES]

    def head_parameters(self) -> Iterator[nn.Parameter]:
        yield from super().head_parameters()
        yield from self.reader.parameters()

    def axis_name(self, tensor: str) -> str:
        return "tokens" if tensor in (TOKEN_IDS, ATTENTION_MASK) else "units"

    def write_graphs(self, folder: Path, *, fp32_only: bool) -> GraphFiles:
        """With `int8_only`, this model's weights are rounded too, so that it equals its graphs."""
        shifted, rounded = self.body.get_input_embeddings(), self.settings.int8_only
        others: set[Precision] = {"int8", "fp16"} if rounded or not fp32_only else set()
        self.body.set_input_embeddings(table := shifted.merged())
        graphs = transformer_graph.convert(
            self.trace(), self.body.config, self.state_dict(), others, int8_weights=rounded
        )
        self.load_state_dict(transformer_graph.read_weights(graphs["fp32"]))
        shifted.reset(table.weight)
        self.body.set_input_embeddings(shifted)
        return save_graphs(graphs, folder)


class UnitReader(nn.Module):
    """Makes a unit's state from the tokens on both sides of the place where a mark would go."""

    def __init__(self, signature: Signature, width: int) -> None:
        super().__init__()
        self.narrow = nn.Linear(2 * width, _READER_WIDTH)
        self.places = nn.Embedding(PLACE_COUNT, _READER_WIDTH)
        self.inputs = InputEmbeddings(signature, _READER_WIDTH, spread=0.3)
        self.widen = nn.Linear(_READER_WIDTH, width)

    def forward(self, last: Tensor, following: Tensor, tensors: Mapping[str, Tensor]) -> Tensor:
        """Map two (batch, units, width) states to one."""
        hidden = self.narrow(torch.cat([last, following], dim=-1)) + self.places(tensors[PLACES])
        change: Tensor = self.widen(nn.functional.gelu(self.inputs(hidden, tensors)))
        return last + change


class ShiftedTable(nn.Module):
    """A frozen table of tokens, to which each Han character adds a shift that is learnt.

    So what Cantonese teaches about a character reaches every word that holds it, and rare words
    keep their pretrained meaning.
    """

    table: Tensor
    spellings: Tensor

    def __init__(self, table: Tensor, tokens: Mapping[str, int]) -> None:
        super().__init__()
        rows: dict[str, int] = {}
        spelt = [
            [rows.setdefault(character, len(rows) + 1) for character in _HAN.findall(token)[:4]]
            for token in sorted(tokens, key=tokens.__getitem__)
        ]
        self.register_buffer("table", table)
        spellings = torch.tensor([[*spelling, 0, 0, 0, 0][:4] for spelling in spelt])
        self.register_buffer("spellings", spellings, persistent=False)
        zeros = torch.zeros(len(rows) + 1, table.shape[1])
        self.shifts = nn.Embedding.from_pretrained(zeros, freeze=False, padding_idx=0)

    def forward(self, token_ids: Tensor) -> Tensor:
        shifts: Tensor = self.shifts(self.spellings[token_ids])
        return self.table[token_ids] + shifts.sum(dim=-2)

    @torch.no_grad()
    def merged(self) -> nn.Module:
        """Return a plain table with the same vectors."""
        table: nn.Module = nn.Embedding.from_pretrained(self(torch.arange(len(self.table))))
        return table

    @torch.no_grad()
    def reset(self, table: Tensor) -> None:
        self.table.copy_(table)
        self.shifts.weight.zero_()


def _dropouts(settings: TransformerSettings) -> dict[str, float]:
    return dict.fromkeys(["hidden_dropout_prob", "attention_probs_dropout_prob"], settings.dropout)
