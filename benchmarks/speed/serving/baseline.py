"""This checkout against another one, such as the last release."""

from collections.abc import Iterator

from benchmarks.speed.serving.bench import MANY_CLIENTS, Bench, Finding, middle
from benchmarks.speed.serving.servers import judou


def baseline(bench: Bench) -> Iterator[Finding]:
    if bench.baseline is None:
        yield Finding("Against another checkout", "not run: give --baseline DIR")
        return
    with judou(checkout=bench.baseline) as theirs, judou() as ours:
        trials = {server: bench.trial(server, bench.understand, 1) for server in (ours, theirs)}
        new, old = (middle(runs, "p50_ms") for runs in bench.alternate(trials).values())
        floods = {each: bench.trial(each, bench.punctuate, MANY_CLIENTS) for each in (ours, theirs)}
        here, there = map(middle, bench.alternate(floods).values())
    measure = "`/punctuate` requests a second against the baseline"
    yield Finding(measure, f"{here:,.0f} against {there:,.0f}", here / there, at_least=0.93)
    measure = "`/understand` p50 against the baseline, each with its own bundles"
    yield Finding(measure, f"{new:.2f} against {old:.2f} ms", new / old)
