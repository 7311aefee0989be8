"""Generative tagging: a T5 whose decoder writes one tag for each input token."""

from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoModel

from judou.runtime.encoding import INPUT_NAMES
from judou.runtime.generation import WRITTEN_LABELS
from judou.scoring import CUE_COUNT
from judou_export.models.checkpoints import adapt_vocabulary, from_hub
from judou_export.recipe import TransformerRecipe


class GenerativeTagger(nn.Module):
    """The tags are the decoder's whole vocabulary, so it can write nothing else."""

    def __init__(self, recipe: TransformerRecipe, *, keys: Iterable[str], label_count: int) -> None:
        super().__init__()
        self.network = from_hub(AutoModel, recipe.checkpoint, dropout_rate=recipe.dropout)
        table = self.network.get_input_embeddings().weight.detach()
        self.encoder, vectors = adapt_vocabulary(recipe, table, keys)
        self.network.set_input_embeddings(nn.Embedding.from_pretrained(vectors, freeze=False))
        width = vectors.shape[1]
        self.cues = nn.Embedding.from_pretrained(torch.zeros(CUE_COUNT, width), freeze=False)
        tags = torch.randn(label_count, width) * vectors.std()
        self.tags = nn.Embedding.from_pretrained(tags, freeze=False)
        self.head = nn.Linear(width, label_count)

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        token_type_ids: Tensor,
        written_labels: Tensor,
    ) -> Tensor:
        """Map four (batch, tokens) inputs to (batch, tokens, labels) logits."""
        tokens = self.network.get_input_embeddings()(input_ids) + self.cues(token_type_ids)
        previous = torch.cat([written_labels[:, :1] * 0, written_labels[:, :-1]], dim=1)
        # Each step is also shown its own token, so the decoder need not learn to count.
        states = self.network(
            inputs_embeds=tokens,
            attention_mask=attention_mask,
            decoder_inputs_embeds=tokens + self.tags(previous),
            use_cache=False,
        ).last_hidden_state
        logits: Tensor = self.head(states)
        return logits

    def write_graph(self, file: Path) -> None:
        names = [*INPUT_NAMES, WRITTEN_LABELS]
        torch.onnx.export(
            self.cpu().eval(),
            tuple(torch.ones((2, 5), dtype=torch.int64) for _ in names),
            file,
            input_names=names,
            output_names=["logits"],
            dynamic_axes={name: {0: "windows", 1: "tokens"} for name in [*names, "logits"]},
            dynamo=False,
        )
