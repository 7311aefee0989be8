"""Queues that gather jobs into batches. Only the event loop touches them; threads do the work."""

import asyncio
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from time import monotonic
from typing import Generic, TypeAlias, TypeVar

from judou.errors import JudouError

_LANE_SIZES = {"short": 256, "medium": 8192, "long": float("inf")}  # the largest job in each
_BATCH_SIZE = 2048
_BATCH_SECONDS = 0.1  # a slow model takes fewer jobs, or the first would wait for the last
_UNWATCHED_SECONDS = 0.1  # most jobs are done sooner, and are spared the cost of a watcher

_Order = TypeVar("_Order")


class OverloadedError(JudouError):
    """There is too much work now. The same job may succeed later."""


class TooSlowError(JudouError):
    """The job would miss the deadline even if it had the worker to itself."""

    def __init__(self, deadline: float) -> None:
        super().__init__(
            f"the loaded models cannot finish this much text within the deadline of "
            f"{deadline:g} seconds; send it in smaller parts"
        )


class AbandonedError(Exception):
    """Nobody is waiting for the answer."""


@dataclass(eq=False, slots=True)
class Job(Generic[_Order]):
    order: _Order
    size: int
    """Roughly, in characters."""
    answer: asyncio.Future[bytes] = field(default_factory=asyncio.Future)
    submitted: float = field(default_factory=monotonic)
    started: float | None = None

    @property
    def waited(self) -> float:
        return (self.started or monotonic()) - self.submitted

    def settle(self, outcome: bytes | BaseException) -> None:
        if self.answer.done():
            return
        if isinstance(outcome, BaseException):
            self.answer.set_exception(outcome)
        else:
            self.answer.set_result(outcome)


Work: TypeAlias = Callable[["Lane[_Order]", list[Job[_Order]]], Sequence[bytes]]


class Lane(Generic[_Order]):
    """One queue and one thread. A batch is whatever arrived while the last one ran."""

    def __init__(self, name: str, work: Work[_Order]) -> None:
        self.name = name
        self.waiting: OrderedDict[Job[_Order], None] = OrderedDict()
        self.seconds_worked = 0.0
        self._work = work
        self._thread = ThreadPoolExecutor(1, f"judou-{name}")
        self._runner: asyncio.Task[None] | None = None
        self._backlog = 0
        self._seconds_per_character = 0.0

    def seconds_to_finish(self, size: int) -> float:
        """An idle lane promises anything, so that a stale estimate cannot shut it for good."""
        return (self._backlog + size) * self._seconds_per_character if self._backlog else 0.0

    def add(self, job: Job[_Order]) -> None:
        self.waiting[job] = None
        self._backlog += job.size
        self._runner = self._runner or asyncio.create_task(self._run())

    def discard(self, job: Job[_Order]) -> None:
        if job in self.waiting:
            del self.waiting[job]
            self._backlog -= job.size

    async def _run(self) -> None:
        loop = asyncio.get_running_loop()
        while self.waiting:
            started = monotonic()
            batch, size = self._take(started)
            outcomes = await loop.run_in_executor(self._thread, self._attempt, batch)
            seconds = monotonic() - started
            self._backlog -= size
            self.seconds_worked += seconds
            if isinstance(outcomes[0], bytes):
                self._seconds_per_character += (seconds / size - self._seconds_per_character) / 4
            for job, outcome in zip(batch, outcomes, strict=True):
                job.settle(outcome)
        self._runner = None

    def _take(self, now: float) -> tuple[list[Job[_Order]], int]:
        budget = min(_BATCH_SIZE, _BATCH_SECONDS / (self._seconds_per_character or 1e-9))
        batch: list[Job[_Order]] = []
        size = 0
        while self.waiting and (not batch or size + next(iter(self.waiting)).size <= budget):
            job, _ = self.waiting.popitem(last=False)
            job.started = now
            batch.append(job)
            size += job.size
        return batch, size

    def _attempt(self, batch: list[Job[_Order]]) -> Sequence[bytes | Exception]:
        """If a batch fails, try its jobs singly, so that one job's fault is no other's."""
        try:
            return self._work(self, batch)
        except Exception as error:
            if len(batch) == 1 or isinstance(error, AbandonedError):
                return [error] * len(batch)
        return [outcome for job in batch for outcome in self._attempt([job])]


class Scheduler(Generic[_Order]):
    """Sorts jobs into lanes by size, so that a short one never queues behind a long one."""

    def __init__(self, work: Work[_Order], *, max_queue: int, deadline: float) -> None:
        self.lanes = {name: Lane(name, work) for name in _LANE_SIZES}
        self._max_queue = max_queue
        self._deadline = deadline

    def room(self, lane: str) -> int:
        return self._max_queue - len(self.lanes[lane].waiting)

    async def run(
        self, order: _Order, size: int, hang_up: Callable[[], Awaitable[object]]
    ) -> bytes:
        """Wait for the answer. `hang_up` returns when the caller has stopped waiting."""
        lane = next(self.lanes[name] for name, most in _LANE_SIZES.items() if size <= most)
        if not self.room(lane.name) or lane.seconds_to_finish(size) > self._deadline:
            raise OverloadedError("the queue is full")
        job = Job(order, size)
        lane.add(job)
        watcher: asyncio.TimerHandle | asyncio.Task[None]

        def watch() -> None:
            nonlocal watcher
            watcher = asyncio.create_task(self._watch(job, hang_up))

        watcher = job.answer.get_loop().call_later(min(_UNWATCHED_SECONDS, self._deadline), watch)
        try:
            return await job.answer
        finally:
            watcher.cancel()
            lane.discard(job)

    async def _watch(self, job: Job[_Order], hang_up: Callable[[], Awaitable[object]]) -> None:
        worked_before = self._seconds_worked()
        try:
            async with asyncio.timeout(job.submitted + self._deadline - monotonic()):
                await hang_up()
            job.settle(AbandonedError())
        except TimeoutError:
            lost_to_others = job.waited + self._seconds_worked() - worked_before
            if lost_to_others < self._deadline / 10:
                job.settle(TooSlowError(self._deadline))
            else:
                job.settle(OverloadedError("the deadline passed while other work was being done"))

    def _seconds_worked(self) -> float:
        return sum(lane.seconds_worked for lane in self.lanes.values())
