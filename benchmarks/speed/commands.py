"""Time the command and the library on one core and on two, and against another checkout.

Each figure is a whole process, from launch to exit. Run it on an idle machine.
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Annotated, NamedTuple

import typer
from benchmarks.recordings import UNITS_AN_HOUR, whisper_result
from benchmarks.running_text import load_texts
from benchmarks.speed.serving.texts import Texts

from judou.text.units import unit_keys
from judou_export.commands import options

LINES, TURNS = 10_000, 500
_LIBRARY = "import sys, judou; judou.Pipeline().punctuate(open(sys.argv[1]).read().splitlines())"


class Launch(NamedTuple):
    arguments: tuple[str, ...]
    cores: int
    checkout: Path | None = None

    def run(self, folder: Path) -> tuple[float, bytes]:
        cpus = ",".join(map(str, sorted(os.sched_getaffinity(0))[: self.cores]))
        # An installed package has its bytecode, so a checkout is given a place to keep some.
        env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder)}
        env |= {"PYTHONPATH": str(self.checkout.resolve() / "app")} if self.checkout else {}
        command = "taskset", "--cpu-list", cpus, sys.executable, *self.arguments
        began = perf_counter()
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, check=True)
        return perf_counter() - began, done.stdout


def main(
    baseline: Annotated[Path | None, typer.Option(help="Another checkout of judou.")] = None,
    rounds: Annotated[int, typer.Option(min=1, help="Alternating runs of each contender.")] = 3,
    corpora: options.Corpora = None,
) -> None:
    jobs = {
        "One line": ("-m", "judou", "punctuate", "line.txt"),
        "An hour's recording": ("-m", "judou", "punctuate", "hour.json", "--to", "srt"),
        f"A file of {LINES:,} lines": ("-m", "judou", "punctuate", "lines.txt"),
        f"A list of {LINES:,} lines, in the library": ("-c", _LIBRARY, "lines.txt"),
        f"{TURNS} turns to understand": ("-m", "judou", "understand", "turns.txt"),
    }
    print("| Job | Seconds on one core | On two | Times as fast | The baseline's, on one |")
    print("|---|---|---|---|---|")
    with TemporaryDirectory() as name:
        write_inputs(folder := Path(name), corpora)
        for job, arguments in jobs.items():
            launches = [Launch(arguments, 1), Launch(arguments, 2)]
            launches += [Launch(arguments, 1, baseline)] if baseline else []
            runs = [[launch.run(folder) for launch in launches] for _ in range(rounds)]
            if any(alone[1] != shared[1] for alone, shared, *_ in runs):
                raise SystemExit(f"{job}: two cores give another answer than one")
            one, two, *old = (median(run[0] for run in each) for each in zip(*runs, strict=True))
            theirs = "".join(f"{seconds:.2f}" for seconds in old)
            print(f"| {job} | {one:.2f} | {two:.2f} | {one / two:.2f} | {theirs} |", flush=True)


def write_inputs(folder: Path, corpora: Path | None) -> None:
    meetings = load_texts(corpora, validation=False, sample=2 * UNITS_AN_HOUR)["vcsum"]
    speech = "".join(key for key in unit_keys("".join(meetings)) if not key.isascii())
    (folder / "hour.json").write_bytes(whisper_result(speech[:UNITS_AN_HOUR]))
    texts = Texts(corpora)
    for name, lines in {
        "line.txt": texts.utterances[:1],
        "lines.txt": texts.utterances[:LINES],
        "turns.txt": texts.turns[:TURNS],
    }.items():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
