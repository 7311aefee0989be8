"""One worker's service: requests gathered into lists for the engine."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Protocol

from judou.monitoring import metrics
from judou.monitoring.logs import flush_logs
from judou.pipeline import Engine
from judou.requests import PunctuateRequest, UnderstandRequest
from judou.results import Punctuated
from judou.runtime.pacing import TimeBudget, current_budget
from judou.runtime.queue import Queue, QueueEntry, Scheduler
from judou.settings import Settings


@dataclass(slots=True)
class ValidRequest:
    """What one HTTP request needs from the engine."""

    items: Sequence[PunctuateRequest]
    size: int
    render: Callable[[list[Punctuated]], bytes]


class Deployment(Protocol):
    """The models in service. `engine` is replaced, never changed, when their files change."""

    engine: Engine
    reload_errors: list[str]


class Service:
    def __init__(self, settings: Settings, deployment: Deployment) -> None:
        self.settings = settings
        self.deployment = deployment
        self.draining = False
        self._scheduler = Scheduler(
            self._work, max_queue=settings.max_queue, deadline=settings.deadline
        )

    def room_for_turns(self) -> int:
        return self._scheduler.room("short")

    async def answer(
        self, request: ValidRequest, hang_up: Callable[[], Awaitable[object]]
    ) -> bytes:
        if not request.items:
            return request.render([])
        return await self._scheduler.run(request, request.size, hang_up)

    async def monitor(self) -> None:
        while True:
            flush_logs()
            metrics.restore_files()
            for name, queue in self._scheduler.queues.items():
                metrics.queue_depth(name).set(len(queue.waiting))
            await asyncio.sleep(0.1)

    def _work(
        self, queue: Queue[ValidRequest], entries: list[QueueEntry[ValidRequest]]
    ) -> list[bytes]:
        """Runs on the queue's thread."""
        budget = TimeBudget(
            lambda: not all(entry.answer.done() for entry in entries), self.settings.deadline
        )
        current_budget.set(budget)
        requests = [item for entry in entries for item in entry.request.items]
        began = perf_counter()
        results = iter(self._run_engine(requests))
        scored = perf_counter()
        bodies = [
            entry.request.render([next(results) for _ in entry.request.items]) for entry in entries
        ]

        stages = budget.seconds_scoring
        stages["text"] = scored - began - sum(stages.values())
        stages["render"] = perf_counter() - scored
        for stage, seconds in stages.items():
            metrics.stage_seconds(stage).observe(seconds)
        metrics.batch_size(queue.name).observe(len(requests))
        for entry in entries:
            metrics.queue_seconds(queue.name).observe(entry.waited)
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
