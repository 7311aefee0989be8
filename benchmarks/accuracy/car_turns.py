"""Score a navigation tagger on the turns of writers whom it has not read, and on noise."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import Annotated, Literal

import regex
import typer

from judou import Pipeline
from judou.results import Understood
from judou.understanding.intents import OUT_OF_DOMAIN
from judou.understanding.tags import DENY
from judou.values.quantities import read_ordinal
from judou.values.wording import fold_value
from judou_export.corpora.registry import WRITTEN
from judou_export.corpora.turn_readers.written import read_written_turns
from judou_export.corpora.turns import Turn
from judou_export.understanding.evaluation import evaluate_understanding, understand_turns

PLACE_SLOTS = {"终点名称", "终点目标", "起点名称", "途经点名称", "poi名称", "poi目标"}
NOISE_STRINGS = 1000
COMMON_CHARACTERS = 300


def main(
    split: Annotated[Literal["validation", "test"], typer.Argument()] = "test",
    domain: str = "navigation",
    model_store: Path | None = None,
    errors: Annotated[bool, typer.Option("--errors", help="List the wrong turns.")] = False,
) -> None:
    pipeline = Pipeline(model_store=model_store)
    checks: dict[str, dict[str, Callable[[Turn, Understood], bool]]] = {
        "sense": {"wanted_places": has_wanted_places, "unwanted_place": has_unwanted_place},
        "lists": {"right_entry": picks_right_entry},
    }
    spoken = []
    for file in sorted((WRITTEN / f"navigation-{split}").glob("*.turns")):
        spoken += (turns := read_written_turns(file.read_text("utf-8")).turns)
        results = understand_turns(pipeline, turns, domain=domain)
        report = evaluate_understanding(turns, results)
        scores = {"turns": len(turns), "wholly_right": report.headline["joint"]}
        for name, check in checks.get(file.stem, {}).items():
            scores[name] = percent([*map(check, turns, results)])
        print(file.stem, json.dumps(scores))
        for expected, got in report.errors if errors else ():
            print(f"  - {expected}\n  + {got}")
    results = pipeline.understand(noise(spoken, Random(split)), domain=domain)
    taken = percent([bool(each.intent and each.intent.name != OUT_OF_DOMAIN) for each in results])
    print("noise", json.dumps({"turns": len(results), "gets_an_intent": taken}))


def has_wanted_places(turn: Turn, result: Understood) -> bool:
    """Whether just the wanted places are informed, word for word. The others may be left out."""
    wanted, found = (
        {each.value for each in triples if each.action != DENY and each.slot in PLACE_SLOTS}
        for triples in (turn.triples, result.semantics)
    )
    return wanted == found


def has_unwanted_place(turn: Turn, result: Understood) -> bool:
    """Whether an informed place has no word in common with those that are wanted."""
    labelled = zip(turn.triples, turn.offsets or (), strict=True)
    wanted = {at for triple, span in labelled if triple.action != DENY for at in range(*span)}
    return any(
        each.action != DENY
        and each.slot in PLACE_SLOTS
        and wanted.isdisjoint(range(each.start, each.end))
        for each in result.semantics
    )


def picks_right_entry(turn: Turn, result: Understood) -> bool:
    """Whether just the right entries are chosen and refused, by name or by position."""
    expected = set()
    for triple, entry in zip(turn.triples, turn.canonicals or (), strict=True):
        position = read_ordinal(fold_value(triple.value)) if triple.slot == "序列号" else None
        if position and abs(position) <= len(turn.hints):
            entry = turn.hints[position - (position > 0)]
        if entry in turn.hints:
            expected.add((triple.action, entry))
    found = {
        (each.action, each.candidates[0].value)
        for each in result.semantics
        if each.resolved_by == "hint"
    }
    return found == expected and bool(expected)


def noise(turns: Sequence[Turn], random: Random) -> list[str]:
    """Return random strings of the characters that are commonest in a car."""
    counts = Counter(regex.findall(r"\p{Han}", "".join(turn.text for turn in turns)))
    common = [character for character, _ in counts.most_common(COMMON_CHARACTERS)]
    return ["".join(random.choices(common, k=random.randint(6, 16))) for _ in range(NOISE_STRINGS)]


def percent(passed: Sequence[bool]) -> float:
    return round(100 * sum(passed) / len(passed), 1)
