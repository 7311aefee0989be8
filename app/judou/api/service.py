"""One worker's service: requests gathered into lists for the engine."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from time import perf_counter

from judou.api import metrics
from judou.api.deployment import Deployment
from judou.api.logs import log, trace_of
from judou.requests import PunctuateRequest, UnderstandRequest
from judou.results import Punctuated
from judou.runtime.pacing import Shift, current_shift
from judou.runtime.scheduling import Job, Lane, Scheduler
from judou.settings import Settings


@dataclass(slots=True)
class Order:
    """What one HTTP request needs from the engine."""

    requests: Sequence[PunctuateRequest]
    size: int
    render: Callable[[list[Punctuated]], bytes]


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.deployment = Deployment(settings)
        self.draining = False
        self._scheduler = Scheduler(
            self._work, max_queue=settings.max_queue, deadline=settings.deadline
        )

    def room_for_turns(self) -> int:
        return self._scheduler.room("short")

    async def fulfil(self, order: Order, hang_up: Callable[[], Awaitable[object]]) -> bytes:
        if not order.requests:
            return order.render([])
        return await self._scheduler.run(order, order.size, hang_up)

    async def watch_files(self) -> None:
        while self.settings.reload_interval:
            await asyncio.sleep(self.settings.reload_interval)
            try:
                await asyncio.to_thread(self.deployment.refresh)
            except OSError as error:
                log(logging.ERROR, "cannot look for new files", trace=trace_of(error))

    async def watch_queues(self) -> None:
        while True:
            for name, lane in self._scheduler.lanes.items():
                metrics.queue_depth(name).set(len(lane.waiting))
            await asyncio.sleep(0.1)

    def _work(self, lane: Lane[Order], jobs: list[Job[Order]]) -> list[bytes]:
        """Runs on the lane's thread."""
        shift = Shift(lambda: not all(job.answer.done() for job in jobs), self.settings.deadline)
        current_shift.set(shift)
        requests = [request for job in jobs for request in job.order.requests]
        began = perf_counter()
        results = iter(self._run_engine(requests))
        chained = perf_counter()
        bodies = [job.order.render([next(results) for _ in job.order.requests]) for job in jobs]

        stages = shift.seconds_scoring
        stages["text"] = chained - began - sum(stages.values())
        stages["render"] = perf_counter() - chained
        for stage, seconds in stages.items():
            metrics.stage_seconds(stage).observe(seconds)
        metrics.batch_size(lane.name).observe(len(requests))
        for job in jobs:
            metrics.queue_seconds(lane.name).observe(job.waited)
        return bodies

    def _run_engine(self, requests: list[PunctuateRequest]) -> list[Punctuated]:
        engine = self.deployment.engine
        turns = [each for each in requests if isinstance(each, UnderstandRequest)]
        texts = [each for each in requests if not isinstance(each, UnderstandRequest)]
        understood = engine.understand(turns) if turns else []
        for turn, result in zip(turns, understood, strict=True):
            metrics.turns(turn.domain, "triples" if result.semantics else "no_triple").inc()
        from_turns, from_texts = iter(understood), iter(engine.punctuate(texts) if texts else [])
        return [
            next(from_turns if isinstance(each, UnderstandRequest) else from_texts)
            for each in requests
        ]
