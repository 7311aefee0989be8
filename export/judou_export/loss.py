"""The training objective."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from judou.scoring import Scorer, score_whole
from judou_export.models.network import Network
from judou_export.task import UNKNOWN, Example


def batch_loss(student: Network[Any], batch: Sequence[Example], teacher: Scorer | None) -> Tensor:
    """The sum over heads of the loss on the labels, and in equal part on a teacher's scores."""
    windows, device = [example.window for example in batch], student.device
    labels = {
        head: torch.from_numpy(np.concatenate([each.labels[head] for each in batch])).to(device)
        for head in student.signature.heads
    }
    logits = student.training_logits(windows, labels)
    losses = {head: label_loss(logits[head].float(), labels[head]) for head in labels}
    if teacher is not None:
        taught = score_whole(teacher, windows)
        for head in losses.keys() & taught[0].keys():
            chances = torch.from_numpy(np.vstack([scores[head] for scores in taught])).exp()
            losses[head] = (losses[head] + cross_entropy(logits[head], chances.to(device))) / 2
    return torch.stack([*losses.values()]).sum()


def label_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy against (rows,) indices, or (rows, labels) flags of which any is right."""
    if labels.ndim == 2:
        allowed = logits.log_softmax(dim=-1).masked_fill(~labels, -1e4)
        return -allowed.logsumexp(dim=-1).mean()
    return cross_entropy(logits, labels, reduction="sum") / (labels != UNKNOWN).sum().clamp(min=1)
