"""A picture of a run's loss and validation score."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure


def draw_curves(history: Sequence[dict[str, float]], file: Path) -> None:
    figure = Figure(figsize=(8, 3), layout="constrained")
    for column, measure in enumerate(("loss", "validation"), 1):
        axes = figure.add_subplot(1, 2, column, xlabel="epoch", ylabel=measure)
        axes.plot(range(1, len(history) + 1), [epoch[measure] for epoch in history], marker="o")
    figure.savefig(file)
