"""Writes a trained model as a bundle: whole and checked, or not at all."""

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
from judou.runtime.manifest import BundleFile, Manifest, Precision, TrainingRecord
from judou.runtime.onnx_scorer import OnnxScorer
from judou.runtime.session import Device, Session
from judou.runtime.store import BUILT_IN_STORE, list_versions
from judou.scoring import Scorer, Window
from judou_export.model_card import describe_bundle
from judou_export.models.network import Network
from judou_export.recipe import Recipe
from judou_export.task import TrainingTask

_PARITY_WINDOWS = 64
# These are in probability. The compact model stores even its fp32 graph's weights in 16 bits.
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
    record: TrainingRecord | None = None,
    validate: bool = True,
    fp32_only: bool = False,
) -> Bundle:
    """Write the next version. Without `validate`, every graph is kept and nothing is tuned."""
    home = store / recipe.name
    home.mkdir(parents=True, exist_ok=True)
    target = home / str(_next_version(home))
    with atomic_write(target) as folder:
        folder.mkdir()
        draft = Bundle(folder, _write_model(recipe, task, trained, folder, record, fp32_only))
        examples = task.examples(recipe.stages[-1], Random(recipe.seed))
        sample = Random(recipe.seed).sample(examples, min(_PARITY_WINDOWS, len(examples)))
        for precision in draft.manifest.graphs.keys() & _TOLERANCES.keys():
            exported = _scorer(draft, precision, "auto")
            check_parity(trained, exported, [e.window for e in sample], _TOLERANCES[precision])
        keep_int8 = getattr(recipe.model, "int8_only", False)
        manifest = _validated(draft, task, keep_int8) if validate else draft.manifest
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
    if not difference <= tolerance:  # NaN fails too.
        raise ParityError(f"the graph's probabilities differ from torch's by {difference:.4f}")


def _write_model(
    recipe: Recipe,
    task: TrainingTask,
    model: Network[Any],
    folder: Path,
    record: TrainingRecord | None,
    fp32_only: bool,
) -> Manifest:
    tokenizer = folder / "tokenizer.json"
    model.tokenizer.vocabulary.save(str(tokenizer), pretty=False)
    graphs, weights = model.write_graphs(folder, fp32_only=fp32_only)
    return Manifest(
        task=recipe.task,
        scorer=model.scorer_kind,
        inputs=task.signature.inputs,
        heads=task.signature.heads,
        window_size=recipe.window_size,
        tokenizer=BundleFile(file=tokenizer.name, sha256=checksum(tokenizer)),
        tokenisation=model.tokenizer.tokenisation,
        special_tokens=model.tokenizer.special,
        graphs=graphs,
        weights=weights,
        recipe=recipe.model_dump(mode="json", exclude_none=True),
        seed=recipe.seed,
        corpora=task.credits,
        training=record,
    )


def _scorer(bundle: Bundle, precision: Precision, device: Device = "cpu") -> Scorer:
    """Load one graph. Without a GPU, the CPU runs a CUDA graph too, if slowly."""
    graphs = {precision: bundle.manifest.graphs[precision].model_copy(update={"device": "any"})}
    alone = Bundle(bundle.folder, bundle.manifest.model_copy(update={"graphs": graphs}))
    return OnnxScorer(alone, Session(alone, device, torch.get_num_threads(), precision))


def _validated(draft: Bundle, task: TrainingTask, keep_int8: bool) -> Manifest:
    """Drop an int8 graph that costs accuracy, then tune on the graph that a CPU will serve."""
    graphs = dict(draft.manifest.graphs)
    served = _scorer(draft, "int8" if "int8" in graphs else "fp32")
    if "int8" in graphs and not keep_int8:
        exact = _scorer(draft, "fp32")
        lost = task.validate(exact) - task.validate(served)
        logger.info("int8 loses %.2f on validation data", lost)
        if lost > _MOST_LOST_TO_INT8:
            (draft.folder / graphs.pop("int8").file).unlink()
            served = exact
    return Manifest.model_validate(dict(draft.manifest) | {"graphs": graphs} | task.tune(served))


def _next_version(home: Path) -> int:
    """Count on from the built-in bundle of the same name, so that no two share an id."""
    homes = [folder for folder in (home, BUILT_IN_STORE / home.name) if folder.is_dir()]
    return 1 + max((version for folder in homes for version in list_versions(folder)), default=0)
