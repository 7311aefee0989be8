"""A lane gathers jobs into batches. The event loop owns it, and a thread does its work."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from typing import TypeAlias

from judou.monitoring import metrics
from judou.scheduling.errors import AbandonedError
from judou.scheduling.jobs import QueuedJob

_BATCH_SIZE = 4096
_BATCH_SECONDS = 0.1  # A slow model takes fewer entries, or the first would wait for the last.

RunBatch: TypeAlias = Callable[[list[QueuedJob]], Sequence[object]]


class Lane:
    """The jobs that wait for one thread. A batch is whatever arrived while the last one ran."""

    def __init__(self, name: str, run_batch: RunBatch) -> None:
        self.name = name
        self.waiting: OrderedDict[QueuedJob, None] = OrderedDict()
        self._worked = 0.0
        self._working_since: float | None = None
        self._run_batch = run_batch
        self._thread = ThreadPoolExecutor(1, f"judou-{name}")
        self._runner: asyncio.Task[None] | None = None
        self._backlog = 0
        self._seconds_per_character = 0.0
        # These series exist from the start, since an autoscaler needs an idle pod to report 0.
        self._waits = metrics.queue_seconds(name)
        self._batch_sizes = metrics.batch_size(name)

    def seconds_to_finish(self, size: int) -> float:
        """An idle lane promises anything, so that a stale estimate cannot shut it for good."""
        return (self._backlog + size) * self._seconds_per_character if self._backlog else 0.0

    def seconds_worked(self) -> float:
        """The batch that is running counts too, since it may be what holds others up."""
        return self._worked + (monotonic() - self._working_since if self._working_since else 0)

    def add(self, entry: QueuedJob) -> None:
        self.waiting[entry] = None
        self._backlog += entry.job.size
        if self._runner is None or self._runner.done():  # It has run dry, or it has died.
            self._runner = asyncio.create_task(self._run())

    def discard(self, entry: QueuedJob) -> None:
        if entry in self.waiting:
            del self.waiting[entry]
            self._backlog -= entry.job.size

    async def _run(self) -> None:
        loop = asyncio.get_running_loop()
        while self.waiting:
            started = self._working_since = monotonic()
            batch, size = self._take(started)
            try:
                outcomes = await loop.run_in_executor(self._thread, self._attempt, batch)
            except Exception as error:  # A thread may fail to start. The next batch tries again.
                outcomes = [error] * len(batch)
            seconds = monotonic() - started
            self._backlog -= size
            self._worked, self._working_since = self._worked + seconds, None
            if not isinstance(outcomes[0], Exception):
                self._seconds_per_character += (seconds / size - self._seconds_per_character) / 4
            for entry, outcome in zip(batch, outcomes, strict=True):
                entry.settle(outcome)

    def _take(self, now: float) -> tuple[list[QueuedJob], int]:
        budget = min(_BATCH_SIZE, _BATCH_SECONDS / (self._seconds_per_character or 1e-9))
        batch: list[QueuedJob] = []
        size = 0
        while self.waiting and (not batch or size + next(iter(self.waiting)).job.size <= budget):
            entry, _ = self.waiting.popitem(last=False)
            entry.started = now
            batch.append(entry)
            size += entry.job.size
        return batch, size

    def _attempt(self, batch: list[QueuedJob]) -> Sequence[object]:
        """Return a reply or an error for each entry.

        If the batch fails, its entries are tried singly, so that one entry's error fails no other.
        """
        try:
            replies = self._run_batch(batch)
        except BaseException as error:  # A panic in a Rust extension is no Exception.
            if len(batch) == 1 or isinstance(error, AbandonedError):
                return [_as_exception(error)] * len(batch)
        else:
            self._batch_sizes.observe(sum(len(entry.job.items) for entry in batch))
            for entry in batch:
                self._waits.observe(entry.waited)
            return replies
        return [outcome for entry in batch for outcome in self._attempt([entry])]


def _as_exception(error: BaseException) -> Exception:
    if isinstance(error, Exception):
        return error
    return RuntimeError(type(error).__name__).with_traceback(error.__traceback__)
