"""Writing a trained model as a bundle: whole and checked, or not at all."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np

from judou.errors import JudouError
from judou.runtime.bundle import MANIFEST_FILE, Bundle, checksum
from judou.runtime.manifest import BundleFile, Manifest
from judou.runtime.models import load_model
from judou.runtime.store import BUILT_IN_STORE, list_versions
from judou.scoring import Scorer, Window
from judou_export.model_card import model_card
from judou_export.models.graphs import write_graphs
from judou_export.models.scorer import TorchScorer
from judou_export.recipe import Recipe
from judou_export.task import TrainingTask

_PARITY_WINDOWS = 64
_PARITY_TOLERANCE = 0.01  # in probability; half-precision storage alone moves it by about 0.002


class ParityError(JudouError):
    """An exported graph does not compute what the torch model does."""


def write_bundle(recipe: Recipe, task: TrainingTask, trained: TorchScorer, store: Path) -> Bundle:
    home = store / recipe.name
    home.mkdir(parents=True, exist_ok=True)
    # A store's readers skip dot folders, and renaming within one file system is atomic.
    with tempfile.TemporaryDirectory(prefix=".", dir=home) as staging:
        folder = Path(staging) / "bundle"
        folder.mkdir()
        draft = _write_model(recipe, task, trained, folder)
        exported = load_model(Bundle(folder, draft), "cpu").scorer
        examples = task.examples(recipe.stages[-1], Random(recipe.seed))
        sample = Random(recipe.seed).sample(examples, min(_PARITY_WINDOWS, len(examples)))
        check_parity(trained, exported, [example.window for example in sample])
        manifest = Manifest.model_validate(draft.model_dump() | task.tune(exported))
        describe_bundle(Bundle(folder, manifest), recipe.name)
        return Bundle(folder.rename(home / str(_next_version(home))), manifest)


def check_parity(reference: Scorer, exported: Scorer, windows: Sequence[Window]) -> None:
    pairs = zip(reference.score(windows), exported.score(windows), strict=True)
    difference = np.max([np.abs(np.exp(want) - np.exp(got)).max() for want, got in pairs])
    if not difference <= _PARITY_TOLERANCE:  # NaN fails too
        raise ParityError(f"the graph's probabilities differ from torch's by {difference:.4f}")


def describe_bundle(bundle: Bundle, name: str) -> None:
    """Write the manifest, and the model card that restates it."""
    files = {
        MANIFEST_FILE: bundle.manifest.model_dump_json(indent=1) + "\n",
        "README.md": model_card(name, bundle.manifest),
    }
    for file, content in files.items():
        partial = bundle.folder / f".{file}"
        partial.write_text(content, "utf-8")
        partial.replace(bundle.folder / file)


def _write_model(recipe: Recipe, task: TrainingTask, model: TorchScorer, folder: Path) -> Manifest:
    tokenizer = folder / "tokenizer.json"
    model.encoder.tokenizer.save(str(tokenizer), pretty=False)
    return Manifest(
        task=recipe.task,
        labels=task.labels,
        window_size=recipe.window_size,
        tokenizer=BundleFile(file=tokenizer.name, sha256=checksum(tokenizer)),
        special_tokens=model.encoder.special,
        graphs=write_graphs(model, folder),
        recipe=recipe.model_dump(mode="json", exclude_none=True),
        seed=recipe.seed,
        corpora=task.credits,
    )


def _next_version(home: Path) -> int:
    """Count on from the built-in bundle of the same name, so that no two share an id."""
    homes = [folder for folder in (home, BUILT_IN_STORE / home.name) if folder.is_dir()]
    return 1 + max((version for folder in homes for version in list_versions(folder)), default=0)
