"""Dual-channel denoising: the encoder first learns to correct the recogniser."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random

from torch import nn

from judou.scoring import Scorer, Window, score_whole
from judou_export.corpora.turns import Turn
from judou_export.models.bilstm import BiLstmTagger
from judou_export.models.scorer import TorchScorer
from judou_export.recipe import Stage
from judou_export.task import UNKNOWN, Example
from judou_export.understanding.alignment import heard_and_said


class DenoisingTask:
    """Label each unit heard with the unit said, on turns where the two have the same length."""

    def __init__(self, training: Sequence[Turn], validation: Sequence[Turn], size: int) -> None:
        self._size = size
        self.labels = sorted({key for _, said in self._pairs(training) for key in said})
        self._ids = {key: index for index, key in enumerate(self.labels)}
        self._training, self._validation = self._examples(training), self._examples(validation)

    def examples(self, stage: Stage, random: Random) -> list[Example]:
        return self._training

    def validate(self, scorer: Scorer) -> float:
        outputs = score_whole(scorer, [example.window for example in self._validation])
        right = [
            guess == label
            for example, scores in zip(self._validation, outputs, strict=True)
            for guess, label in zip(scores.argmax(axis=1).tolist(), example.labels, strict=True)
        ]
        return 100 * float(sum(right)) / max(len(right), 1)

    def _pairs(self, turns: Sequence[Turn]) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
        pairs = map(heard_and_said, turns)
        return [(heard, said) for heard, said in pairs if 0 < len(heard) == len(said) <= self._size]

    def _examples(self, turns: Sequence[Turn]) -> list[Example]:
        return [
            Example(Window(heard, [0] * len(heard)), [self._ids.get(key, UNKNOWN) for key in said])
            for heard, said in self._pairs(turns)
        ]


@contextmanager
def denoising_head(scorer: TorchScorer, label_count: int) -> Iterator[None]:
    """Stand a denoising head in for the tagging one: two layers on a BiLSTM, otherwise one."""
    model = scorer.model
    tagging = model.get_submodule("head")
    width = tagging.get_parameter("weight").shape[1]
    layers: list[nn.Module] = [nn.Linear(width, label_count)]
    if isinstance(model, BiLstmTagger):
        layers = [nn.Linear(width, 2 * width), nn.ReLU(), nn.Linear(2 * width, label_count)]
    model.set_submodule("head", nn.Sequential(*layers).to(scorer.device))
    try:
        yield
    finally:
        model.set_submodule("head", tagging)
