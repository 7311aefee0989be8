"""The scheduler chooses each job's lane, and ends the jobs that are late or unwanted."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from time import monotonic, process_time
from typing import TypeAlias

from judou.scheduling.errors import AbandonedError, OverloadedError, TooSlowError
from judou.scheduling.jobs import Job, QueuedJob, Reply
from judou.scheduling.lanes import Lane, RunBatch

USUAL_GROUP = ""

_SHORT = "short"
_LARGEST_JOB = {_SHORT: 256, "medium": 8192, "long": float("inf")}
# Watching for a hang-up costs a tenth of a short job, so it begins only if the job lingers.
_UNWATCHED_SECONDS = 1.0
_SWEEP_SECONDS = 0.1

HangUp: TypeAlias = Callable[[], Awaitable[object]]
"""A function that returns once the caller has stopped waiting."""


class Scheduler:
    """Sorts jobs into lanes by size, so that a short one never waits behind a long one.

    Jobs that must not wait for each other at all are put in different groups. The usual group's
    lanes are named `short`, `medium` and `long`, and any other's `GROUP/short` and so on.
    """

    def __init__(self, run_batch: RunBatch, *, max_waiting: int) -> None:
        self.lanes = {name: Lane(name, run_batch) for name in _LARGEST_JOB}
        self._run_batch = run_batch
        self._max_waiting = max_waiting
        self._unwatched: dict[QueuedJob, tuple[float, HangUp]] = {}
        self._sweeper: asyncio.Task[None] | None = None

    def room_for_turns(self) -> int:
        return self._room(self.lanes[_SHORT])

    async def run(
        self,
        job: Job[Reply],
        group: str,
        deadline: float,
        hang_up: HangUp,
        *,
        even_if_full: bool = False,
    ) -> Reply:
        """Return the job's reply, or raise one of `scheduling.errors` within `deadline` seconds."""
        length = next(name for name, most in _LARGEST_JOB.items() if job.size <= most)
        lane = self._lane(f"{group}/{length}" if group else length)
        is_full = self._room(lane) <= 0 or lane.seconds_to_finish(job.size) > deadline
        if is_full and not even_if_full:
            raise OverloadedError("too many requests are waiting")
        entry = QueuedJob(job, deadline)
        lane.add(entry)
        unwatched = min(_UNWATCHED_SECONDS, deadline / 10) if length == _SHORT else 0
        self._unwatched[entry] = entry.submitted + unwatched, hang_up
        if self._sweeper is None or self._sweeper.done():
            self._sweeper = asyncio.create_task(self._sweep())
        try:
            reply: Reply = await entry.answer
            return reply
        finally:
            self._unwatched.pop(entry, None)
            lane.discard(entry)

    def _lane(self, name: str) -> Lane:
        if name not in self.lanes:
            self.lanes[name] = Lane(name, self._run_batch)
        return self.lanes[name]

    def _room(self, lane: Lane) -> int:
        return self._max_waiting - len(lane.waiting)

    async def _sweep(self) -> None:
        """Start watching the entries that linger. A timer for each would cost more."""
        while self._unwatched:
            await asyncio.sleep(_SWEEP_SECONDS)
            now = monotonic()
            for entry, (due, hang_up) in list(self._unwatched.items()):
                if now >= due:
                    del self._unwatched[entry]
                    watcher = asyncio.create_task(self._watch(entry, hang_up))
                    entry.answer.add_done_callback(partial(_cancel, watcher))

    async def _watch(self, entry: QueuedJob, hang_up: HangUp) -> None:
        began, worked, computed = monotonic(), self._seconds_worked(), process_time()
        try:
            async with asyncio.timeout(entry.submitted + entry.deadline - began):
                await hang_up()
            entry.settle(AbandonedError())
        except TimeoutError:
            # The job's lane worked throughout, so any more is other lanes' work. Time without a
            # CPU went to other processes.
            watched = monotonic() - began
            in_other_lanes = self._seconds_worked() - worked - watched
            without_cpu = max(watched - (process_time() - computed), 0)
            if entry.waited + in_other_lanes + without_cpu < entry.deadline / 10:
                entry.settle(TooSlowError(entry.deadline))
            else:
                entry.settle(OverloadedError("the deadline passed while other work was being done"))

    def _seconds_worked(self) -> float:
        return sum(lane.seconds_worked() for lane in self.lanes.values())


def _cancel(watcher: asyncio.Task[None], answer: object) -> None:
    watcher.cancel()
