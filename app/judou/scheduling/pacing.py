"""Long texts are scored a slice at a time, so that hopeless or unwanted work can stop early."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from time import perf_counter, thread_time

from judou.scheduling.errors import AbandonedError, TooSlowError
from judou.scoring import HeadScores, Scorer, Window

_SLICE_SECONDS = 0.1
_FIRST_SLICE, _LARGEST_SLICE = 256, 16_384  # These count tokens.
_TRUSTED_SECONDS = 0.05  # A forecast from less work than this is mostly noise.


@dataclass(slots=True)
class TimeBudget:
    """The time that one batch may take, and what it has spent on each model."""

    is_wanted: Callable[[], bool]
    deadline: float
    seconds_scoring: dict[str, float] = field(default_factory=dict)
    # The thread's own clock stops while others have the CPU, so load cannot make a batch too slow.
    started: float = field(default_factory=thread_time)

    def check(self, seconds_ahead: float) -> None:
        if not self.is_wanted():
            raise AbandonedError
        if thread_time() - self.started + seconds_ahead > self.deadline:
            raise TooSlowError(self.deadline)


current_budget: ContextVar[TimeBudget] = ContextVar("current_budget")


class PacedScorer:
    """A scorer that checks `current_budget` between slices, and books its time under `stage`."""

    def __init__(self, scorer: Scorer, stage: str) -> None:
        self.window_size = scorer.window_size
        self._scorer = scorer
        self._stage = stage
        self._slice_size = _FIRST_SLICE

    def score(self, windows: Sequence[Window]) -> list[HeadScores]:
        budget = current_budget.get()
        began, began_cpu = perf_counter(), thread_time()
        scores: dict[int, HeadScores] = {}
        total, done, seconds_ahead = sum(map(Window.least_tokens, windows)), 0, 0.0
        for indices, tokens in self._slices(windows):
            budget.check(seconds_ahead)
            part = self._scorer.score([windows[index] for index in indices])
            scores.update(zip(indices, part, strict=True))
            done += tokens
            spent = max(thread_time() - began_cpu, 1e-6)
            self._slice_size = min(int(done * _SLICE_SECONDS / spent), _LARGEST_SLICE)
            if spent > _TRUSTED_SECONDS:
                seconds_ahead = (total - done) * spent / done
        booked = budget.seconds_scoring.get(self._stage, 0.0)
        budget.seconds_scoring[self._stage] = booked + perf_counter() - began
        return [scores[index] for index in range(len(windows))]

    def _slices(self, windows: Sequence[Window]) -> Iterator[tuple[list[int], int]]:
        """The longest windows go first, which keeps like lengths together and forecasts low."""
        sizes = [window.least_tokens() for window in windows]
        indices: list[int] = []
        tokens = 0
        for index in sorted(range(len(windows)), key=sizes.__getitem__, reverse=True):
            indices.append(index)
            tokens += sizes[index]
            if tokens >= self._slice_size:
                yield indices, tokens
                indices, tokens = [], 0
        if indices:
            yield indices, tokens
