"""Against the usual way, which is XLM-R in torch."""

from collections.abc import Iterator

from benchmarks.speed.serving.bench import MANY_CLIENTS, Bench, Finding, middle
from benchmarks.speed.serving.load import Run
from benchmarks.speed.serving.servers import judou, rival


def xlm_roberta(bench: Bench) -> Iterator[Finding]:
    with rival("the usual way", "usual") as usual, judou() as compact:
        # One client is enough to keep the usual way's core busy.
        runs = bench.alternate(
            {
                "usual": bench.trial(usual, bench.punctuate, 1, stretch=2),
                "compact": bench.trial(compact, bench.punctuate, MANY_CLIENTS),
                "usual chain": bench.trial(usual, bench.understand, 1),
                "compact chain": bench.trial(compact, bench.understand, 1),
            }
        )
    ours, theirs = middle(runs["compact"]), middle(runs["usual"])
    figures = f"{ours:,.0f} against {theirs:.1f}"
    measure = "Requests a second against XLM-R in a transformers pipeline behind FastAPI"
    yield Finding(measure, figures, ours / theirs, at_least=150)
    measure = "`/understand` p50 against two XLM-R models"
    yield _times_faster(measure, runs["compact chain"], runs["usual chain"], 40)


def _times_faster(measure: str, fast: list[Run], slow: list[Run], target: float) -> Finding:
    ours, theirs = middle(fast, "p50_ms"), middle(slow, "p50_ms")
    figures = f"{ours:.2f} against {theirs:.0f} ms"
    return Finding(f"{measure}, times faster", figures, theirs / ours, at_least=target)
