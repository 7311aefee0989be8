"""Decoding for a generative tagger, whose every label depends on the ones before it."""

from collections.abc import Callable

import numpy as np

from judou.runtime.encoding import TOKEN_IDS, EncodedWindows, Inputs, Logits

WRITTEN_LABELS = "written_labels"


def decode_greedily(run: Callable[[Inputs], Logits], encoded: EncodedWindows, head: str) -> Logits:
    """Rewrite all the labels at once until none changes.

    The decoder looks only backwards, so each pass fixes at least one more label, and the result
    is that of writing them one by one. A few passes are usually enough, and need no cache.
    """
    inputs, positions = encoded
    written = np.zeros_like(inputs[TOKEN_IDS])
    labelled = np.zeros_like(written)
    for row, tokens in enumerate(positions):
        labelled[row, tokens] = 1
    for _ in range(written.shape[1]):
        logits = run(inputs | {WRITTEN_LABELS: written})
        previous, written = written, logits[head].argmax(axis=-1) * labelled
        if np.array_equal(previous, written):
            break
    return logits
