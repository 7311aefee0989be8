"""The same bundle and text code behind other servers."""

from collections.abc import Iterator
from contextlib import ExitStack

from benchmarks.serving.bench import MANY_CLIENTS, Bench, Finding, middle
from benchmarks.serving.plot import plot_latency
from benchmarks.serving.servers import judou, rival

CLIENTS = (1, 4, 16, 64, MANY_CLIENTS)
# The largest batch, and the milliseconds to wait for it to fill.
TUNINGS = {
    ("mosec", "on_mosec"): [(64, 1), (128, 1), (256, 1), (128, 10), (256, 10)],
    ("LitServe", "on_litserve"): [
        (128, 0),
        (128, 10),
        (128, 0, "--fast-queue"),
        (128, 10, "--fast-queue"),
        (256, 50, "--fast-queue"),
    ],
}


def peers(bench: Bench) -> Iterator[Finding]:
    best = {peer: _tune(bench, *peer) for peer in TUNINGS}
    with ExitStack() as stack:
        trials = {}
        for contender in [judou(), *(rival(*peer, *tuning) for peer, tuning in best.items())]:
            server = stack.enter_context(contender)
            trials |= {(server.name, n): bench.trial(server, bench.punctuate, n) for n in CLIENTS}
        runs = bench.alternate(dict(sorted(trials.items(), key=lambda trial: trial[0][1])))
    names = dict.fromkeys(name for name, _ in runs)
    plot_latency({name: {n: runs[name, n] for n in CLIENTS} for name in names}, bench.out)

    peaks = {name: max(middle(runs[name, n]) for n in CLIENTS) for name in names}
    figures = ", ".join(f"{name} {peak:,.0f}" for name, peak in peaks.items())
    ratio = peaks.pop("judou") / max(peaks.values())
    yield Finding("Requests a second against the better peer", figures, ratio, at_least=1)
    yield Finding("The peers' best tunings", ", ".join(f"{p[0]} {t}" for p, t in best.items()))
    for n in (1, 16):
        each = (
            f"{name} {middle(runs[name, n]):,.0f} ({middle(runs[name, n], 'p50_ms'):.2f} ms)"
            for name in names
        )
        yield Finding(f"Requests a second (p50) with {n} at a time", ", ".join(each))


def mosec(bench: Bench) -> Iterator[Finding]:
    """Only the peaks, and only against the faster peer."""
    peer = "mosec", "on_mosec"
    tuning = _tune(bench, *peer)
    with judou() as ours, rival(*peer, *tuning) as theirs:
        trials = {each: bench.trial(each, bench.punctuate, MANY_CLIENTS) for each in (ours, theirs)}
        here, there = map(middle, bench.alternate(trials).values())
    figures = f"{here:,.0f} against {there:,.0f}, tuned to {tuning}"
    yield Finding("Requests a second against mosec", figures, here / there, at_least=1)


def echo(bench: Bench) -> Iterator[Finding]:
    with judou() as ours, rival("echo", "echo") as theirs:
        trials = {each: bench.trial(each, bench.punctuate, MANY_CLIENTS) for each in (ours, theirs)}
        working, echoing = map(middle, bench.alternate(trials).values())
    figures = f"{working:,.0f} against {echoing:,.0f}"
    yield Finding("Requests a second against an echo", figures, working / echoing, at_least=0.4)


def _tune(bench: Bench, name: str, module: str) -> tuple:
    def goodput(tuning: tuple) -> float:
        with rival(name, module, *tuning) as server:
            return bench.trial(server, bench.punctuate, MANY_CLIENTS)().goodput

    return max(TUNINGS[name, module], key=goodput)
