"""The compact model: embeddings, a BiLSTM and a linear head."""

import torch
from torch import Tensor, nn

from judou.scoring import CUE_COUNT
from judou_export.recipe import BiLstmRecipe

BIGRAM_MULTIPLIER = 40_503
_BIGRAM_DROPOUT = 0.25  # rare bigrams would let the model recite its corpora


class BiLstmTagger(nn.Module):
    def __init__(self, recipe: BiLstmRecipe, *, vectors: Tensor, label_count: int) -> None:
        super().__init__()
        self.units = nn.Embedding.from_pretrained(vectors, freeze=recipe.freeze_vectors)
        self.cues = nn.Embedding(CUE_COUNT, recipe.embedding_size)
        nn.init.normal_(self.cues.weight, std=0.1)
        width = recipe.embedding_size
        self.bigrams = None
        if recipe.bigram_buckets:
            self.bigrams = nn.Embedding(recipe.bigram_buckets, recipe.bigram_size)
            nn.init.zeros_(self.bigrams.weight)
            width += recipe.bigram_size
        widths = [width] + [2 * recipe.hidden_size] * (recipe.layers - 1)
        self.layers = nn.ModuleList(BiLstmLayer(each, recipe.hidden_size) for each in widths)
        self.dropout = nn.Dropout(recipe.dropout)
        self.unit_dropout = nn.Dropout1d(recipe.unit_dropout)
        self.bigram_dropout = nn.Dropout1d(_BIGRAM_DROPOUT)
        self.head = nn.Linear(2 * recipe.hidden_size, label_count)

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Tensor:
        """Map three (batch, tokens) inputs to (batch, tokens, labels) logits."""
        states = self.unit_dropout(self.units(input_ids)) + self.cues(token_type_ids)
        if self.bigrams is not None:
            previous = nn.functional.pad(input_ids, (1, -1))
            buckets = (previous * BIGRAM_MULTIPLIER + input_ids) % self.bigrams.num_embeddings
            states = torch.cat([states, self.bigram_dropout(self.bigrams(buckets))], dim=-1)
        lengths = attention_mask.sum(dim=1)
        for layer in self.layers:
            states = layer(self.dropout(states), lengths)
        logits: Tensor = self.head(self.dropout(states))
        return logits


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
