"""One worker's service, which every route shares."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import partial
from typing import Protocol

from judou.api.bodies import ParsingThreads
from judou.api.errors import ApiError, ErrorType
from judou.monitoring import metrics
from judou.monitoring.logs import flush_logs
from judou.pipeline import Engine
from judou.requests import UnderstandRequest
from judou.runtime.models import Model
from judou.scheduling.admission import Admission
from judou.scheduling.batches import run_batch
from judou.scheduling.jobs import FileConversion, Item, Job, QueuedJob, Reply, StreamStep
from judou.scheduling.scheduler import USUAL_GROUP, HangUp, Scheduler
from judou.settings import Settings


class Deployment(Protocol):
    """The models in service. `engine` is replaced, never changed, when their files change."""

    engine: Engine
    reload_errors: list[str]

    @property
    def models(self) -> Mapping[str, Model]: ...


class Service:
    """A worker's settings, models and scheduler. Nothing that it owns calls back into it."""

    def __init__(self, settings: Settings, deployment: Deployment) -> None:
        self.settings = settings
        self.deployment = deployment
        self.admission = Admission(settings.max_bytes_in_flight)
        self.file_admission = Admission(3 * settings.max_file_bytes)  # Two of the largest fit.
        self.parsing, self.file_parsing = ParsingThreads(), ParsingThreads()
        self.scheduler = Scheduler(partial(_run_on, deployment), max_waiting=settings.max_queue)
        self.draining = False
        self.open_streams = 0
        self._stops_at: float | None = None
        self._stop_timers: set[asyncio.Timeout] = set()

    async def answer(
        self,
        job: Job[Reply],
        hang_up: HangUp,
        *,
        deadline: float | None = None,
        even_if_full: bool = False,
    ) -> Reply:
        if not job.items:
            return job.render([])
        groups = {_lane_group(item, self.deployment.engine) for item in job.items}
        group = groups.pop() if len(groups) == 1 else "mixed"
        seconds = deadline or self.settings.deadline
        return await self.scheduler.run(job, group, seconds, hang_up, even_if_full=even_if_full)

    @asynccontextmanager
    async def until_stopped(self) -> AsyncIterator[None]:
        """Work that may outlast a drain runs inside this, which ends it with a clear answer."""
        timer = asyncio.timeout_at(self._stops_at)
        self._stop_timers.add(timer)
        try:
            async with timer:
                yield
        except TimeoutError:
            detail = "the service stopped before the file was finished; send it again"
            raise ApiError(ErrorType.NOT_READY, detail) from None
        finally:
            self._stop_timers.remove(timer)

    def stop_in(self, seconds: float) -> None:
        self._stops_at = asyncio.get_running_loop().time() + seconds
        for timer in self._stop_timers:
            timer.reschedule(self._stops_at)

    async def monitor(self) -> None:
        """Keep the logs flowing and the gauges current, until the task is cancelled."""
        while True:
            flush_logs()
            metrics.restore_files()
            metrics.streams.set(self.open_streams)
            for name, lane in self.scheduler.lanes.items():
                metrics.queue_depth(name).set(len(lane.waiting))
            await asyncio.sleep(0.1)


def _lane_group(item: Item, engine: Engine) -> str:
    """Files and slow models have lanes of their own, so that they delay no quick request."""
    if isinstance(item, FileConversion):
        return "files"
    if isinstance(item, StreamStep):
        punctuator = engine.punctuator_for(item.state.options)
    else:
        punctuator = engine.punctuator_for(item, " ".join(word.word for word in item.words or ()))
    if punctuator is not engine.punctuator:
        return punctuator.name
    tagger = engine.models.get(item.domain) if isinstance(item, UnderstandRequest) else None
    is_encoder = tagger and tagger.bundle.manifest.tokenisation == "subword"
    return "encoder" if is_encoder else USUAL_GROUP


def _run_on(deployment: Deployment, entries: list[QueuedJob]) -> list[object]:
    # A batch reads `engine` once, so it sees the old or the new, and never a mixture.
    return run_batch(deployment.engine, entries)
