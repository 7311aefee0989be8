"""What every measurement is given, and what it gives back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import TypeVar

from benchmarks.speed.serving.load import Requests, Run, load
from benchmarks.speed.serving.servers import Server
from benchmarks.speed.serving.texts import Texts

_Key = TypeVar("_Key")
_Result = TypeVar("_Result")

MANY_CLIENTS = 256
COMPACT = {"domain": "navigation-compact"}


@dataclass
class Bench:
    texts: Texts
    rounds: int
    seconds: int
    baseline: Path | None

    def __post_init__(self) -> None:
        self.punctuate = Requests.of_texts("/punctuate", self.texts.utterances)
        self.understand = Requests.of_texts("/understand", self.texts.turns)
        self.understand_compact = Requests.of_texts("/understand", self.texts.turns, **COMPACT)

    def alternate(self, trials: Mapping[_Key, Callable[[], _Result]]) -> dict[_Key, list[_Result]]:
        """Take turns, so that a drift in the machine's speed falls on every contender."""
        rounds = [{key: trial() for key, trial in trials.items()} for _ in range(self.rounds)]
        return {key: [each[key] for each in rounds] for key in trials}

    def trial(
        self, server: Server, requests: Requests, clients: int, stretch: int = 1, **options
    ) -> Callable[[], Run]:
        """A slow contender needs its run stretched to answer enough requests."""
        server.sleep()

        def run() -> Run:
            with server.awake(requests.requests[0]):
                seconds = self.seconds * stretch
                return load(server, requests, clients=clients, seconds=seconds, **options)

        return run


@dataclass
class Finding:
    measure: str
    figures: str
    value: float | None = None
    at_least: float | None = None
    at_most: float | None = None

    def row(self) -> str:
        if self.value is None:
            return f"| {self.measure} | {self.figures} | | | |"
        if self.at_least is None and self.at_most is None:
            return f"| {self.measure} | {self.figures} | {self.value:.3g} | | |"
        floor = self.at_most is None
        met = self.value >= self.at_least if floor else self.value <= self.at_most
        target = f"at least {self.at_least:g}" if floor else f"at most {self.at_most:g}"
        cells = self.measure, self.figures, f"{self.value:.3g}", target, "yes" if met else "**no**"
        return f"| {' | '.join(cells)} |"


def middle(runs: Iterable[Run], figure: str = "goodput") -> float:
    return median(getattr(run, figure) for run in runs)
