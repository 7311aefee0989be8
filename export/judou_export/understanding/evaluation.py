"""Scoring triples against labelled turns."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from statistics import fmean

from judou.results import Triple, Understood
from judou_export.corpora.turns import Turn
from judou_export.metrics import Tally
from judou_export.report import Report

_CALIBRATION_BINS = 10
_THRESHOLDS = (0, 0.5, 0.7, 0.9, 0.97)
_NOTHING_HEARD = "null"


def run_together(turns: Sequence[Turn], count: int) -> list[Turn]:
    """Join commands, as if said in one breath. Turns without a triple are left out."""
    if count == 1:
        return list(turns)
    commands = [turn for turn in turns if turn.triples and turn.text != _NOTHING_HEARD]
    groups = (commands[start : start + count] for start in range(0, len(commands), count))
    return [
        Turn("".join(t.text for t in group), [triple for t in group for triple in t.triples])
        for group in groups
    ]


def evaluate_understanding(
    turns: Sequence[Turn], understand: Callable[[list[str]], Sequence[Understood]]
) -> Report:
    tally, errors = Tally(), []
    judged: list[tuple[float, bool]] = []
    for turn, result in zip(turns, understand([turn.text for turn in turns]), strict=True):
        want = _expected(turn)
        got = {_item(triple, turn): triple.confidence for triple in result.semantics}
        tally.add(got, want)
        judged += [(confidence, item in want) for item, confidence in got.items()]
        if got.keys() != want:
            errors.append((_show(turn.text, want), _show(result.text, got)))
    headline = {"accuracy": tally.accuracy()} | tally.scores()
    return Report(headline, tally, errors, _confidence_notes(judged))


def _expected(turn: Turn) -> set[tuple[Hashable, ...]]:
    """Where a file gives positions, spans must match; otherwise values must."""
    places: Sequence[Hashable] = turn.offsets or [triple.value for triple in turn.triples]
    return {(t.slot, t.action, place) for t, place in zip(turn.triples, places, strict=True)}


def _item(triple: Triple, turn: Turn) -> tuple[Hashable, ...]:
    place = (triple.start, triple.end) if turn.offsets else triple.value
    return triple.slot, triple.action, place


def _show(text: str, items: Iterable[tuple[Hashable, ...]]) -> str:
    return " ".join([text, *sorted(f"{action}:{slot}={place}" for slot, action, place in items)])


def _confidence_notes(judged: Sequence[tuple[float, bool]]) -> list[str]:
    bins: dict[int, float] = {}
    for confidence, right in judged:
        index = min(int(confidence * _CALIBRATION_BINS), _CALIBRATION_BINS - 1)
        bins[index] = bins.get(index, 0) + confidence - right
    error = 100 * sum(map(abs, bins.values())) / max(len(judged), 1)
    return [f"expected calibration error: {error:.1f} points"] + [
        f"confidence at least {least}: {len(kept) / len(judged):.1%} of triples, "
        f"{fmean(kept):.1%} of them right"
        for least in _THRESHOLDS
        if (kept := [right for confidence, right in judged if confidence >= least])
    ]
