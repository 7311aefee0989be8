"""Writing a trained model as a bundle: whole and checked, or not at all."""

import logging
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch

from judou.errors import JudouError
from judou.files import atomic_write
from judou.runtime.bundle import Bundle, checksum
from judou.runtime.manifest import BundleFile, Manifest, Precision
from judou.runtime.onnx_scorer import OnnxScorer
from judou.runtime.session import Device, Session
from judou.runtime.store import BUILT_IN_STORE, list_versions
from judou.scoring import Scorer, Window
from judou_export.model_card import describe_bundle
from judou_export.models.network import Network
from judou_export.recipe import Recipe
from judou_export.task import TrainingTask

_PARITY_WINDOWS = 64
# In probability. The compact model stores even its fp32 graph's weights in half precision.
_TOLERANCES: dict[Precision, float] = {"fp32": 0.01, "fp16": 0.05}
_MOST_LOST_TO_INT8 = 0.2

logger = logging.getLogger(__name__)


class ParityError(JudouError):
    """An exported graph does not compute what the torch model does."""


def write_bundle(
    recipe: Recipe,
    task: TrainingTask,
    trained: Network[Any],
    store: Path,
    *,
    validate: bool = True,
    fp32_only: bool = False,
) -> Bundle:
    """Without `validate`, every graph is kept and no threshold is tuned."""
    home = store / recipe.name
    home.mkdir(parents=True, exist_ok=True)
    target = home / str(_next_version(home))
    with atomic_write(target) as folder:
        folder.mkdir()
        draft = Bundle(folder, _write_model(recipe, task, trained, folder, fp32_only))
        examples = task.examples(recipe.stages[-1], Random(recipe.seed))
        sample = Random(recipe.seed).sample(examples, min(_PARITY_WINDOWS, len(examples)))
        for precision in draft.manifest.graphs.keys() & _TOLERANCES.keys():
            exported = _scorer(draft, precision, "auto")
            check_parity(trained, exported, [e.window for e in sample], _TOLERANCES[precision])
        manifest = _validated(draft, task) if validate else draft.manifest
        describe_bundle(Bundle(folder, manifest), recipe.name)
    return Bundle(target, manifest)


def check_parity(
    reference: Scorer, exported: Scorer, windows: Sequence[Window], tolerance: float
) -> None:
    pairs = zip(reference.score(windows), exported.score(windows), strict=True)
    difference = np.max(
        [
            np.abs(np.exp(want[head]) - np.exp(got[head])).max()
            for want, got in pairs
            for head in want
        ]
    )
    if not difference <= tolerance:  # NaN fails too
        raise ParityError(f"the graph's probabilities differ from torch's by {difference:.4f}")


def _write_model(
    recipe: Recipe, task: TrainingTask, model: Network[Any], folder: Path, fp32_only: bool
) -> Manifest:
    tokenizer = folder / "tokenizer.json"
    model.encoder.tokenizer.save(str(tokenizer), pretty=False)
    return Manifest(
        task=recipe.task,
        scorer=model.scorer_kind,
        inputs=task.signature.inputs,
        heads=task.signature.heads,
        window_size=recipe.window_size,
        tokenizer=BundleFile(file=tokenizer.name, sha256=checksum(tokenizer)),
        special_tokens=model.encoder.special,
        graphs=model.write_graphs(folder, fp32_only=fp32_only),
        recipe=recipe.model_dump(mode="json", exclude_none=True),
        seed=recipe.seed,
        corpora=task.credits,
    )


def _scorer(bundle: Bundle, precision: Precision, device: Device = "cpu") -> Scorer:
    """Without a GPU, the CPU runs a CUDA graph too, if slowly."""
    graphs = {precision: bundle.manifest.graphs[precision].model_copy(update={"device": "any"})}
    alone = Bundle(bundle.folder, bundle.manifest.model_copy(update={"graphs": graphs}))
    return OnnxScorer(alone, Session(alone, device, torch.get_num_threads(), precision))


def _validated(draft: Bundle, task: TrainingTask) -> Manifest:
    """Drop an int8 graph that costs accuracy, then tune on the graph that a CPU will serve."""
    graphs, served = dict(draft.manifest.graphs), _scorer(draft, next(iter(draft.manifest.graphs)))
    if {"fp32", "int8"} <= graphs.keys():
        quantised = _scorer(draft, "int8")
        lost = task.validate(served) - task.validate(quantised)
        logger.info("int8 loses %.2f on validation data", lost)
        if lost <= _MOST_LOST_TO_INT8:
            served = quantised
        else:
            (draft.folder / graphs.pop("int8").file).unlink()
    return Manifest.model_validate(dict(draft.manifest) | {"graphs": graphs} | task.tune(served))


def _next_version(home: Path) -> int:
    """Count on from the built-in bundle of the same name, so that no two share an id."""
    homes = [folder for folder in (home, BUILT_IN_STORE / home.name) if folder.is_dir()]
    return 1 + max((version for folder in homes for version in list_versions(folder)), default=0)
