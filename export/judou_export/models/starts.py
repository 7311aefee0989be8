"""Starting weights that have learnt many domains, stored as changes to a public checkpoint.

Rounding a change hardly harms a model, so two bits of each are enough, and the file is about a
quarter of a bundle's size.
"""

from collections.abc import Mapping, Sequence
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

# A row is rounded to steps of so many times its root mean square.
_COARSE_STEP, _FINE_STEP = 1.4, 0.15
_CARD, _VECTORS, _STEP = "card", "vectors", ".step"


class StartCard(BaseModel):
    checkpoint: str
    labels: dict[str, list[str]]
    """They are given by head."""
    characters: list[str]
    """Those whose vectors it has learnt. The checkpoint lacks many of the Cantonese ones."""
    corpora: list[CorpusCredit]
    training: TrainingRecord


@torch.no_grad()
def write_start(
    file: Path, trained: Network[Any], untrained: Network[Any], card: StartCard
) -> None:
    table, rows = _token_table(trained.cpu(), card.characters)
    arrays: dict[str, Any] = {_CARD: card.model_dump_json().encode()}
    arrays |= _rounded(_VECTORS, table(rows), _FINE_STEP)
    before = untrained.cpu().state_dict()
    for name, weight in trained.named_parameters():
        if not name.startswith("body."):
            arrays |= _rounded(name, weight, _FINE_STEP)
        elif weight is not table.shifts.weight:
            arrays |= _rounded(name, weight - before[name], _COARSE_STEP)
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
            key: torch.from_numpy(arrays[key] * arrays[key + _STEP])
            for key in arrays
            if key + _STEP in arrays
        }
    table, rows = _token_table(network, card.characters)
    table.table[rows] = stored[_VECTORS]
    for key, weight in network.named_parameters():
        if key not in stored:
            continue
        if key.startswith("body."):
            weight.add_(stored[key])
        elif key.startswith("heads."):
            head = key.split(".")[1]
            for row, label in enumerate(network.signature.heads[head].labels):
                if label in card.labels[head]:
                    weight[row] = stored[key][card.labels[head].index(label)]
        else:
            weight.copy_(stored[key])


def _token_table(network: Any, characters: Sequence[str]) -> tuple[Any, Tensor]:
    """Return an encoder's table of tokens, and the characters' rows in it."""
    rows = [*map(network.tokenizer.vocabulary.token_to_id, characters)]
    return network.body.get_input_embeddings(), torch.tensor(rows)


def _rounded(name: str, values: Tensor, coarseness: float) -> dict[str, Any]:
    step = coarseness * values.square().mean(dim=-1, keepdim=True).sqrt().clamp(min=1e-12)
    steps = (values / step).round().clamp(-127, 127)
    return {name: steps.char().numpy(), name + _STEP: step.numpy()}


def _open(name: str) -> Any:
    file = BUILT_IN_STARTS / f"{name}.npz"
    if not file.is_file():
        known = ", ".join(sorted(file.stem for file in BUILT_IN_STARTS.glob("*.npz")))
        raise RecipeError(f"the start {name!r} is not one of: {known}")
    return np.load(file)
