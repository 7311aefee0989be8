"""Starting weights that have learnt many domains, stored as changes to a public checkpoint.

Changes are small, so five bits of each are enough, and the file is a fifth of a bundle's size.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from pydantic import BaseModel
from torch import Tensor

from judou.files import atomic_write
from judou.runtime.manifest import CorpusCredit, TrainingRecord
from judou_export.models.network import Network
from judou_export.recipe import RecipeError

BUILT_IN_STARTS = Path(__file__).parents[1] / "starts"

_LARGEST_STEP = 15
_CARD, _SCALE = "card", ".scale"


class StartCard(BaseModel):
    checkpoint: str
    labels: dict[str, list[str]]
    """They are given by head."""
    corpora: list[CorpusCredit]
    training: TrainingRecord


def write_start(
    file: Path, trained: Network[Any], untrained: Network[Any], card: StartCard
) -> None:
    before = untrained.state_dict()
    arrays: dict[str, Any] = {_CARD: card.model_dump_json()}
    for name, weight in trained.named_parameters():
        if not name.startswith("body."):
            arrays[name] = weight.detach().cpu().half().numpy()
        elif weight.requires_grad:
            change = (weight.detach() - before[name]).cpu()
            scale = change.abs().amax(dim=-1, keepdim=True).clamp(min=1e-12) / _LARGEST_STEP
            arrays[name] = (change / scale).round().char().numpy()
            arrays[name + _SCALE] = scale.numpy()
    with atomic_write(file) as draft, draft.open("wb") as output:
        np.savez_compressed(output, **arrays)


def read_card(name: str) -> StartCard:
    with _open(name) as arrays:
        return StartCard.model_validate_json(arrays[_CARD].item())


@torch.no_grad()
def apply_start(network: Network[Any], name: str) -> None:
    """Change a new network's weights. Each head takes the rows of the labels that it shares."""
    card = read_card(name)
    if card.checkpoint != network.settings.checkpoint:
        raise RecipeError(f"the start {name} fits only the checkpoint {card.checkpoint}")
    with _open(name) as arrays:
        stored: Mapping[str, Tensor] = {
            key: torch.from_numpy(arrays[key]).float() for key in arrays.keys() - {_CARD}
        }
    for key, weight in network.named_parameters():
        if key not in stored:
            continue
        if key.startswith("body."):
            weight.add_(stored[key] * stored[key + _SCALE])
        elif key.startswith("heads."):
            head = key.split(".")[1]
            for row, label in enumerate(network.signature.heads[head].labels):
                if label in card.labels[head]:
                    weight[row] = stored[key][card.labels[head].index(label)]
        else:
            weight.copy_(stored[key])


def _open(name: str) -> Any:
    file = BUILT_IN_STARTS / f"{name}.npz"
    if not file.is_file():
        known = ", ".join(sorted(file.stem for file in BUILT_IN_STARTS.glob("*.npz")))
        raise RecipeError(f"the start {name!r} is not one of: {known}")
    return np.load(file)
