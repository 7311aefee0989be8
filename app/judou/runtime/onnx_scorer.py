"""A bundle's graph as a `Scorer`."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from tokenizers import Tokenizer

from judou.errors import BundleError
from judou.runtime.bundle import Bundle
from judou.runtime.encoding import UnitTokenizer, WindowTokenizer
from judou.runtime.generation import decode_greedily
from judou.runtime.session import Session
from judou.runtime.subwords import SubwordTokenizer
from judou.scoring import HeadScores, Window

# Both in tokens. A CPU pays in full for padding, and a GPU pays mostly for each run.
_LARGEST_BATCH = {"cpu": 1040, "cuda": 4160}
_COST_OF_A_RUN = {"cpu": 24, "cuda": 4096}


def load_tokenizer(bundle: Bundle) -> WindowTokenizer:
    file = bundle.verified(bundle.manifest.tokenizer)
    try:
        tokenizer = Tokenizer.from_file(str(file))
    except Exception as error:  # tokenizers raises nothing narrower
        raise BundleError(f"cannot load {file}: {error}") from error
    kind = SubwordTokenizer if bundle.manifest.tokenisation == "subword" else UnitTokenizer
    return kind(tokenizer, bundle.manifest.special_tokens)


class OnnxScorer:
    """Scores up to `cores` batches at once. They are the same batches, so no answer changes."""

    def __init__(self, bundle: Bundle, session: Session, cores: int = 1) -> None:
        self._cores = cores if session.device == "cpu" else 1
        self.window_size = bundle.manifest.window_size
        self._tokenizer = load_tokenizer(bundle)
        self._session = session
        self._inputs = bundle.manifest.inputs
        generative = bundle.manifest.scorer == "generative"
        self._generated_head = bundle.manifest.main_head if generative else None

    def score(self, windows: Sequence[Window]) -> list[HeadScores]:
        batches = [*self._batches(windows)]
        grouped = [[windows[index] for index in indices] for indices in batches]
        if self._cores > 1 and len(batches) > 1:
            # A pool that outlived the call would have no threads in a process that is forked later.
            with ThreadPoolExecutor(self._cores) as pool:
                scored = [*pool.map(self._score_batch, grouped)]
        else:
            scored = [*map(self._score_batch, grouped)]
        scores = dict(zip(chain(*batches), chain(*scored), strict=True))
        return [scores[index] for index in range(len(windows))]

    def _score_batch(self, windows: Sequence[Window]) -> list[HeadScores]:
        encoded = self._tokenizer.encode(windows, self._inputs)
        if self._generated_head:
            logits = decode_greedily(self._session.run, encoded, self._generated_head)
        else:
            logits = self._session.run(encoded.inputs)
        return encoded.read_scores(logits)

    def _batches(self, windows: Sequence[Window]) -> Iterator[list[int]]:
        if not self._session.graph.batchable:
            return ([index] for index in range(len(windows)))
        lengths, device = [window.least_tokens() for window in windows], self._session.device
        return group_by_length(lengths, _LARGEST_BATCH[device], _COST_OF_A_RUN[device])


def group_by_length(lengths: Sequence[int], budget: int, cost_of_a_run: int) -> Iterator[list[int]]:
    """Yield batches of indices, ending each once its padding would cost more than another run."""
    batch: list[int] = []
    longest = padding = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        padding += longest - lengths[index]
        if batch and (padding > cost_of_a_run or (len(batch) + 1) * longest > budget):
            yield batch
            batch = []
        if not batch:
            longest, padding = lengths[index], 0
        batch.append(index)
    if batch:
        yield batch
