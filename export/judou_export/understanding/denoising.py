"""Dual-channel denoising: the encoder first learns to correct the recogniser."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Any

import numpy as np
from torch import nn

from judou.scoring import Scorer, Window, score_whole
from judou_export.corpora.turns import Turn
from judou_export.models.network import Network
from judou_export.recipe import Stage
from judou_export.task import UNKNOWN, Example, Signature
from judou_export.understanding.alignment import heard_and_said

_SAID = "said"


class DenoisingTask:
    """Label each unit heard with the unit said, on turns where the two have the same length."""

    def __init__(self, training: Sequence[Turn], validation: Sequence[Turn], size: int) -> None:
        self._size = size
        labels = sorted({key for _, said in self._pairs(training) for key in said})
        self.signature = Signature.of(inputs={}, unit_heads={_SAID: labels})
        self._ids = {key: index for index, key in enumerate(labels)}
        self._training, self._validation = self._examples(training), self._examples(validation)

    def examples(self, stage: Stage, random: Random) -> list[Example]:
        return self._training

    def validate(self, scorer: Scorer) -> float:
        outputs = score_whole(scorer, [example.window for example in self._validation])
        right = [
            hit
            for example, scores in zip(self._validation, outputs, strict=True)
            for hit in np.equal(scores[_SAID].argmax(axis=1), example.labels[_SAID])
        ]
        return 100 * float(sum(right)) / max(len(right), 1)

    def _pairs(self, turns: Sequence[Turn]) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
        pairs = map(heard_and_said, turns)
        return [(heard, said) for heard, said in pairs if 0 < len(heard) == len(said) <= self._size]

    def _examples(self, turns: Sequence[Turn]) -> list[Example]:
        return [
            Example(Window(heard, {}), {_SAID: [self._ids.get(key, UNKNOWN) for key in said]})
            for heard, said in self._pairs(turns)
        ]


@contextmanager
def denoising_head(network: Network[Any], signature: Signature) -> Iterator[None]:
    """Stand a denoising head in for the network's own."""
    original = network.signature, network.heads
    head = network.denoising_head(len(signature.heads[_SAID].labels)).to(network.device)
    network.signature = network.signature._replace(heads=signature.heads)
    network.heads = nn.ModuleDict({_SAID: head})
    try:
        yield
    finally:
        network.signature, network.heads = original
