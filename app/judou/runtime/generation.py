"""Decoding for a generative tagger, whose every label depends on the ones before it."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

WRITTEN_LABELS = "written_labels"

Inputs: TypeAlias = dict[str, NDArray[np.int64]]
Logits: TypeAlias = NDArray[np.float32]


def decode_greedily(
    run: Callable[[Inputs], Logits], inputs: Inputs, positions: list[list[int]]
) -> Logits:
    """Rewrite all the labels at once until none changes.

    The decoder looks only backwards, so each pass fixes at least one more label, and the result
    is that of writing them one by one. A few passes are usually enough, and need no cache.
    """
    written = np.zeros_like(inputs["input_ids"])
    labelled = np.zeros_like(written)
    for row, tokens in enumerate(positions):
        labelled[row, tokens] = 1
    for _ in range(written.shape[1]):
        logits = run(inputs | {WRITTEN_LABELS: written})
        previous, written = written, logits.argmax(axis=-1) * labelled
        if np.array_equal(previous, written):
            break
    return logits
