"""Latency against throughput."""

from collections.abc import Mapping
from pathlib import Path

from benchmarks.serving.bench import middle
from benchmarks.serving.load import Run
from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter


def plot_latency(curves: Mapping[str, Mapping[int, list[Run]]], folder: Path) -> None:
    figure = Figure(figsize=(9, 3.8), dpi=110, layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for panel, percentile in zip(panels, ("p50", "p99"), strict=True):
        for (name, by_clients), marker in zip(curves.items(), "os^", strict=True):
            throughputs = [middle(runs) for runs in by_clients.values()]
            latencies = [middle(runs, f"{percentile}_ms") for runs in by_clients.values()]
            panel.plot(throughputs, latencies, marker=marker, label=name)
        panel.set(title=percentile, xlabel="requests a second", yscale="log", xlim=(0, None))
        panel.yaxis.set_major_formatter(FormatStrFormatter("%g"))
        panel.grid(alpha=0.3)
    panels[0].set(ylabel="latency, ms")
    panels[0].legend(loc="upper left")
    figure.suptitle(f"/punctuate on one core, with {', '.join(map(str, by_clients))} clients")
    figure.savefig(folder / "latency.png")
