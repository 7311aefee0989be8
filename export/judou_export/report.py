"""The result of an evaluation, and how it is printed."""

from dataclasses import dataclass, field

from rich.console import Console
from rich.table import Table

from judou_export.metrics import Tally


@dataclass(frozen=True)
class Report:
    headline: dict[str, float]
    tally: Tally
    errors: list[tuple[str, str]]
    """What was expected, and what came out."""
    notes: list[str] = field(default_factory=list)

    def show(self, *, errors: bool, stderr: bool = False) -> None:
        console = Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)
        for expected, got in self.errors if errors else ():
            console.print(f"- {expected}\n+ {got}\n")
        table = Table("", "precision", "recall", "F1", "count", box=None)
        tally = self.tally
        for kind in sorted(tally.expected | tally.predicted, key=str):
            table.add_row(str(kind), *_cells(tally.scores(kind)), str(tally.expected[kind]))
        table.add_row("overall", *_cells(tally.scores()), str(tally.expected.total()))
        console.print(table)
        if "accuracy" in self.headline:
            console.print(f"accuracy: {self.headline['accuracy']:.2f} of {tally.comparisons} turns")
        for note in self.notes:
            console.print(note)


def _cells(scores: dict[str, float]) -> list[str]:
    return [f"{score:.2f}" for score in scores.values()]
