"""Scoring triples and intents against labelled turns."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

from judou import Pipeline
from judou.results import Triple, Understood
from judou.understanding.tags import OTHER_MEANING
from judou_export.corpora.turns import Turn
from judou_export.metrics import Tally
from judou_export.report import Report

_CALIBRATION_BINS = 10
_THRESHOLDS = (0, 0.5, 0.7, 0.9, 0.97)
_NOTHING_HEARD = "null"
_CONFUSIONS_SHOWN = 8


class Item(NamedTuple):
    slot: str
    action: str
    place: Hashable
    """A value, its meaning or its offsets."""


class Scorecard:
    """Compares turns one by one. Intents count where both the turn and the tagger have one."""

    def __init__(self) -> None:
        self._tally = Tally()
        self._errors: list[tuple[str, str]] = []
        self._confusions: Counter[str] = Counter()
        self._intents: list[tuple[bool, bool]] = []

    def add(
        self, turn: Turn, expected: Iterable[Item], found: Iterable[Item], intent: str | None
    ) -> None:
        want, got = set(expected), set(found)
        self._tally.add(got, want)
        self._confusions.update(_slot_confusions(want, got))
        wrong_intent = bool(intent and turn.intent and intent != turn.intent)
        if intent and turn.intent:
            self._intents.append((not wrong_intent, not wrong_intent and got == want))
        if wrong_intent:
            self._confusions[f"intent {turn.intent} taken for {intent}"] += 1
        if wrong_intent or got != want:
            self._errors.append(
                (_show(turn.text, turn.intent, want), _show(turn.text, intent, got))
            )

    def report(self) -> Report:
        headline, notes = {"accuracy": self._tally.accuracy()} | self._tally.scores(), []
        if self._intents:
            intent, joint = (
                round(100 * fmean(each), 2) for each in zip(*self._intents, strict=True)
            )
            headline |= {"intent": intent, "joint": joint}
            notes.append(f"intent accuracy: {intent:.2f}; with every triple right too: {joint:.2f}")
        if commonest := sorted(self._confusions.items(), key=lambda each: (-each[1], each[0])):
            notes.append("commonest confusions:")
            notes += [f"{count:6}  {name}" for name, count in commonest[:_CONFUSIONS_SHOWN]]
        return Report(headline, self._tally, self._errors, notes)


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


def understand_turns(pipeline: Pipeline, turns: Sequence[Turn], **fields: Any) -> list[Understood]:
    """Send each turn with the dialogue's question, its list and its time, where it has them."""
    requests = [
        {"text": turn.text}
        | ({"now": turn.now} if turn.now else {})
        | ({"expect": [turn.expect]} if turn.expect else {})
        | ({"hints": {turn.expect: turn.hints}} if turn.hints else {})
        for turn in turns
    ]
    return pipeline.understand(requests, **fields)


def evaluate_understanding(
    turns: Sequence[Turn], results: Sequence[Understood], synonyms: Mapping[str, str] = {}
) -> Report:
    """`synonyms` give the right typed values of a file in Rasa's format."""
    card = Scorecard()
    judged: list[tuple[float, bool]] = []
    for turn, result in zip(turns, results, strict=True):
        want, got = _items(turn, result, synonyms)
        card.add(turn, want, got, result.intent.name if result.intent else None)
        judged += [(confidence, item in want) for item, confidence in got.items()]
    report = card.report()
    return replace(report, notes=[*_confidence_notes(judged), *report.notes])


def _items(
    turn: Turn, result: Understood, synonyms: Mapping[str, str]
) -> tuple[set[Item], dict[Item, float]]:
    """Return the right triples, and those that were found with their confidence.

    Where a file says what a value means, that must match. Otherwise positions must, or values.
    """
    typed = {triple.slot for triple in result.semantics if triple.typed}
    canonicals = turn.canonicals or [
        synonyms.get(triple.value) if triple.slot in typed else None for triple in turn.triples
    ]
    places: Sequence[Hashable] = turn.offsets or [triple.value for triple in turn.triples]
    meant = [None if canonical == OTHER_MEANING else canonical for canonical in canonicals]
    want = {
        Item(triple.slot, triple.action, meaning or place)
        for triple, meaning, place in zip(turn.triples, meant, places, strict=True)
    }
    got = {}
    for before, triple in pairwise([None, *result.semantics]):
        # The entry that a position picks follows from it, and files do not repeat it.
        if triple and not (before and before.start == triple.start):
            place = (triple.start, triple.end) if turn.offsets else triple.value
            meaning = next((each for each in meant if each and _means(triple, each)), None)
            got[Item(triple.slot, triple.action, meaning or place)] = triple.confidence
    return want, got


def _means(triple: Triple, meaning: str) -> bool:
    """A time may be given in part, as a date is."""
    if not triple.typed:
        listed = triple.candidates[0].value if triple.resolved_by else triple.value
        return meaning in (listed, str(triple.canonical))
    value = str(triple.typed.value)
    return value.startswith(meaning) if triple.typed.grain else value == meaning


def compare(new: Report, old: Report) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """Return the old errors that a new version mends, and the errors that only it makes."""
    new_errors, old_errors = dict(new.errors), dict(old.errors)
    won = [error for error in old.errors if error[0] not in new_errors]
    return won, [error for error in new.errors if error[0] not in old_errors]


def _show(text: str, intent: str | None, items: Iterable[Item]) -> str:
    triples = sorted(
        f"{action}:{slot}={text[slice(*place)] if isinstance(place, tuple) else place}"
        for slot, action, place in items
    )
    return " ".join([text, *([f"({intent})"] if intent else []), *triples])


def _slot_confusions(want: set[Item], got: set[Item]) -> Iterator[str]:
    extra = {item.place: item for item in got - want}
    for item in want - got:
        if other := extra.pop(item.place, None):
            yield f"{item.action}:{item.slot} taken for {other.action}:{other.slot}"
        elif other := next((each for each in extra.values() if each.slot == item.slot), None):
            del extra[other.place]
            yield f"{item.slot} with other words"
        else:
            yield f"{item.slot} missed"
    yield from (f"{item.slot} where there is none" for item in extra.values())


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
