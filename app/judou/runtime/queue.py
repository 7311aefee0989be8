"""Queues that gather requests into batches. The event loop owns them, and threads do the work."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from time import monotonic
from typing import Generic, TypeAlias, TypeVar

from judou.errors import JudouError

_LARGEST_ENTRY = {"short": 256, "medium": 8192, "long": float("inf")}  # the largest entry in each
_BATCH_SIZE = 4096
_BATCH_SECONDS = 0.1  # a slow model takes fewer entries, or the first would wait for the last
# How long an entry goes before it is watched for a hang-up. Watching costs a tenth of a short one.
_UNWATCHED_SECONDS = {"short": 1.0, "medium": 0.0, "long": 0.0}
_SWEEP_SECONDS = 0.1

_Request = TypeVar("_Request")
_HangUp: TypeAlias = Callable[[], Awaitable[object]]


class OverloadedError(JudouError):
    """There is too much work now. The same request may succeed later."""


class TooSlowError(JudouError):
    """The request would miss the deadline even if it had the worker to itself."""

    def __init__(self, deadline: float) -> None:
        super().__init__(
            f"the loaded models cannot finish this much text within the deadline of "
            f"{deadline:g} seconds; send it in smaller parts"
        )


class AbandonedError(Exception):
    """Nobody is waiting for the answer."""


@dataclass(eq=False, slots=True)
class QueueEntry(Generic[_Request]):
    request: _Request
    size: int
    """Roughly, in characters."""
    answer: asyncio.Future[bytes] = field(default_factory=asyncio.Future)
    submitted: float = field(default_factory=monotonic)
    started: float | None = None

    @property
    def waited(self) -> float:
        return (self.started or monotonic()) - self.submitted

    def settle(self, outcome: bytes | Exception) -> None:
        if self.answer.done():
            return
        if isinstance(outcome, Exception):
            self.answer.set_exception(outcome)
        else:
            self.answer.set_result(outcome)


Work: TypeAlias = Callable[["Queue[_Request]", list[QueueEntry[_Request]]], Sequence[bytes]]


class Queue(Generic[_Request]):
    """One queue and one thread. A batch is whatever arrived while the last one ran."""

    def __init__(self, name: str, work: Work[_Request]) -> None:
        self.name = name
        self.waiting: OrderedDict[QueueEntry[_Request], None] = OrderedDict()
        self.seconds_worked = 0.0
        self._work = work
        self._thread = ThreadPoolExecutor(1, f"judou-{name}")
        self._runner: asyncio.Task[None] | None = None
        self._backlog = 0
        self._seconds_per_character = 0.0

    def seconds_to_finish(self, size: int) -> float:
        """An idle queue promises anything, so that a stale estimate cannot shut it for good."""
        return (self._backlog + size) * self._seconds_per_character if self._backlog else 0.0

    def add(self, entry: QueueEntry[_Request]) -> None:
        self.waiting[entry] = None
        self._backlog += entry.size
        if self._runner is None or self._runner.done():  # because it ran dry, or because it died
            self._runner = asyncio.create_task(self._run())

    def discard(self, entry: QueueEntry[_Request]) -> None:
        if entry in self.waiting:
            del self.waiting[entry]
            self._backlog -= entry.size

    async def _run(self) -> None:
        loop = asyncio.get_running_loop()
        while self.waiting:
            started = monotonic()
            batch, size = self._take(started)
            try:
                outcomes = await loop.run_in_executor(self._thread, self._attempt, batch)
            except Exception as error:  # such as a thread that cannot start; the next batch retries
                outcomes = [error] * len(batch)
            seconds = monotonic() - started
            self._backlog -= size
            self.seconds_worked += seconds
            if isinstance(outcomes[0], bytes):
                self._seconds_per_character += (seconds / size - self._seconds_per_character) / 4
            for entry, outcome in zip(batch, outcomes, strict=True):
                entry.settle(outcome)

    def _take(self, now: float) -> tuple[list[QueueEntry[_Request]], int]:
        budget = min(_BATCH_SIZE, _BATCH_SECONDS / (self._seconds_per_character or 1e-9))
        batch: list[QueueEntry[_Request]] = []
        size = 0
        while self.waiting and (not batch or size + next(iter(self.waiting)).size <= budget):
            entry, _ = self.waiting.popitem(last=False)
            entry.started = now
            batch.append(entry)
            size += entry.size
        return batch, size

    def _attempt(self, batch: list[QueueEntry[_Request]]) -> Sequence[bytes | Exception]:
        """If a batch fails, try its entries singly, so that one entry's error fails no other."""
        try:
            return self._work(self, batch)
        except BaseException as error:  # a panic in a Rust extension is no Exception
            if len(batch) == 1 or isinstance(error, AbandonedError):
                return [_as_exception(error)] * len(batch)
        return [outcome for entry in batch for outcome in self._attempt([entry])]


class Scheduler(Generic[_Request]):
    """Sorts entries into queues by size, so that a short one never queues behind a long one."""

    def __init__(self, work: Work[_Request], *, max_queue: int, deadline: float) -> None:
        self.queues = {name: Queue(name, work) for name in _LARGEST_ENTRY}
        self._max_queue = max_queue
        self._deadline = deadline
        self._unwatched: dict[QueueEntry[_Request], tuple[float, _HangUp]] = {}
        self._sweeper: asyncio.Task[None] | None = None

    def room(self, queue: str) -> int:
        return self._max_queue - len(self.queues[queue].waiting)

    async def run(
        self, request: _Request, size: int, hang_up: _HangUp, *, even_if_full: bool = False
    ) -> bytes:
        """Wait for the answer. `hang_up` returns when the caller has stopped waiting."""
        queue = next(self.queues[name] for name, most in _LARGEST_ENTRY.items() if size <= most)
        is_full = self.room(queue.name) <= 0 and not even_if_full
        if is_full or queue.seconds_to_finish(size) > self._deadline:
            raise OverloadedError("the queue is full")
        entry = QueueEntry(request, size)
        queue.add(entry)
        unwatched = min(_UNWATCHED_SECONDS[queue.name], self._deadline / 10)
        self._unwatched[entry] = entry.submitted + unwatched, hang_up
        if self._sweeper is None or self._sweeper.done():
            self._sweeper = asyncio.create_task(self._sweep())
        try:
            return await entry.answer
        finally:
            self._unwatched.pop(entry, None)
            queue.discard(entry)

    async def _sweep(self) -> None:
        """Start watching the entries that linger. A timer for each would cost more."""
        while self._unwatched:
            await asyncio.sleep(min(_SWEEP_SECONDS, self._deadline / 10))
            now = monotonic()
            for entry, (due, hang_up) in list(self._unwatched.items()):
                if now >= due:
                    del self._unwatched[entry]
                    watcher = asyncio.create_task(self._watch(entry, hang_up))
                    entry.answer.add_done_callback(partial(_cancel, watcher))

    async def _watch(self, entry: QueueEntry[_Request], hang_up: _HangUp) -> None:
        worked_before = self._seconds_worked()
        try:
            async with asyncio.timeout(entry.submitted + self._deadline - monotonic()):
                await hang_up()
            entry.settle(AbandonedError())
        except TimeoutError:
            lost_to_others = entry.waited + self._seconds_worked() - worked_before
            if lost_to_others < self._deadline / 10:
                entry.settle(TooSlowError(self._deadline))
            else:
                entry.settle(OverloadedError("the deadline passed while other work was being done"))

    def _seconds_worked(self) -> float:
        return sum(queue.seconds_worked for queue in self.queues.values())


def _cancel(watcher: asyncio.Task[None], answer: object) -> None:
    watcher.cancel()


def _as_exception(error: BaseException) -> Exception:
    if isinstance(error, Exception):
        return error
    return RuntimeError(type(error).__name__).with_traceback(error.__traceback__)
