"""The training objective."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from judou.scoring import TURN_END, Scorer, score_whole
from judou.text.marks import FINER_MARKS, MarkKind
from judou_export.models.network import Network
from judou_export.task import UNKNOWN, Example

_TURN_END_WEIGHT = 8  # Only a last unit has this label, so the other heads would drown it out.


def batch_loss(
    student: Network[Any],
    batch: Sequence[Example],
    teacher: Scorer | None,
    utterance_weight: float = 1.0,
) -> Tensor:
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
            theirs = torch.from_numpy(np.vstack([scores[head] for scores in taught])).to(device)
            losses[head] = losses[head] + _lesson(logits[head].float(), labels[head], theirs)
    if TURN_END in losses:
        losses[TURN_END] = losses[TURN_END] * _TURN_END_WEIGHT
    weights = {"unit": 1.0, "utterance": utterance_weight}
    heads = student.signature.heads
    return torch.stack([losses[name] * weights[heads[name].level] for name in losses]).sum()


def label_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy against (rows,) indices, or (rows, labels) flags of which any is right."""
    if labels.ndim == 2:
        allowed = logits.log_softmax(dim=-1).masked_fill(~labels, -1e4)
        return -allowed.logsumexp(dim=-1).mean()
    return cross_entropy(logits, labels, reduction="sum") / (labels != UNKNOWN).sum().clamp(min=1)


def teacher_loss(logits: Tensor, taught: Tensor) -> Tensor:
    """Cross-entropy against log-probabilities. If only one side has 、 and ！, it gives them up."""
    if logits.shape != taught.shape:
        logits, taught = _coarse(logits), _coarse(taught)
    return cross_entropy(logits, taught.exp())


def _lesson(logits: Tensor, labels: Tensor, taught: Tensor) -> Tensor:
    """Return what a head's loss gains when half of it comes from a teacher."""
    rows = torch.arange(len(taught), device=taught.device)
    if labels.ndim == 2:  # Where any label will do, as for a Han unit's case, a teacher is noise.
        rows = rows[~labels[rows].all(dim=1)]
    if not len(rows):
        return logits.new_zeros(())
    change = teacher_loss(logits[rows], taught[rows]) - label_loss(logits[rows], labels[rows])
    return change / 2 * len(rows) / len(logits)


def _coarse(scores: Tensor) -> Tensor:
    columns = list(scores.unbind(dim=1))
    for kind, finer in zip(FINER_MARKS.values(), columns[len(MarkKind) :], strict=False):
        columns[kind] = torch.logaddexp(columns[kind], finer)
    return torch.stack(columns[: len(MarkKind)], dim=1)
