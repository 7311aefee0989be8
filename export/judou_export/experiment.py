"""A recipe with its data loaded: from here to a trained model."""

import hashlib
import json
import logging
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import torch

from judou.errors import JudouError
from judou.runtime.models import Model
from judou.text.units import unit_keys
from judou_export.corpora.sources import Sources
from judou_export.curves import draw_curves
from judou_export.models.kinds import NETWORKS
from judou_export.models.network import Network, TrainingKeys
from judou_export.punctuation.task import PunctuationTask
from judou_export.recipe import Recipe, RecipeError, Stage, built_in_bundle
from judou_export.task import ExampleSource
from judou_export.training import Trainer, load_best
from judou_export.understanding.denoising import DenoisingTask, denoising_head
from judou_export.understanding.task import UnderstandingTask

logger = logging.getLogger(__name__)


class Experiment:
    """Each stage's folder is named after all that leads up to it.

    So running a command again resumes it, and recipes that begin alike share that work.
    """

    def __init__(
        self, recipe: Recipe, sources: Sources, runs: Path, teacher: Model | None = None
    ) -> None:
        self._sources, self._runs, self._teacher = sources, runs, teacher
        kind = PunctuationTask if recipe.task == "punctuation" else UnderstandingTask
        self.task = kind(recipe, sources)
        if recipe.start_from:
            inherited = built_in_bundle(recipe.start_from).manifest.corpora
            self.task.credits += [each for each in inherited if each not in self.task.credits]
        if teacher and not self.task.signature.can_learn_from(teacher.bundle.manifest):
            raise RecipeError(f"the teacher {teacher.bundle.folder} has other labels")

    def untrained(self, recipe: Recipe) -> Network[Any]:
        """Built on the CPU, so that a seed gives the same start on any device."""
        torch.manual_seed(recipe.seed)
        settings, signature = recipe.model, self.task.signature
        kind = NETWORKS[settings.kind]
        if recipe.start_from:
            # A tagger's new words, such as "yes", can decide a turn. A punctuator's are too many.
            keys = TrainingKeys(self.task.keys() if recipe.task == "understanding" else ())
            network = kind.from_bundle(
                settings, signature, built_in_bundle(recipe.start_from), keys
            )
        else:
            characters = self._sources.documents(settings.characters) if settings.characters else []
            keys = TrainingKeys(self.task.keys(), unit_keys(" ".join(characters)))
            network = kind.build(settings, signature, keys)
        network.window_size = recipe.window_size
        return network.to("cuda" if torch.cuda.is_available() else "cpu")

    def train(self, recipe: Recipe) -> tuple[Network[Any], float]:
        """Return the model and its validation score. `recipe` may vary the model and stages."""
        network = self.untrained(recipe)
        score = 0.0
        for stage, folder, seed in self._plan(recipe, network):
            logger.info("training on %s in %s", network.device, folder)
            task: ExampleSource = self.task
            teacher = self._teacher.scorer if self._teacher else None
            with ExitStack() as swapped:
                if stage is recipe.denoising:
                    task, teacher = self._denoising_task(recipe), None
                    swapped.enter_context(denoising_head(network, task.signature))
                trainer = Trainer(stage, task, network, folder=folder, seed=seed, teacher=teacher)
                state = trainer.train()
            draw_curves(state.history, folder / "curves.png")
            score = state.best_score
        return network, score

    def best_so_far(self, recipe: Recipe) -> Network[Any]:
        network = self.untrained(recipe)
        for stage, folder, _ in reversed(self._plan(recipe, network)):
            if stage is not recipe.denoising and load_best(network, folder):
                return network
        raise JudouError(f"{self._runs} holds no finished epoch of this recipe on this data")

    def _denoising_task(self, recipe: Recipe) -> DenoisingTask:
        if not isinstance(self.task, UnderstandingTask):
            raise RecipeError("only a tagger can be denoised")
        return DenoisingTask(self.task.data.turns, self.task.data.validation, recipe.window_size)

    def _plan(self, recipe: Recipe, network: Network[Any]) -> list[tuple[Stage, Path, str]]:
        """List each stage with its folder and its seed."""
        start = [
            recipe.model_dump(
                exclude={"description", "denoising", "stages"}, exclude_defaults=True
            ),
            [credit.source for credit in self.task.credits],
            {name: head.labels for name, head in self.task.signature.heads.items()},
            sorted(network.encoder.tokenizer.get_vocab().items()),
            self._teacher and self._teacher.bundle.manifest.graphs[self._teacher.precision].sha256,
        ]
        digest = hashlib.sha256(json.dumps(start).encode())
        plan = []
        for index, stage in enumerate(filter(None, [recipe.denoising, *recipe.stages])):
            settings = stage.model_dump_json(exclude_defaults=True)
            digest.update(f"{stage is recipe.denoising}{settings}".encode())
            folder = self._runs / f"{recipe.name}-{digest.hexdigest()[:10]}"
            plan.append((stage, folder, f"{recipe.seed}/{index}"))
        return plan
