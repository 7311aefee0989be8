"""The training loop, for both tasks and every model."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from itertools import chain
from math import inf
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import torch
from rich.console import Console
from rich.progress import Progress

from judou.files import atomic_write
from judou.scoring import Scorer
from judou_export.batching import make_batches
from judou_export.loss import batch_loss
from judou_export.models.network import Network
from judou_export.optimizers import make_optimizers
from judou_export.recipe import Stage
from judou_export.task import Example, ExampleSource

_BEST = "best.pt"
_WARM_UP = 0.03
_CHECKPOINT_SECONDS = 300


@dataclass
class RunState:
    epoch: int = 0
    batch: int = 0
    batches_in_all: int = 0
    seconds: float = 0.0
    core_seconds: float = 0.0
    units: int = 0
    losses: list[float] = field(default_factory=list)
    """Of this epoch's batches."""
    history: list[dict[str, float]] = field(default_factory=list)
    """Each finished epoch's `loss` and `validation` score."""
    best_score: float = 0.0


class Trainer:
    """Runs one stage, resuming from `folder`, and leaves the best weights in the model."""

    def __init__(
        self,
        stage: Stage,
        task: ExampleSource,
        network: Network[Any],
        *,
        folder: Path,
        seed: str,
        teacher: Scorer | None = None,
    ) -> None:
        self._stage, self._task, self._model = stage, task, network
        self._seed, self._teacher = seed, teacher
        self._checkpoint, self._best = folder / "checkpoint.pt", folder / _BEST
        self._half = half_precision(network)
        self._scaler = torch.amp.GradScaler(enabled=self._half == torch.float16)
        self._optimizers = make_optimizers(network, stage)
        self._progress = Progress(console=Console(stderr=True), transient=True)
        self._saved_at = time.monotonic()
        self._state = RunState()

    def train(self) -> RunState:
        blended = self._model.parameters() if self._stage.blend else ()
        at_start = {weights: weights.detach().clone() for weights in blended}
        if self._checkpoint.exists():
            self._resume()
        with self._progress:
            while self._share_done(self._state.epoch) < 1:
                self._train_epoch()
                self._validate()
                self._save()
        load_best(self._model, self._best.parent)
        for weights, start in at_start.items():
            weights.detach().lerp_(start, self._stage.blend)
        return self._state

    def _train_epoch(self) -> None:
        state, stage = self._state, self._stage
        random = Random(f"{self._seed}/{state.epoch}")
        batches: list[list[Example]] = []
        with _collector_paused():
            while len(batches) < stage.least_batches:
                examples = self._task.examples(stage, random)
                batches += make_batches(examples, stage, self._model.tokenizer.cost, random)
        label = f"epoch {state.epoch + 1} of {stage.epochs}"
        bar = self._progress.add_task(label, total=len(batches), completed=state.batch)
        self._model.train()
        for batch in batches[state.batch :]:
            done = self._share_done(state.epoch + (state.batch + 0.5) / len(batches))
            if done >= 1:
                break
            started, core_started = time.monotonic(), time.process_time()
            falling = (1 - done) / stage.decay if stage.decay else 1
            rate = stage.learning_rate * min(done / _WARM_UP, 1, falling)
            for group in chain(*(each.param_groups for each in self._optimizers)):
                group["lr"] = rate * group["boost"]
            state.losses.append(self._step(batch))
            state.batch += 1
            state.batches_in_all += 1
            state.seconds += time.monotonic() - started
            state.core_seconds += time.process_time() - core_started
            state.units += sum(len(example.window.keys) for example in batch)
            self._progress.advance(bar)
            if time.monotonic() - self._saved_at > _CHECKPOINT_SECONDS:
                self._save()
        self._progress.remove_task(bar)

    def _share_done(self, epochs: float) -> float:
        stage, state = self._stage, self._state
        return max(
            epochs / stage.epochs,
            state.batches_in_all / (stage.batches or inf),
            state.seconds / 60 / (stage.minutes or inf),
            state.core_seconds / 60 / (stage.core_minutes or inf),
        )

    def _step(self, batch: list[Example]) -> float:
        with torch.autocast(self._model.device.type, self._half, enabled=self._half is not None):
            loss = batch_loss(self._model, batch, self._teacher, self._stage.utterance_weight)
        self._model.zero_grad()
        self._scaler.scale(loss).backward()
        for optimizer in self._optimizers:
            self._scaler.unscale_(optimizer)
        torch.nn.utils.clip_grad_norm_(self._model.parameters(), 1.0)
        for optimizer in self._optimizers:
            self._scaler.step(optimizer)
        self._scaler.update()
        return loss.item()

    def _validate(self) -> None:
        state = self._state
        score, loss = self._task.validate(self._model), fmean(state.losses or [0])
        state.epoch, state.batch, state.losses = state.epoch + 1, 0, []
        state.history.append({"loss": loss, "validation": score})
        self._progress.console.print(
            f"epoch {state.epoch}: loss {loss:.4f}, validation {score:.2f}, "
            f"{state.seconds / 60:.1f} minutes"
        )
        if score >= state.best_score or self._stage.keep == "last":
            state.best_score = score
            _save_atomically(self._model.state_dict(), self._best)

    def _save(self) -> None:
        checkpoint = {
            "state": asdict(self._state),
            "model": self._model.state_dict(),
            "optimizers": [each.state_dict() for each in self._optimizers],
            "scaler": self._scaler.state_dict(),
            "random": torch.get_rng_state(),
        }
        _save_atomically(checkpoint, self._checkpoint)
        self._saved_at = time.monotonic()

    def _resume(self) -> None:
        checkpoint = torch.load(self._checkpoint, map_location="cpu")
        self._state = RunState(**checkpoint["state"])
        self._model.load_state_dict(checkpoint["model"])
        for optimizer, state in zip(self._optimizers, checkpoint["optimizers"], strict=True):
            optimizer.load_state_dict(state)
        if checkpoint["scaler"]:
            self._scaler.load_state_dict(checkpoint["scaler"])
        torch.set_rng_state(checkpoint["random"])


def load_best(model: torch.nn.Module, folder: Path) -> bool:
    """Load a stage's best weights, if it has finished an epoch."""
    if found := (folder / _BEST).exists():
        model.load_state_dict(torch.load(folder / _BEST, map_location="cpu"))
    return found


def half_precision(network: Network[Any]) -> torch.dtype | None:
    """Native bfloat16 trains two to four times as fast; emulated, it is far slower."""
    if network.device.type == "cpu":
        return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else None
    if torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.bfloat16
    return None if network.overflows_in_fp16 else torch.float16


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Searching an epoch's millions of new objects for cycles takes longer than making them."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _save_atomically(content: dict[str, Any], file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(file) as draft, draft.open("wb") as output:
        torch.save(content, output)
