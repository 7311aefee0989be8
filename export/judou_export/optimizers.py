"""AdamW, and Muon for a network's hidden matrices."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from judou_export.models.network import Network
from judou_export.recipe import Stage

_MOMENTUM = 0.9
_NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)
_ADAM_STEP_SIZE = 0.2  # the usual root mean square of an AdamW update, so that rates compare


class Muon(torch.optim.Optimizer):
    """Orthogonalised momentum. torch's own works in bfloat16, which most CPUs only emulate."""

    def __init__(self, groups: Iterable[dict[str, Any]], *, weight_decay: float) -> None:
        super().__init__(groups, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 1 - _MOMENTUM)
                update = _orthogonalise(weight.grad.lerp(momentum, _MOMENTUM))
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(update, alpha=group["lr"] * _ADAM_STEP_SIZE * max(weight.shape) ** 0.5)


def make_optimizers(network: Network[Any], stage: Stage) -> list[torch.optim.Optimizer]:
    """Each parameter group's `boost` multiplies the stage's learning rate."""
    heads = [*network.head_parameters()]
    tables = [module.weight for module in network.modules() if isinstance(module, nn.Embedding)]
    tables = [table for table in tables if table.requires_grad and table not in {*heads}]
    apart = {*heads, *tables}
    body = [each for each in network.parameters() if each.requires_grad and each not in apart]
    muon = stage.optimizer == "muon"
    groups = [
        {"params": [each for each in body if not muon or each.ndim != 2], "boost": 1},
        {"params": tables, "boost": stage.embedding_boost},
        {"params": heads, "boost": stage.head_boost},
    ]
    adam = torch.optim.AdamW(groups, weight_decay=stage.weight_decay, fused=True)
    if not muon:
        return [adam]
    matrices = {"params": [each for each in body if each.ndim == 2], "boost": 1}
    return [adam, Muon([matrices], weight_decay=stage.weight_decay)]


def _orthogonalise(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalise(matrix.T).T
    first, third, fifth = _NEWTON_SCHULZ
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = matrix.addmm(
            square.addmm(square, square, beta=third, alpha=fifth), matrix, beta=first
        )
    return matrix
