import asyncio
import threading

import pytest

from judou.runtime.scheduling import AbandonedError, OverloadedError, Scheduler, TooSlowError

pytestmark = pytest.mark.anyio


class Desk:
    """Echoes each order. A batch that holds b"block" waits until `release` is set."""

    def __init__(self, release: threading.Event, max_queue: int = 9, deadline: float = 60) -> None:
        self.batches: list[list[bytes]] = []
        self.release = release
        self.scheduler = Scheduler(self._work, max_queue=max_queue, deadline=deadline)

    def _work(self, lane, jobs):
        self.batches.append(orders := [job.order for job in jobs])
        if b"block" in orders:
            self.release.wait()
        if b"bad" in orders:
            raise ValueError("bad order")
        return orders

    def submit(self, order: bytes, size: int = 10, gone: asyncio.Event | None = None):
        return asyncio.create_task(self.scheduler.run(order, size, (gone or asyncio.Event()).wait))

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
    monkeypatch.setattr("judou.runtime.scheduling._BATCH_SECONDS", float("inf"))
    yield (event := threading.Event())
    event.set()


async def test_a_batch_is_what_arrived_during_the_last(release):
    desk = Desk(release)
    tasks = [await desk.block(), *map(desk.submit, [b"a", b"b", b"c"])]
    assert await desk.finish(*tasks) == [b"block", b"a", b"b", b"c"]
    assert desk.batches == [[b"block"], [b"a", b"b", b"c"]]


async def test_a_batch_keeps_to_its_budget(release):
    desk = Desk(release)
    await desk.finish(await desk.block(1000), *(desk.submit(b"a", 1000) for _ in range(5)))
    assert list(map(len, desk.batches)) == [1, 2, 2, 1]


async def test_a_short_job_passes_a_long_one(release):
    desk = Desk(release)
    transcript = await desk.block(100_000)
    assert await desk.submit(b"turn") == b"turn"
    assert not transcript.done()
    await desk.finish(transcript)


async def test_one_jobs_fault_is_no_others(release):
    desk = Desk(release)
    _, a, bad, b = await desk.finish(await desk.block(), *map(desk.submit, [b"a", b"bad", b"b"]))
    assert (a, type(bad), b) == (b"a", ValueError, b"b")


async def test_a_full_queue_refuses_at_once_and_recovers(release):
    desk = Desk(release, max_queue=2)
    accepted = [await desk.block(), desk.submit(b"a"), desk.submit(b"b")]
    with pytest.raises(OverloadedError):
        await desk.submit(b"c")
    assert await desk.finish(*accepted) == [b"block", b"a", b"b"]
    assert await desk.submit(b"c") == b"c"


async def test_an_abandoned_job_is_never_run(release):
    desk, gone = Desk(release), asyncio.Event()
    blocker, abandoned, kept = await desk.block(), desk.submit(b"a", gone=gone), desk.submit(b"b")
    gone.set()
    with pytest.raises(AbandonedError):
        await abandoned
    await desk.finish(blocker, kept)
    assert desk.batches == [[b"block"], [b"b"]]


async def test_at_the_deadline_a_waiting_job_may_retry_and_a_slow_one_may_not(release):
    desk = Desk(release, deadline=1)
    slow, waiting = await asyncio.gather(
        await desk.block(), desk.submit(b"a"), return_exceptions=True
    )
    assert (type(slow), type(waiting)) == (TooSlowError, OverloadedError)
    assert desk.batches == [[b"block"]]
