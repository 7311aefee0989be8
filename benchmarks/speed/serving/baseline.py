"""This checkout against another one, such as the last release."""

from collections.abc import Iterator

from benchmarks.speed.serving.bench import MANY_CLIENTS, Bench, Finding, middle
from benchmarks.speed.serving.servers import judou


def baseline(bench: Bench) -> Iterator[Finding]:
    if bench.baseline is None:
        yield Finding("Against another checkout", "not run: give --baseline DIR")
        return
    with judou(checkout=bench.baseline) as theirs:
        models = theirs.get("/models")["models"]
        pins = [f"--pin={model['name']}={model['version']}" for model in models]
        with judou(*pins) as pinned, judou() as ours:
            trials = {}
            for requests in (bench.punctuate, bench.understand):
                for server in (pinned, theirs):
                    trials[requests, server] = bench.trial(server, requests, MANY_CLIENTS)
            for server in (ours, theirs):
                trials["one client", server] = bench.trial(server, bench.understand, 1)
            runs = bench.alternate(trials)
    for route, requests in [("/punctuate", bench.punctuate), ("/understand", bench.understand)]:
        new, old = middle(runs[requests, pinned]), middle(runs[requests, theirs])
        measure = f"`{route}` a second against the baseline, with its bundles"
        yield Finding(measure, f"{new:,.0f} against {old:,.0f}", new / old, at_least=0.97)
    new, old = (middle(runs["one client", server], "p50_ms") for server in (ours, theirs))
    measure = "`/understand` p50 against the baseline, each with its own bundles"
    yield Finding(measure, f"{new:.2f} against {old:.2f} ms", new / old, at_most=1.5)
