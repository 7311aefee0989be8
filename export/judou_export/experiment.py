"""Takes a recipe, with its data loaded, through its stages to a trained model."""

import hashlib
import json
import logging
import shutil
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor

from judou.errors import JudouError
from judou.runtime.bundle import Bundle
from judou.runtime.manifest import TrainingRecord
from judou.runtime.models import load_model
from judou.text.units import unit_keys
from judou_export.corpora.sources import Sources
from judou_export.curves import draw_curves
from judou_export.models.kinds import NETWORKS
from judou_export.models.network import Network, TrainingKeys
from judou_export.models.starts import read_card
from judou_export.punctuation.task import PunctuationTask
from judou_export.recipe import Recipe, RecipeError, Stage
from judou_export.recipe_draft import named_bundle
from judou_export.task import ExampleSource
from judou_export.training import Trainer, load_best
from judou_export.understanding.denoising import DenoisingTask, denoising_head
from judou_export.understanding.task import UnderstandingTask
from judou_export.understanding.validation import Prediction

logger = logging.getLogger(__name__)


class Trained(NamedTuple):
    network: Network[Any]
    score: float
    """Its score on the validation data."""
    record: TrainingRecord


class _Step(NamedTuple):
    stage: Stage
    folder: Path
    seed: str


class Experiment:
    """Each stage's folder is named after all that leads up to it.

    So running a command again resumes it, and recipes that begin alike share that work. Without
    those folders, a run can go on from `unfinished`, the bundle of its first stages.
    """

    def __init__(
        self,
        recipe: Recipe,
        sources: Sources,
        runs: Path,
        teacher: Bundle | None = None,
        unfinished: Bundle | None = None,
        fold: int | None = None,
    ) -> None:
        self._sources, self._runs, self._teacher = sources, runs, teacher
        self._unfinished, self._fold = unfinished, fold
        self._folders: set[Path] = set()
        self._fold_weights: dict[str, list[dict[str, Tensor]]] = defaultdict(list)
        """What each fold's model has learnt, by recipe, if it can be averaged with another's."""
        self._done = _finished_part(recipe, unfinished) if unfinished else TrainingRecord()
        self.start = unfinished or (
            named_bundle(recipe.start_from, sources.model_store) if recipe.start_from else None
        )
        self.task = (
            PunctuationTask(recipe, sources)
            if recipe.task == "punctuation"
            else UnderstandingTask(recipe, sources, fold)
        )
        if teacher and not self.task.signature.can_learn_from(teacher.manifest):
            raise RecipeError(f"the teacher {teacher.folder} has other labels")
        inherited = [each.manifest.corpora for each in (self.start, teacher) if each]
        if start := getattr(recipe.model, "start", None):
            inherited.append(read_card(start).corpora)
        for credits in inherited:
            self.task.credits += [each for each in credits if each not in self.task.credits]

    def untrained(self, recipe: Recipe) -> Network[Any]:
        """Build the model on the CPU, so that a seed gives the same start on any device."""
        torch.manual_seed(recipe.seed)
        settings, signature = recipe.model, self.task.signature
        kind = NETWORKS[settings.kind]
        if self.start:
            # A tagger's new words, such as "yes", can decide a turn. A punctuator's are too many.
            keys = TrainingKeys(self.task.keys() if recipe.task == "understanding" else ())
            network = kind.from_bundle(settings, signature, self.start, keys)
        else:
            characters = self._sources.documents(settings.characters) if settings.characters else []
            required = unit_keys(" ".join(characters))
            keys = TrainingKeys(self.task.keys(), required, self._sources.model_store)
            network = kind.build(settings, signature, keys)
        network.window_size = recipe.window_size
        return network.to("cuda" if torch.cuda.is_available() else "cpu")

    def train(self, recipe: Recipe, stages: int | None = None) -> Trained:
        """Run the recipe's first `stages`, or all. `recipe` may vary the model and the stages."""
        network = self.untrained(recipe)
        count = len(recipe.stages[:stages])
        if count <= self._done.stages:
            raise RecipeError(f"{count} stages are finished already, so there is nothing to train")
        score, minutes, units = 0.0, self._done.core_minutes, self._done.units
        for stage, folder, seed in self._plan(recipe, network, count):
            logger.info("training on %s in %s", network.device, folder)
            self._folders.add(folder)
            task: ExampleSource = self.task
            threads = torch.get_num_threads()
            teacher = load_model(self._teacher, threads=threads).scorer if self._teacher else None
            with ExitStack() as swapped:
                if stage is recipe.denoising:
                    task, teacher = self._denoising_task(recipe), None
                    swapped.enter_context(denoising_head(network, task.signature))
                trainer = Trainer(stage, task, network, folder=folder, seed=seed, teacher=teacher)
                state = trainer.train()
            draw_curves(state.history, folder / "curves.png")
            score = state.best_score
            minutes += state.core_seconds / 60
            units += state.units
        _average(network, self._fold_weights[recipe.model_dump_json()])
        record = TrainingRecord(stages=count, core_minutes=round(minutes, 1), units=units)
        return Trained(network, score, record)

    def cross_validate(self, recipe: Recipe) -> list[Prediction]:
        """Train a tagger without each fold in turn, and return what it makes of that fold."""
        predictions = []
        for fold in range(recipe.folds or 0):
            logger.info("cross-validating: fold %d of %s", fold + 1, recipe.folds)
            part = Experiment(recipe, self._sources, self._runs, self._teacher, fold=fold)
            if not isinstance(part.task, UnderstandingTask):
                raise RecipeError("only a tagger can be cross-validated")
            network = part.train(recipe).network
            predictions += part.task.predict(network)
            # Models that leave one start by a few steps are better as one than any is alone.
            if getattr(recipe.model, "start", None) and network.signature == self.task.signature:
                self._fold_weights[recipe.model_dump_json()].append(_learnt_weights(network))
            self._folders |= part._folders
        return predictions

    def remove_checkpoints(self) -> None:
        """Delete the folders of the stages that this experiment has run."""
        while self._folders:
            shutil.rmtree(self._folders.pop())

    def best_so_far(self, recipe: Recipe) -> Network[Any]:
        network = self.untrained(recipe)
        for stage, folder, _ in reversed(self._plan(recipe, network, len(recipe.stages))):
            if stage is not recipe.denoising and load_best(network, folder):
                return network
        raise JudouError(f"{self._runs} holds no finished epoch of this recipe on this data")

    def _denoising_task(self, recipe: Recipe) -> DenoisingTask:
        if not isinstance(self.task, UnderstandingTask):
            raise RecipeError("only a tagger can be denoised")
        return DenoisingTask(self.task.data.turns, self.task.data.validation, recipe.window_size)

    def _plan(self, recipe: Recipe, network: Network[Any], count: int) -> list[_Step]:
        """List what is left to run of the first `count` stages."""
        start = [
            recipe.model_dump(
                exclude={"description", "denoising", "stages"}, exclude_defaults=True
            ),
            [credit.source for credit in self.task.credits],
            {name: head.labels for name, head in self.task.signature.heads.items()},
            sorted(network.tokenizer.vocabulary.get_vocab().items()),
            _identity(self._teacher),
            _identity(self.start),
            *([] if self._fold is None else [self._fold]),
        ]
        digest = hashlib.sha256(json.dumps(start).encode())
        plan = []
        for index, stage in enumerate(filter(None, [recipe.denoising, *recipe.stages[:count]])):
            settings = stage.model_dump_json(exclude_defaults=True)
            digest.update(f"{stage is recipe.denoising}{settings}".encode())
            folder = self._runs / f"{recipe.name}-{digest.hexdigest()[:10]}"
            plan.append(_Step(stage, folder, f"{recipe.seed}/{index}"))
        return plan[self._done.stages - count :] if self._unfinished else plan


def _learnt_weights(network: Network[Any]) -> dict[str, Tensor]:
    """Leave out the table of tokens, whose rows depend on the training text."""
    return {
        name: weight.detach()
        for name, weight in network.named_parameters()
        if weight.requires_grad and not name.startswith("body.embeddings.")
    }


def _average(network: Network[Any], others: Sequence[Mapping[str, Tensor]]) -> None:
    for name, weight in _learnt_weights(network).items() if others else ():
        weight.copy_(torch.stack([weight, *(each[name] for each in others)]).mean(dim=0))


def _finished_part(recipe: Recipe, bundle: Bundle) -> TrainingRecord:
    """Check that the bundle holds the first stages of this very recipe, and return its record."""
    record = bundle.manifest.training
    if record:
        ours, theirs = recipe, Recipe.model_validate(bundle.manifest.recipe)
        same_stages = ours.stages[: record.stages] == theirs.stages[: record.stages]
        if same_stages and (ours.model, ours.held_out) == (theirs.model, theirs.held_out):
            return record
    raise RecipeError(f"{bundle.folder} does not hold the first stages of this recipe")


def _identity(bundle: Bundle | None) -> list[str]:
    files = [*bundle.manifest.graphs.values(), bundle.manifest.weights] if bundle else []
    return [file.sha256 for file in files if file]
