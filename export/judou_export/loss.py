"""The training objective."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from judou.scoring import Scorer, score_whole
from judou_export.models.scorer import TorchScorer
from judou_export.task import UNKNOWN, Example


def batch_loss(student: TorchScorer, batch: Sequence[Example], teacher: Scorer | None) -> Tensor:
    """Cross-entropy against the labels, and in equal part against a teacher's probabilities."""
    windows = [example.window for example in batch]
    labels = torch.tensor([*chain.from_iterable(e.labels for e in batch)], device=student.device)
    logits = student.logits(windows, labels)
    loss = cross_entropy(logits, labels, reduction="sum") / (labels != UNKNOWN).sum().clamp(min=1)
    if teacher is None:
        return loss
    taught = torch.from_numpy(np.concatenate(score_whole(teacher, windows))).exp()
    return (loss + cross_entropy(logits, taught.to(student.device))) / 2
