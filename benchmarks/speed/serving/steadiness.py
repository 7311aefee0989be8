"""Long texts, too many requests, and many requests."""

import random
from collections.abc import Iterator
from functools import partial
from statistics import median
from time import perf_counter

from benchmarks.speed.serving.bench import MANY_CLIENTS, Bench, Finding, middle
from benchmarks.speed.serving.load import Requests, load
from benchmarks.speed.serving.servers import judou, rival
from benchmarks.speed.serving.texts import Texts

_FLOOD_CLIENTS = 600  # more than the queue and a batch can hold


def length(bench: Bench) -> Iterator[Finding]:
    def cost(characters: int) -> tuple[float, float]:
        body = {"text": bench.texts.transcript(characters)}
        with judou() as server:  # a new one, since a used one would reuse its memory
            server.forget_peak()
            before, began = server.megabytes(), perf_counter()
            server.post("/punctuate", body)
            return perf_counter() - began, server.megabytes("VmHWM") - before

    runs = bench.alternate({size: partial(cost, size) for size in (100_000, 10_000)})
    for index, measure in enumerate(["Seconds", "Megabytes added"]):
        long, short = (median(run[index] for run in each) for each in runs.values())
        measure += " for 100,000 characters against 10,000"
        yield Finding(measure, f"{long:.3g} against {short:.3g}", long / short, at_most=12)


def overload(bench: Bench) -> Iterator[Finding]:
    plain = rival("no shedder", "without_load_shedder", "serve", "--device", "cpu")
    with judou() as server, plain as unprotected:
        at_peak = bench.trial(server, bench.punctuate, MANY_CLIENTS)
        options = {"rate": 4 * at_peak().goodput, "allowed": (200, 429)}
        trials = {
            "peak": at_peak,
            "flood": bench.trial(server, bench.punctuate, _FLOOD_CLIENTS, stretch=2, **options),
            "no shedder": bench.trial(unprotected, bench.punctuate, _FLOOD_CLIENTS, **options),
        }
        peaks, floods, unshed = bench.alternate(trials).values()
    peak, kept = middle(peaks), middle(floods)
    offered = median(run.answered / run.seconds for run in floods)
    figures = f"{kept:,.0f} of {offered:,.0f} offered, against {peak:,.0f}; the rest 429"
    measure = "Answers at four times the peak load against the peak"
    yield Finding(measure, figures, kept / peak, at_least=0.8)
    figures = f"{kept:,.0f} against {middle(unshed):,.0f}"
    measure = "Answers at that load, with the load shedder against without it"
    yield Finding(measure, figures, kept / middle(unshed), at_least=1.1)

    loop = median(run.loop_cpu / run.answered for run in peaks)
    lanes = median(run.lanes_cpu / run.answered for run in peaks)
    refusal = median(
        (run.loop_cpu - loop * run.statuses["200"]) / run.statuses["429"] for run in floods
    )
    costs = {"an answer's HTTP": loop, "its graph and text": lanes, "a refusal": refusal}
    yield Finding("CPU microseconds", ", ".join(f"{k} {v * 1e6:.0f}" for k, v in costs.items()))


def memory(bench: Bench) -> Iterator[Finding]:
    requests = Requests(_mixture(bench.texts))
    sizes = []
    with judou() as server:
        for count in (20_000, 100_000, 200_000):
            while requests.sent.get(server, 0) < count:
                load(server, requests, clients=64, seconds=2, allowed=(200, 404, 422))
            sizes.append(server.megabytes())
    early, middling, late = sizes
    measure = "Megabytes after 200,000 mixed requests against 20,000"
    yield Finding(measure, f"{late:.0f} against {early:.0f}", late / early, at_most=1.1)
    # By half way, the bounded caches of tokens are full, and the allocator has its working size.
    measure = "The same against 100,000"
    yield Finding(measure, f"{late:.0f} against {middling:.0f}", late / middling, at_most=1.02)


def _mixture(texts: Texts) -> Iterator[tuple[str, object]]:
    """Both routes, hints, batches, transcripts, faults, and words that never recur."""
    chance = random.Random(0)
    for index in range(1, 200_001):
        utterance, turn = chance.choice(texts.utterances), chance.choice(texts.turns)
        if index % 2000 == 0:
            yield "/punctuate", {"text": texts.transcript(chance.randrange(300, 12_000))}
        elif index % 100 == 0:
            turns = chance.sample(texts.turns, chance.randrange(1, 12))
            yield "/understand/batch", {"items": [{"text": each} for each in turns]}
        elif index % 50 == 0:
            yield "/understand", {"text": turn, chance.choice(["domain", "mode"]): f"no{index}"}
        elif index % 25 == 0:
            yield (
                "/understand",
                {"text": turn, "hints": {"终点名称": chance.sample(texts.turns, 5)}},
            )
        elif index % 4 == 0:
            yield "/understand", {"text": turn}
        else:
            yield "/punctuate", {"text": f"{utterance} w{index}", "final": index % 3 > 0}
