"""A recipe with its data loaded: from here to a trained model."""

import hashlib
import json
import logging
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

import torch

from judou.errors import JudouError
from judou.runtime.models import Model
from judou.text.units import unit_keys
from judou_export.corpora.sources import Sources
from judou_export.curves import draw_curves
from judou_export.models.building import build_scorer
from judou_export.models.scorer import TorchScorer
from judou_export.punctuation.task import PunctuationTask
from judou_export.recipe import Recipe, RecipeError, Stage, TransformerRecipe, built_in_bundle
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
        if teacher and teacher.bundle.manifest.labels != self.task.labels:
            raise RecipeError(f"the teacher {teacher.bundle.folder} has other labels")

    def untrained(self, recipe: Recipe) -> TorchScorer:
        keys = self.task.keys()
        if isinstance(recipe.model, TransformerRecipe) and recipe.model.characters:
            keys = chain(
                keys, unit_keys(" ".join(self._sources.documents(recipe.model.characters)))
            )
        scorer = build_scorer(recipe, keys, self.task.labels)
        scorer.model.to("cuda" if torch.cuda.is_available() else "cpu")
        return scorer

    def train(self, recipe: Recipe) -> tuple[TorchScorer, float]:
        """Return the model and its validation score. `recipe` may vary the model and stages."""
        scorer = self.untrained(recipe)
        score = 0.0
        for stage, folder, seed in self._plan(recipe, scorer):
            logger.info("training on %s in %s", scorer.device, folder)
            task: ExampleSource = self.task
            teacher = self._teacher.scorer if self._teacher else None
            with ExitStack() as swapped:
                if stage is recipe.denoising:
                    task, teacher = self._denoising_task(recipe), None
                    swapped.enter_context(denoising_head(scorer, len(task.labels)))
                trainer = Trainer(stage, task, scorer, folder=folder, seed=seed, teacher=teacher)
                state = trainer.train()
            draw_curves(state.history, folder / "curves.png")
            score = state.best_score
        return scorer, score

    def best_so_far(self, recipe: Recipe) -> TorchScorer:
        scorer = self.untrained(recipe)
        for stage, folder, _ in reversed(self._plan(recipe, scorer)):
            if stage is not recipe.denoising and load_best(scorer.model, folder):
                return scorer
        raise JudouError(f"{self._runs} holds no finished epoch of this recipe on this data")

    def _denoising_task(self, recipe: Recipe) -> DenoisingTask:
        if not isinstance(self.task, UnderstandingTask):
            raise RecipeError("only a tagger can be denoised")
        return DenoisingTask(self.task.turns, self.task.validation, recipe.window_size)

    def _plan(self, recipe: Recipe, scorer: TorchScorer) -> list[tuple[Stage, Path, str]]:
        """List each stage with its folder and its seed."""
        start = [
            recipe.model_dump(
                exclude={"description", "denoising", "stages"}, exclude_defaults=True
            ),
            [credit.source for credit in self.task.credits],
            self.task.labels,
            sorted(scorer.encoder.tokenizer.get_vocab().items()),
            self._teacher and self._teacher.bundle.manifest.graphs["fp32"].sha256,
        ]
        digest = hashlib.sha256(json.dumps(start).encode())
        plan = []
        for index, stage in enumerate(filter(None, [recipe.denoising, *recipe.stages])):
            settings = stage.model_dump_json(exclude_defaults=True)
            digest.update(f"{stage is recipe.denoising}{settings}".encode())
            folder = self._runs / f"{recipe.name}-{digest.hexdigest()[:10]}"
            plan.append((stage, folder, f"{recipe.seed}/{index}"))
        return plan
