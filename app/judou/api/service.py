"""One worker's service: requests gathered into lists for the engine."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple, Protocol, TypeAlias

from judou.monitoring import metrics
from judou.monitoring.logs import flush_logs
from judou.pipeline import Engine
from judou.punctuation.streaming import StreamState
from judou.requests import PunctuateRequest, StreamMessage, UnderstandRequest
from judou.results import Understood
from judou.runtime.pacing import TimeBudget, current_budget
from judou.runtime.queue import Queue, QueueEntry, Scheduler
from judou.settings import Settings


class StreamStep(NamedTuple):
    state: StreamState
    message: StreamMessage


Item: TypeAlias = PunctuateRequest | StreamStep


@dataclass(slots=True)
class ValidRequest:
    """What one HTTP request, or one message of a stream, needs from the engine."""

    items: Sequence[Item]
    size: int
    render: Callable[[list[Any]], bytes]
    """From the items' results to the reply."""


class Deployment(Protocol):
    """The models in service. `engine` is replaced, never changed, when their files change."""

    engine: Engine
    reload_errors: list[str]


class Service:
    def __init__(self, settings: Settings, deployment: Deployment) -> None:
        self.settings = settings
        self.deployment = deployment
        self.draining = False
        self.open_streams = 0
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

    async def answer_stream(self, request: ValidRequest) -> bytes:
        """A stream has one message in the queue at most, so a full queue need not end it."""
        never = asyncio.Event().wait
        return await self._scheduler.run(request, request.size, never, even_if_full=True)

    async def monitor(self) -> None:
        while True:
            flush_logs()
            metrics.restore_files()
            metrics.streams.set(self.open_streams)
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
        items = [item for entry in entries for item in entry.request.items]
        began = perf_counter()
        results = iter(self._run_engine(items))
        scored = perf_counter()
        bodies = [
            entry.request.render([next(results) for _ in entry.request.items]) for entry in entries
        ]

        stages = budget.seconds_scoring
        stages["text"] = scored - began - sum(stages.values())
        stages["render"] = perf_counter() - scored
        for stage, seconds in stages.items():
            metrics.stage_seconds(stage).observe(seconds)
        metrics.batch_size(queue.name).observe(len(items))
        for entry in entries:
            metrics.queue_seconds(queue.name).observe(entry.waited)
        return bodies

    def _run_engine(self, items: list[Item]) -> list[Any]:
        """Each kind of item goes to the engine in one call, and the results keep their order."""
        engine = self.deployment.engine
        methods: dict[type, Callable[[list[Any]], list[Any]]] = {
            PunctuateRequest: engine.punctuate,
            UnderstandRequest: partial(_understand, engine),
            StreamStep: engine.advance,
        }
        results = {
            kind: iter(methods[kind]([item for item in items if type(item) is kind]))
            for kind in set(map(type, items))
        }
        return [next(results[type(item)]) for item in items]


def _understand(engine: Engine, turns: list[UnderstandRequest]) -> list[Understood]:
    results = engine.understand(turns)
    for turn, result in zip(turns, results, strict=True):
        metrics.turns(turn.domain, "triples" if result.semantics else "no_triple").inc()
    return results
