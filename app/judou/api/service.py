"""One worker's service, which every route shares."""

import asyncio
from collections.abc import Mapping
from functools import partial
from typing import Protocol

from judou.monitoring import metrics
from judou.monitoring.logs import flush_logs
from judou.pipeline import Engine
from judou.runtime.models import Model
from judou.scheduling.admission import Admission
from judou.scheduling.batches import run_batch
from judou.scheduling.jobs import Entry, Job, Reply, StreamStep
from judou.scheduling.scheduler import USUAL_GROUP, HangUp, Scheduler
from judou.settings import Settings


class Deployment(Protocol):
    """The models in service. `engine` is replaced, never changed, when their files change."""

    engine: Engine
    reload_errors: list[str]

    @property
    def models(self) -> Mapping[str, Model]: ...


class Service:
    """Owns the worker's admission and its scheduler, neither of which calls back."""

    def __init__(self, settings: Settings, deployment: Deployment) -> None:
        self.settings = settings
        self.deployment = deployment
        self.admission = Admission(settings.max_bytes_in_flight)
        self.scheduler = Scheduler(partial(_run_on, deployment), max_waiting=settings.max_queue)
        self.draining = False
        self.open_streams = 0

    async def answer(
        self, job: Job[Reply], hang_up: HangUp, *, even_if_full: bool = False
    ) -> Reply:
        if not job.items:
            return job.render([])
        return await self.scheduler.run(
            job, self._lane_group(job), self.settings.deadline, hang_up, even_if_full=even_if_full
        )

    async def monitor(self) -> None:
        """Keep the logs flowing and the gauges current, until the task is cancelled."""
        while True:
            flush_logs()
            metrics.restore_files()
            metrics.streams.set(self.open_streams)
            for name, lane in self.scheduler.lanes.items():
                metrics.queue_depth(name).set(len(lane.waiting))
            await asyncio.sleep(0.1)

    def _lane_group(self, job: Job[Reply]) -> str:
        """Each punctuator has lanes of its own, so that a slow one delays no other's turns."""
        engine = self.deployment.engine
        options = (
            item.state.options if isinstance(item, StreamStep) else item for item in job.items
        )
        punctuator, *others = set(map(engine.punctuator_for, options))
        if others:
            return "mixed"
        return USUAL_GROUP if punctuator is engine.punctuator else punctuator.name


def _run_on(deployment: Deployment, entries: list[Entry]) -> list[object]:
    # A batch reads `engine` once, so it sees the old or the new, and never a mixture.
    return run_batch(deployment.engine, entries)
