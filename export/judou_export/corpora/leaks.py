"""Keeping test and validation text out of training."""

from collections.abc import Iterable, Iterator, Sequence

SHARED_UNITS = 8


class LeakFilter:
    """Spots text that shares eight units in a row with protected text, whatever its spelling."""

    def __init__(self, protected: Iterable[Sequence[str]]) -> None:
        self._runs = {run for keys in protected for run in _runs(keys)}

    def leaks(self, keys: Sequence[str]) -> bool:
        return not self._runs.isdisjoint(_runs(keys))


def _runs(keys: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(keys[shift:] for shift in range(SHARED_UNITS)), strict=False)
