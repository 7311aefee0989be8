"""The serving benchmark: `python -m benchmarks.serving [PART]...`. See docs/performance.md."""

import os
import shutil
from pathlib import Path
from typing import Annotated

import typer
from benchmarks.serving import overhead, peers, steadiness
from benchmarks.serving.baseline import baseline
from benchmarks.serving.bench import Bench
from benchmarks.serving.neighbours import neighbours
from benchmarks.serving.servers import CLIENT_CPU, SERVER_CPU
from benchmarks.serving.streams import streams
from benchmarks.serving.texts import Texts
from benchmarks.serving.xlm_roberta import large_model, xlm_roberta
from typer import Argument, BadParameter, Option

PARTS = {
    "start-up": overhead.start_up,
    "capacity": overhead.capacity,
    "xlm-roberta": xlm_roberta,
    "large-model": large_model,
    "mosec": peers.mosec,
    "litserve": peers.litserve,
    "echo": peers.echo,
    "batch": overhead.batch,
    "length": steadiness.length,
    "interference": steadiness.interference,
    "overload": steadiness.overload,
    "memory": steadiness.memory,
    "neighbours": neighbours,
    "streams": streams,
    "baseline": baseline,
}


def main(
    parts: Annotated[list[str] | None, Argument(help=", ".join(PARTS), show_default="all")] = None,
    rounds: Annotated[int, Option(min=1, help="Alternating runs of each contender.")] = 3,
    seconds: Annotated[int, Option(min=1, help="The shortest run.")] = 3,
    corpora: Annotated[
        Path | None, Option(envvar="JUDOU_CORPORA", help="A mirror, instead of downloads.")
    ] = None,
    xlm_roberta: Annotated[
        Path | None, Option(help="A store with an XLM-R punctuator.", show_default="build one")
    ] = None,
    baseline: Annotated[
        Path | None, Option(help="Another checkout of judou, for the part `baseline`.")
    ] = None,
    out: Annotated[Path, Option(help="For a bundle that it builds.")] = Path("runs/benchmark"),
) -> None:
    """Measure the service on one core, with wrk on another, and print a Markdown table."""
    if unknown := set(parts or ()) - set(PARTS):
        raise BadParameter(f"no part is named {unknown.pop()!r}; choose from {', '.join(PARTS)}")
    if CLIENT_CPU == SERVER_CPU or not shutil.which("wrk"):
        raise SystemExit("the benchmark needs two cores, and wrk on the PATH")
    os.sched_setaffinity(0, {CLIENT_CPU})
    out.mkdir(parents=True, exist_ok=True)
    bench = Bench(Texts(corpora), rounds, seconds, xlm_roberta, baseline, out)
    print("| Measure | Figures | Result | Target | Met |\n|---|---|---|---|---|")
    for part in parts or PARTS:
        for finding in PARTS[part](bench):
            print(finding.row(), flush=True)


if __name__ == "__main__":
    typer.run(main)
