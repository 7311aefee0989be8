"""One batch's way through the engine, on its lane's thread."""

from collections.abc import Callable
from functools import partial
from math import ceil
from time import perf_counter
from typing import Any

from judou.monitoring import metrics
from judou.pipeline import Engine
from judou.requests import PunctuateRequest, UnderstandRequest
from judou.results import Understood
from judou.scheduling.jobs import FileConversion, Item, QueuedJob, StreamStep
from judou.scheduling.pacing import TimeBudget, current_budget
from judou.transcripts import Converted, convert

# What the engine holds while it works is several times its results, so a large job goes in parts.
_SIZE_AT_ONCE = 16_384


def run_batch(engine: Engine, entries: list[QueuedJob]) -> list[object]:
    """Return each entry's reply, and record how long each stage took."""
    budget = TimeBudget(
        is_wanted=lambda: not all(entry.answer.done() for entry in entries),
        deadline=entries[0].deadline,
    )
    current_budget.set(budget)
    jobs = [entry.job for entry in entries]
    began = perf_counter()
    items = [item for job in jobs for item in job.items]
    step = ceil(len(items) * _SIZE_AT_ONCE / max(sum(job.size for job in jobs), 1))
    parts = (items[start : start + step] for start in range(0, len(items), step))
    results = iter([result for part in parts for result in _answer_items(engine, part)])
    answered = perf_counter()
    replies = [job.render([next(results) for _ in job.items]) for job in jobs]

    stages = budget.seconds_scoring
    stages["text"] = answered - began - sum(stages.values())
    stages["render"] = perf_counter() - answered
    for stage, seconds in stages.items():
        metrics.stage_seconds(stage).observe(seconds)
    return replies


def _answer_items(engine: Engine, items: list[Item]) -> list[Any]:
    """Each kind of item goes to the engine in one call, and the results keep their order."""
    methods: dict[type, Callable[[list[Any]], list[Any]]] = {
        PunctuateRequest: engine.punctuate,
        UnderstandRequest: partial(_understand, engine),
        StreamStep: engine.advance,
        FileConversion: partial(_convert, engine),
    }
    results = {
        kind: iter(methods[kind]([item for item in items if type(item) is kind]))
        for kind in set(map(type, items))
    }
    return [next(results[type(item)]) for item in items]


def _convert(engine: Engine, files: list[FileConversion]) -> list[Converted]:
    return [convert(file.data, file.options, engine) for file in files]


def _understand(engine: Engine, turns: list[UnderstandRequest]) -> list[Understood]:
    results = engine.understand(turns)
    for turn, result in zip(turns, results, strict=True):
        metrics.turns(turn.domain, "triples" if result.semantics else "no_triple").inc()
        if result.intent:
            metrics.intents(turn.domain, result.intent.name).inc()
    return results
