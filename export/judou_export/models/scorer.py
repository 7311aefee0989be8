"""A torch model as a `Scorer`, for validation and parity checks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from judou.runtime.encoding import UnitEncoder
from judou.runtime.generation import WRITTEN_LABELS, Inputs, decode_greedily
from judou.scoring import Scores, Window
from judou_export.models.generative import GenerativeTagger

_BATCH_SIZE = 32


@dataclass(frozen=True)
class TorchScorer:
    model: nn.Module
    encoder: UnitEncoder
    window_size: int

    @property
    def device(self) -> torch.device:
        return next(self.model.parameters()).device

    def logits(self, windows: Sequence[Window], labels: Tensor | None = None) -> Tensor:
        """One row for each unit of each window: (units, labels).

        A generative model is shown the `labels` in training, and otherwise writes its own.
        """
        inputs, positions = self.encoder.encode(windows)
        shape = inputs["input_ids"].shape
        flat = [row * shape[1] + token for row, tokens in enumerate(positions) for token in tokens]
        if not isinstance(self.model, GenerativeTagger):
            return self._run(inputs).flatten(0, 1)[flat]
        if labels is None:
            written = decode_greedily(lambda own: self._run(own).cpu().numpy(), inputs, positions)
            return torch.from_numpy(written).flatten(0, 1)[flat]
        shown = np.zeros(shape, np.int64)
        shown.put(flat, labels.clamp(min=0).cpu().numpy())
        return self._run(inputs | {WRITTEN_LABELS: shown}).flatten(0, 1)[flat]

    def _run(self, inputs: Inputs) -> Tensor:
        tensors = {name: torch.from_numpy(array).to(self.device) for name, array in inputs.items()}
        logits: Tensor = self.model(**tensors)
        return logits

    @torch.no_grad()
    def score(self, windows: Sequence[Window]) -> list[Scores]:
        self.model.eval()
        order = sorted(range(len(windows)), key=lambda index: len(windows[index].keys))
        scores: dict[int, Scores] = {}
        for start in range(0, len(order), _BATCH_SIZE):
            indices = order[start : start + _BATCH_SIZE]
            batch = [windows[index] for index in indices]
            rows = self.logits(batch).log_softmax(-1).cpu().split([len(w.keys) for w in batch])
            scores |= {index: row.numpy() for index, row in zip(indices, rows, strict=True)}
        return [scores[index] for index in range(len(windows))]
