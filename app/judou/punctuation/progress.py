"""Telling a caller how much of a long text has been scored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil
from typing import TypeAlias

from judou.scoring import HeadScores, Scorer, Window

ReportProgress: TypeAlias = Callable[[float], object]

_UNITS_A_REPORT = 4096  # This is enough windows to keep several cores busy.


class Progress:
    """Calls `report` with the share of `total` units that is scored, from 0 to 1."""

    def __init__(self, report: ReportProgress, total: int) -> None:
        self._report, self._total, self._done = report, total, 0

    def watch(self, scorer: Scorer) -> Scorer:
        return _WatchedScorer(scorer, self)

    def advance(self, units: int) -> None:
        self._done += units
        self._report(self._done / self._total)


@dataclass(frozen=True)
class _WatchedScorer:
    scorer: Scorer
    progress: Progress

    @property
    def window_size(self) -> int:
        return self.scorer.window_size

    def score(self, windows: Sequence[Window]) -> list[HeadScores]:
        scores: list[HeadScores] = []
        units = sum(len(window.keys) for window in windows)
        step = ceil(len(windows) * _UNITS_A_REPORT / units) if units else 1
        for start in range(0, len(windows), step):
            part = windows[start : start + step]
            scores += self.scorer.score(part)
            self.progress.advance(sum(len(window.keys) for window in part))
        return scores
