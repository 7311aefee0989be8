"""The training loop, for both tasks and every model."""

import time
from dataclasses import asdict, dataclass, field
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any

import torch
from rich.console import Console
from rich.progress import Progress

from judou.errors import JudouError
from judou_export.batching import make_batches
from judou_export.models.scorer import TorchScorer
from judou_export.recipe import Recipe, Stage
from judou_export.task import UNKNOWN, Example, TrainingTask

_WARM_UP = 0.03
_CHECKPOINT_SECONDS = 120


@dataclass
class RunState:
    stage: int = 0
    epoch: int = 0
    batch: int = 0
    seconds: float = 0.0
    """Spent on the current stage."""
    loss_sum: float = 0.0
    best_score: float = -1.0
    history: list[dict[str, float]] = field(default_factory=list)


class Trainer:
    """Runs a recipe's stages, resuming from `folder`, and leaves the best weights in the model."""

    def __init__(
        self, recipe: Recipe, task: TrainingTask, scorer: TorchScorer, folder: Path
    ) -> None:
        self._recipe, self._task, self._scorer = recipe, task, scorer
        self._model = scorer.model
        self._checkpoint, self._best = folder / "checkpoint.pt", folder / "best.pt"
        self._identity = [recipe.model_dump(mode="json"), [c.source for c in task.credits]]
        self._cuda = scorer.device.type == "cuda"
        self._scaler = torch.amp.GradScaler(enabled=self._cuda)
        self._optimizer = torch.optim.AdamW(self._model.parameters(), fused=True)
        self._progress = Progress(console=Console(stderr=True), transient=True)
        self._saved_at = time.monotonic()
        self.state = RunState()
        folder.mkdir(parents=True, exist_ok=True)
        if self._checkpoint.exists():
            self._resume()

    def train(self) -> None:
        with self._progress:
            for stage in self._recipe.stages[self.state.stage :]:
                while self._share_done(stage, self.state.epoch) < 1:
                    self._train_epoch(stage)
                    self._validate()
                    self._save()
                self.load_best()
                self._optimizer.state.clear()
                self.state = RunState(stage=self.state.stage + 1, history=self.state.history)
                self._save()

    def load_best(self) -> None:
        self._model.load_state_dict(torch.load(self._best, map_location=self._scorer.device))

    def _train_epoch(self, stage: Stage) -> None:
        state = self.state
        random = Random(f"{self._recipe.seed}/{state.stage}/{state.epoch}")
        batches = make_batches(self._task.examples(stage, random), stage, random)
        label = f"stage {state.stage + 1}, epoch {state.epoch + 1}"
        bar = self._progress.add_task(label, total=len(batches), completed=state.batch)
        self._model.train()
        for batch in batches[state.batch :]:
            done = self._share_done(stage, state.epoch + (state.batch + 0.5) / len(batches))
            if done >= 1:
                break
            started = time.monotonic()
            rate = stage.learning_rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            self._optimizer.param_groups[0].update(lr=rate, weight_decay=stage.weight_decay)
            state.loss_sum += self._step(batch)
            state.batch += 1
            state.seconds += time.monotonic() - started
            self._progress.advance(bar)
            if time.monotonic() - self._saved_at > _CHECKPOINT_SECONDS:
                self._save()
        self._progress.remove_task(bar)

    def _share_done(self, stage: Stage, epochs: float) -> float:
        of_budget = self.state.seconds / (60 * stage.minutes) if stage.minutes else 0
        return max(epochs / stage.epochs, of_budget)

    def _step(self, batch: list[Example]) -> float:
        device = self._scorer.device
        labels = torch.tensor([*chain.from_iterable(e.labels for e in batch)], device=device)
        with torch.autocast(device.type, enabled=self._cuda):
            logits = self._scorer.logits([example.window for example in batch])
            total = torch.nn.functional.cross_entropy(logits, labels, reduction="sum")
        loss = total / (labels != UNKNOWN).sum().clamp(min=1)
        self._optimizer.zero_grad()
        self._scaler.scale(loss).backward()
        self._scaler.unscale_(self._optimizer)
        torch.nn.utils.clip_grad_norm_(self._model.parameters(), 1.0)
        self._scaler.step(self._optimizer)
        self._scaler.update()
        return loss.item()

    def _validate(self) -> None:
        state = self.state
        score, loss = self._task.validate(self._scorer), state.loss_sum / max(state.batch, 1)
        state.epoch, state.batch, state.loss_sum = state.epoch + 1, 0, 0.0
        state.history.append(
            {"stage": state.stage + 1, "epoch": state.epoch, "loss": loss, "validation": score}
        )
        self._progress.console.print(
            f"stage {state.stage + 1}, epoch {state.epoch}: loss {loss:.4f}, "
            f"validation {score:.2f}, {state.seconds / 60:.1f} minutes"
        )
        if score >= state.best_score:
            state.best_score = score
            _save_atomically(self._model.state_dict(), self._best)

    def _save(self) -> None:
        checkpoint = {
            "identity": self._identity,
            "state": asdict(self.state),
            "model": self._model.state_dict(),
            "optimizer": self._optimizer.state_dict(),
            "scaler": self._scaler.state_dict(),
            "random": torch.get_rng_state(),
        }
        _save_atomically(checkpoint, self._checkpoint)
        self._saved_at = time.monotonic()

    def _resume(self) -> None:
        checkpoint = torch.load(self._checkpoint, map_location="cpu")
        if checkpoint["identity"] != self._identity:
            raise JudouError(
                f"{self._checkpoint.parent} holds a run of another recipe or other data; "
                "delete it or choose another --run-dir"
            )
        self.state = RunState(**checkpoint["state"])
        self._model.load_state_dict(checkpoint["model"])
        self._optimizer.load_state_dict(checkpoint["optimizer"])
        if checkpoint["scaler"]:
            self._scaler.load_state_dict(checkpoint["scaler"])
        torch.set_rng_state(checkpoint["random"])


def _save_atomically(content: dict[str, Any], file: Path) -> None:
    partial = file.with_suffix(".partial")
    torch.save(content, partial)
    partial.replace(file)
