"""A pretrained encoder, dropout and a linear head."""

import copy
from collections.abc import Iterable
from pathlib import Path

from torch import Tensor, nn
from transformers import AutoModelForTokenClassification

from judou.scoring import CUE_COUNT
from judou_export.models.checkpoints import adapt_vocabulary, from_hub
from judou_export.recipe import TransformerRecipe


class TransformerTagger(nn.Module):
    def __init__(self, recipe: TransformerRecipe, *, keys: Iterable[str], label_count: int) -> None:
        super().__init__()
        self.network = from_hub(
            AutoModelForTokenClassification,
            recipe.checkpoint,
            num_labels=label_count,
            classifier_dropout=recipe.dropout,
            attn_implementation="eager",  # ONNX Runtime recognises and fuses this form
        )
        embeddings, config = self.network.base_model.embeddings, self.network.config
        table = embeddings.word_embeddings.weight.detach()
        self.encoder, vectors = adapt_vocabulary(recipe, table, keys)
        embeddings.word_embeddings = nn.Embedding.from_pretrained(vectors, freeze=False)
        # Cues enter as token types, each starting as the one type that the encoder knows.
        cues = embeddings.token_type_embeddings.weight.detach()[:1].repeat(CUE_COUNT, 1)
        embeddings.token_type_embeddings = nn.Embedding.from_pretrained(cues, freeze=False)
        config.vocab_size, config.type_vocab_size = len(vectors), CUE_COUNT
        # The head is held apart so that denoising can borrow the encoder.
        self.head, self.network.classifier = self.network.classifier, nn.Identity()

    def forward(self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor) -> Tensor:
        """Map three (batch, tokens) inputs to (batch, tokens, labels) logits."""
        logits: Tensor = self.head(self.network(input_ids, attention_mask, token_type_ids).logits)
        return logits

    def write_graph(self, file: Path) -> None:
        # optimum takes seconds to import, and nothing else needs it.
        from optimum.exporters.onnx import export
        from optimum.exporters.onnx.model_configs import BertOnnxConfig

        whole = copy.deepcopy(self.network)
        whole.classifier = copy.deepcopy(self.head)
        # BERT's configuration, because RoBERTa's own leaves the token types out.
        export(whole.cpu().eval(), BertOnnxConfig(whole.config, "token-classification"), file)
