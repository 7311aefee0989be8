"""A torch model as a `Scorer`, for validation and parity checks."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from judou.runtime.encoding import UnitEncoder
from judou.scoring import Scores, Window

_BATCH_SIZE = 32


@dataclass(frozen=True)
class TorchScorer:
    model: nn.Module
    encoder: UnitEncoder
    window_size: int

    @property
    def device(self) -> torch.device:
        return next(self.model.parameters()).device

    def logits(self, windows: Sequence[Window]) -> Tensor:
        """One row for each unit of each window: (units, labels)."""
        inputs, positions = self.encoder.encode(windows)
        tensors = {name: torch.from_numpy(array).to(self.device) for name, array in inputs.items()}
        logits: Tensor = self.model(**tensors)
        width = logits.shape[1]
        flat = [row * width + token for row, tokens in enumerate(positions) for token in tokens]
        return logits.flatten(0, 1)[torch.tensor(flat, device=self.device)]

    @torch.no_grad()
    def score(self, windows: Sequence[Window]) -> list[Scores]:
        self.model.eval()
        order = sorted(range(len(windows)), key=lambda index: len(windows[index].keys))
        scores = {}
        for start in range(0, len(order), _BATCH_SIZE):
            indices = order[start : start + _BATCH_SIZE]
            batch = [windows[index] for index in indices]
            rows = self.logits(batch).log_softmax(-1).cpu().split([len(w.keys) for w in batch])
            scores |= {index: row.numpy() for index, row in zip(indices, rows, strict=True)}
        return [scores[index] for index in range(len(windows))]
