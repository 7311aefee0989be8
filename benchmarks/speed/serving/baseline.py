"""This checkout against another one, such as the last release."""

from collections.abc import Iterator

from benchmarks.speed.serving.bench import Bench, Finding, middle
from benchmarks.speed.serving.servers import judou


def baseline(bench: Bench) -> Iterator[Finding]:
    if bench.baseline is None:
        yield Finding("Against another checkout", "not run: give --baseline DIR")
        return
    with judou(checkout=bench.baseline) as theirs, judou() as ours:
        trials = {server: bench.trial(server, bench.understand, 1) for server in (ours, theirs)}
        new, old = (middle(runs, "p50_ms") for runs in bench.alternate(trials).values())
    measure = "`/understand` p50 against the baseline, each with its own bundles"
    yield Finding(measure, f"{new:.2f} against {old:.2f} ms", new / old, at_most=0.75)
