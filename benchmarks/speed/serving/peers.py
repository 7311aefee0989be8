"""The same bundle and text code behind mosec, and a server that does no work."""

from collections.abc import Iterator

from benchmarks.speed.serving.bench import MANY_CLIENTS, Bench, Finding, middle
from benchmarks.speed.serving.servers import judou, rival

# The largest batch, and the milliseconds to wait for it to fill.
_MOSEC_TUNINGS = [(64, 1), (128, 1), (256, 1), (128, 10), (256, 10)]


def mosec(bench: Bench) -> Iterator[Finding]:
    yield _against(bench, "mosec", "on_mosec", _MOSEC_TUNINGS)


def echo(bench: Bench) -> Iterator[Finding]:
    yield _against(bench, "a FastAPI route that only echoes", "echo", [()], target=0.38)


def _against(
    bench: Bench, name: str, module: str, tunings: list[tuple], target: float | None = None
) -> Finding:
    def goodput(tuning: tuple) -> float:
        with rival(name, module, *tuning) as server:
            return bench.trial(server, bench.punctuate, MANY_CLIENTS)().goodput

    best = max(tunings, key=goodput) if len(tunings) > 1 else tunings[0]
    with judou() as ours, rival(name, module, *best) as theirs:
        trials = {each: bench.trial(each, bench.punctuate, MANY_CLIENTS) for each in (ours, theirs)}
        here, there = map(middle, bench.alternate(trials).values())
    figures = f"{here:,.0f} against {there:,.0f}" + (f", tuned to {best}" if best else "")
    return Finding(f"Requests a second against {name}", figures, here / there, at_least=target)
