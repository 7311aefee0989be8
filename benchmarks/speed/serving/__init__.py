"""Measure the service on one core, with the load generator wrk on another."""

import os
import shutil
from pathlib import Path
from typing import Annotated

from benchmarks.speed.serving import overhead, peers, steadiness
from benchmarks.speed.serving.baseline import baseline
from benchmarks.speed.serving.bench import Bench
from benchmarks.speed.serving.files import files
from benchmarks.speed.serving.neighbours import neighbours
from benchmarks.speed.serving.servers import CLIENT_CPU, SERVER_CPU
from benchmarks.speed.serving.streams import streams
from benchmarks.speed.serving.texts import Texts
from benchmarks.speed.serving.xlm_roberta import xlm_roberta
from typer import Argument, BadParameter, Option

PARTS = {
    "start-up": overhead.start_up,
    "capacity": overhead.capacity,
    "xlm-roberta": xlm_roberta,
    "mosec": peers.mosec,
    "echo": peers.echo,
    "batch": overhead.batch,
    "length": steadiness.length,
    "overload": steadiness.overload,
    "memory": steadiness.memory,
    "neighbours": neighbours,
    "files": files,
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
    baseline: Annotated[
        Path | None, Option(help="Another checkout of judou, for the part `baseline`.")
    ] = None,
) -> None:
    if unknown := set(parts or ()) - set(PARTS):
        raise BadParameter(f"no part is named {unknown.pop()!r}; choose from {', '.join(PARTS)}")
    if CLIENT_CPU == SERVER_CPU or not shutil.which("wrk"):
        raise SystemExit("the benchmark needs two cores, and wrk on the PATH")
    os.sched_setaffinity(0, {CLIENT_CPU})
    bench = Bench(Texts(corpora), rounds, seconds, baseline)
    print("| Measure | Figures | Result | Target | Met |\n|---|---|---|---|---|")
    for part in parts or PARTS:
        for finding in PARTS[part](bench):
            print(finding.row(), flush=True)
