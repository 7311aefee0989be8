"""What the service costs beyond its graphs, and what one worker can do."""

import os
from collections.abc import Iterator
from statistics import median
from time import perf_counter

from benchmarks.speed.serving.bench import MANY_CLIENTS, Bench, Finding, middle
from benchmarks.speed.serving.load import Requests
from benchmarks.speed.serving.servers import CLIENT_CPU, SERVER_CPU, judou

from judou.runtime.onnx_scorer import OnnxScorer
from judou.runtime.session import Session
from judou.runtime.store import DEFAULT_PUNCTUATOR, find_bundles
from judou.scoring import Window, score_whole
from judou.text.units import unit_keys

_ITEMS = 256
_BATCHES = 12


def start_up(bench: Bench) -> Iterator[Finding]:
    def start() -> tuple[float, float]:
        with judou() as server:
            return server.seconds_to_start, server.megabytes("VmHWM")

    seconds, megabytes = map(median, zip(*bench.alternate({"": start})[""], strict=True))
    yield Finding("Seconds from launch to the first answer", "", seconds, at_most=3)
    yield Finding("Peak memory by then, MB", "", megabytes, at_most=300)


def batch(bench: Bench) -> Iterator[Finding]:
    texts = bench.texts.utterances[: _ITEMS * _BATCHES]
    batches = [texts[at : at + _ITEMS] for at in range(0, len(texts), _ITEMS)]
    bodies = [{"items": [{"text": text} for text in each]} for each in batches]
    requests = Requests(("/punctuate/batch", body) for body in bodies)
    with judou() as server:
        served = bench.trial(server, requests, clients=2, stretch=2)
        runs = bench.alternate({"route": served, "bare": _BareSession(batches).texts_a_second})
    ours, bare = middle(runs["route"]) * _ITEMS, median(runs["bare"])
    measure = "Texts a second, batch route against the bare session"
    yield Finding(measure, f"{ours:,.0f} against {bare:,.0f}", ours / bare, at_least=0.65)


def capacity(bench: Bench) -> Iterator[Finding]:
    routes = {
        "`/punctuate`": bench.punctuate,
        "`/understand`": bench.understand,
        "`navigation-compact`": bench.understand_compact,
    }
    with judou() as server:
        runs = bench.alternate(
            {
                (route, clients): bench.trial(server, requests, clients)
                for route, requests in routes.items()
                for clients in (1, MANY_CLIENTS)
            }
        )
    for (route, clients), each in runs.items():
        latency = f"p50 {middle(each, 'p50_ms'):.1f} ms, p99 {middle(each, 'p99_ms'):.1f} ms"
        yield Finding(f"{route}, {clients} at a time", f"{middle(each):,.0f} a second, {latency}")
    _, encoder, compact = (middle(runs[route, 1], "p50_ms") for route in routes)
    measure = "`/understand` p50 against `navigation-compact`'s"
    yield Finding(measure, f"{encoder:.1f} against {compact:.1f} ms", encoder / compact, at_most=6)


class _BareSession(Session):
    """Records the arrays that the texts become, to time the graph alone on them."""

    def __init__(self, batches: list[list[str]]) -> None:
        bundle = find_bundles(None, {})[DEFAULT_PUNCTUATOR]
        super().__init__(bundle, "cpu", threads=1)
        self._inputs = []
        self._count = sum(map(len, batches))
        scorer = OnnxScorer(bundle, self)
        for texts in batches:
            score_whole(scorer, [Window(keys, {}) for keys in map(unit_keys, texts)])

    def run(self, inputs):
        self._inputs.append(inputs)
        return super().run(inputs)

    def texts_a_second(self) -> float:
        os.sched_setaffinity(0, {SERVER_CPU})
        began = perf_counter()
        for inputs in self._inputs:
            self._session.run(None, inputs)
        seconds = perf_counter() - began
        os.sched_setaffinity(0, {CLIENT_CPU})
        return self._count / seconds
