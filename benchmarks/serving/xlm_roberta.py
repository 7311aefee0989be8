"""Against the usual way, which is XLM-R in torch."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.serving.bench import MANY_CLIENTS, Bench, Finding, middle
from benchmarks.serving.servers import judou, rival


def xlm_roberta(bench: Bench) -> Iterator[Finding]:
    store = bench.xlm_roberta or _untrained_store(bench.out / "xlm-roberta")
    with (
        rival("the usual way", "usual") as usual,
        judou() as compact,
        judou("--model-store", store) as large,
    ):
        # One client is enough to keep the usual way's core busy.
        runs = bench.alternate(
            {
                "usual": bench.trial(usual, bench.punctuate, 1, stretch=3),
                "compact": bench.trial(compact, bench.punctuate, MANY_CLIENTS),
                "large": bench.trial(large, bench.punctuate, 1, stretch=2),
                "usual chain": bench.trial(usual, bench.understand, 1, stretch=2),
                "compact chain": bench.trial(compact, bench.understand, 1),
            }
        )
    ours, theirs = middle(runs["compact"]), middle(runs["usual"])
    figures = f"{ours:,.0f} against {theirs:.1f}"
    yield Finding("Requests a second against the usual way", figures, ours / theirs, at_least=50)
    for measure, fast, slow, target in [
        ("`/understand` p50 against two XLM-R models", "compact chain", "usual chain", 40),
        ("Our XLM-R bundle's p50 against torch's", "large", "usual", 3),
    ]:
        ours, theirs = middle(runs[fast], "p50_ms"), middle(runs[slow], "p50_ms")
        figures = f"{ours:.2f} against {theirs:.0f} ms"
        yield Finding(f"{measure}, times faster", figures, theirs / ours, at_least=target)


def _untrained_store(store: Path) -> Path:
    if not any(store.glob("punctuation/[0-9]*")):
        export = ["onnx", "punctuation-xlm-roberta", "--untrained", "--model-store", store]
        subprocess.run([sys.executable, "-m", "judou_export", *export], check=True)
    return store
