import asyncio
import threading
from time import monotonic

import pytest

from judou.scheduling.errors import AbandonedError, OverloadedError, TooSlowError
from judou.scheduling.jobs import Job
from judou.scheduling.lanes import Lane
from judou.scheduling.scheduler import USUAL_GROUP, Scheduler

pytestmark = pytest.mark.anyio


class Echo:
    """Echoes each request. A batch that holds b"block" waits until `release` is set."""

    def __init__(
        self, release: threading.Event, max_waiting: int = 9, deadline: float = 60
    ) -> None:
        self.batches: list[list[bytes]] = []
        self.release = release
        self.scheduler = Scheduler(self._run_batch, max_waiting=max_waiting)
        self.deadline = deadline

    def _run_batch(self, entries):
        self.batches.append(requests := [entry.job.items[0] for entry in entries])
        if b"block" in requests:
            self.release.wait()
        if b"bad" in requests:
            raise ValueError("bad request")
        if b"panic" in requests:
            raise BaseException
        return requests

    def submit(self, request: bytes, size: int = 10, gone=None, group=USUAL_GROUP):
        job, hang_up = Job([request], size, list), (gone or asyncio.Event()).wait
        return asyncio.create_task(self.scheduler.run(job, group, self.deadline, hang_up))

    async def block(self, size: int = 10):
        blocker = self.submit(b"block", size)
        while [b"block"] not in self.batches:
            await asyncio.sleep(0.001)
        return blocker

    async def finish(self, *tasks):
        await asyncio.sleep(0)
        self.release.set()
        return await asyncio.gather(*tasks, return_exceptions=True)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def release(monkeypatch):
    # So that the size of a batch does not depend on how fast this machine is.
    monkeypatch.setattr("judou.scheduling.lanes._BATCH_SECONDS", float("inf"))
    yield (event := threading.Event())
    event.set()


async def test_a_batch_is_what_arrived_during_the_last(release):
    echo = Echo(release)
    tasks = [await echo.block(), *map(echo.submit, [b"a", b"b", b"c"])]
    assert await echo.finish(*tasks) == [b"block", b"a", b"b", b"c"]
    assert echo.batches == [[b"block"], [b"a", b"b", b"c"]]


async def test_a_batch_keeps_to_its_budget(release):
    echo = Echo(release)
    await echo.finish(await echo.block(2000), *(echo.submit(b"a", 2000) for _ in range(5)))
    assert list(map(len, echo.batches)) == [1, 2, 2, 1]


async def test_a_short_request_passes_a_long_one(release):
    echo = Echo(release)
    transcript = await echo.block(100_000)
    assert await echo.submit(b"turn") == b"turn"
    assert not transcript.done()
    await echo.finish(transcript)


async def test_another_group_has_lanes_of_its_own(release):
    echo = Echo(release)
    slow = await echo.block()
    assert await echo.submit(b"turn", group="fast") == b"turn"
    assert "fast/short" in echo.scheduler.lanes
    await echo.finish(slow)


async def test_one_requests_fault_is_no_others(release):
    echo = Echo(release)
    _, a, bad, b = await echo.finish(await echo.block(), *map(echo.submit, [b"a", b"bad", b"b"]))
    assert (a, type(bad), b) == (b"a", ValueError, b"b")


async def test_a_full_lane_refuses_at_once_and_recovers(release):
    echo = Echo(release, max_waiting=2)
    accepted = [await echo.block(), echo.submit(b"a"), echo.submit(b"b")]
    with pytest.raises(OverloadedError):
        await echo.submit(b"c")
    assert await echo.finish(*accepted) == [b"block", b"a", b"b"]
    assert await echo.submit(b"c") == b"c"


async def test_an_abandoned_request_is_never_run(release):
    echo, gone = Echo(release), asyncio.Event()
    blocker, abandoned, kept = await echo.block(), echo.submit(b"a", gone=gone), echo.submit(b"b")
    gone.set()
    with pytest.raises(AbandonedError):
        await abandoned
    await echo.finish(blocker, kept)
    assert echo.batches == [[b"block"], [b"b"]]


@pytest.mark.parametrize(
    ("has_cpu", "has_neighbour", "error"),
    [(True, False, TooSlowError), (True, True, OverloadedError), (False, False, OverloadedError)],
)
async def test_at_the_deadline_a_request_may_retry_unless_it_had_the_worker_to_itself(
    release, monkeypatch, has_cpu, has_neighbour, error
):
    monkeypatch.setattr("judou.scheduling.scheduler.process_time", lambda: has_cpu * monotonic())
    echo = Echo(release, deadline=1)
    blocker, waiting = await echo.block(), echo.submit(b"a")
    neighbours = [echo.submit(b"block", group="other")] if has_neighbour else []
    outcomes = await asyncio.gather(blocker, waiting, *neighbours, return_exceptions=True)
    assert [*map(type, outcomes[:2])] == [error, OverloadedError]
    assert [b"a"] not in echo.batches


async def test_a_panic_fails_its_own_request_and_the_lane_lives_on(release):
    echo = Echo(release)
    _, a, panic = await echo.finish(await echo.block(), *map(echo.submit, [b"a", b"panic"]))
    assert (a, type(panic)) == (b"a", RuntimeError)
    assert await echo.submit(b"b") == b"b"


async def test_a_thread_that_cannot_start_is_tried_again(release, monkeypatch):
    def fail(thread):
        raise RuntimeError("can't start new thread")

    echo = Echo(release)
    with monkeypatch.context() as patch, pytest.raises(RuntimeError):
        patch.setattr(threading.Thread, "start", fail)
        await echo.submit(b"a")
    assert await echo.submit(b"b") == b"b"


async def test_a_lane_that_dies_is_restarted(release, monkeypatch):
    def die(lane, now):
        raise asyncio.CancelledError

    echo = Echo(release)
    with monkeypatch.context() as patch:
        patch.setattr(Lane, "_take", die)
        stranded = echo.submit(b"a")
        await asyncio.sleep(0.01)
    assert await asyncio.gather(stranded, echo.submit(b"b")) == [b"a", b"b"]
