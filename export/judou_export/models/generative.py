"""Generative tagging: a T5 whose decoder writes one tag for each input token."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel

from judou.runtime.encoding import (
    ATTENTION_MASK,
    TOKEN_IDS,
    EncodedWindows,
    Inputs,
    Logits,
    UnitTokenizer,
)
from judou.runtime.generation import WRITTEN_LABELS, decode_greedily
from judou_export.models.checkpoints import cut_to_characters, from_hub
from judou_export.models.network import InputEmbeddings, Network, TrainingKeys
from judou_export.network_settings import GenerativeSettings
from judou_export.task import Signature


class Generative(Network[GenerativeSettings]):
    """The first head's labels are the decoder's whole vocabulary, so it can write nothing else."""

    scorer_kind = "generative"
    overflows_in_fp16 = True

    def __init__(
        self,
        settings: GenerativeSettings,
        signature: Signature,
        tokenizer: UnitTokenizer,
        body: Any,
    ) -> None:
        vectors = body.get_input_embeddings().weight.detach()
        super().__init__(settings, signature, tokenizer, width=vectors.shape[1])
        self.body = body
        self.dropout = nn.Dropout(0)  # T5 has its own after the last layer
        self.inputs = InputEmbeddings(signature, self.width)
        self._written_head, head = next(iter(signature.heads.items()))
        tags = torch.randn(len(head.labels), self.width) * vectors.std()
        self.tags = nn.Embedding.from_pretrained(tags, freeze=False)

    @classmethod
    def build(cls, settings: GenerativeSettings, signature: Signature, keys: TrainingKeys) -> Self:
        body = from_hub(AutoModel, settings.checkpoint, dropout_rate=settings.dropout)
        return cls(
            settings, signature, UnitTokenizer(*cut_to_characters(settings, body, keys)), body
        )

    def states(self, tensors: Mapping[str, Tensor]) -> Tensor:
        tokens = self.inputs(self.body.get_input_embeddings()(tensors[TOKEN_IDS]), tensors)
        written = tensors[WRITTEN_LABELS]
        previous = torch.cat([written[:, :1] * 0, written[:, :-1]], dim=1)
        # Each step is also shown its own token, so the decoder need not learn to count.
        states: Tensor = self.body(
            inputs_embeds=tokens,
            attention_mask=tensors[ATTENTION_MASK],
            decoder_inputs_embeds=tokens + self.tags(previous),
            use_cache=False,
        ).last_hidden_state
        return states

    def tensor_names(self) -> list[str]:
        return [*super().tensor_names(), WRITTEN_LABELS]

    def training_inputs(
        self, inputs: Inputs, units: list[int], labels: Mapping[str, Tensor]
    ) -> Inputs:
        """The decoder is shown the right labels; of several allowed ones, the first."""
        wanted = labels[self._written_head]
        right = wanted.int().argmax(dim=1) if wanted.ndim == 2 else wanted.clamp(min=0)
        shown = np.zeros_like(inputs[TOKEN_IDS])
        shown.put(units, right.cpu().numpy())
        return inputs | {WRITTEN_LABELS: shown}

    def predict(self, encoded: EncodedWindows) -> Logits:
        return decode_greedily(self.run, encoded, self._written_head)
