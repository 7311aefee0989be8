"""A bundle's graph as a `Scorer`."""

from collections.abc import Iterator, Sequence

import numpy as np
from tokenizers import Tokenizer

from judou.runtime.bundle import Bundle
from judou.runtime.encoding import UnitEncoder
from judou.runtime.generation import decode_greedily
from judou.runtime.session import Session
from judou.scoring import Scores, Window

_UNITS_PER_BATCH = 2048


def load_encoder(bundle: Bundle) -> UnitEncoder:
    tokenizer = Tokenizer.from_file(str(bundle.verified(bundle.manifest.tokenizer)))
    return UnitEncoder(tokenizer, bundle.manifest.special_tokens)


class OnnxScorer:
    def __init__(self, bundle: Bundle, session: Session) -> None:
        self.window_size = bundle.manifest.window_size
        self._encoder = load_encoder(bundle)
        self._session = session
        self._generative = bundle.manifest.scorer == "generative"

    def score(self, windows: Sequence[Window]) -> list[Scores]:
        scores = {}
        for indices in self._batches(windows):
            inputs, positions = self._encoder.encode([windows[index] for index in indices])
            run = self._session.run
            logits = decode_greedily(run, inputs, positions) if self._generative else run(inputs)
            logits -= logits.max(axis=-1, keepdims=True)
            logits -= np.log(np.exp(logits).sum(axis=-1, keepdims=True))
            for index, row, tokens in zip(indices, logits, positions, strict=True):
                scores[index] = row[tokens]
        return [scores[index] for index in range(len(windows))]

    def _batches(self, windows: Sequence[Window]) -> Iterator[list[int]]:
        """Group windows of similar length, so that little is spent on padding."""
        lengths = [len(window.keys) for window in windows]
        budget = _UNITS_PER_BATCH if self._session.graph.batchable else 0
        batch: list[int] = []
        for index in sorted(range(len(windows)), key=lengths.__getitem__):
            if batch and (len(batch) + 1) * lengths[index] > budget:
                yield batch
                batch = []
            batch.append(index)
        if batch:
            yield batch
