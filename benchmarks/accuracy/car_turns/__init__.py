"""Score the navigation tagger on each kind of turn that a car hears, and on noise."""

from collections import Counter
from pathlib import Path
from random import Random
from typing import Annotated, Literal

import typer
from benchmarks.accuracy.car_turns.scoring import fill_constructions, mistakes, read_turns

from judou import Pipeline
from judou.understanding.intents import OUT_OF_DOMAIN
from judou_export.commands.options import Corpora
from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore

NOISE_STRINGS = 500
COMMON_CHARACTERS = 1000


def main(
    split: Annotated[Literal["validation", "test"], typer.Argument()] = "test",
    corpora: Corpora = None,
    model_store: Path | None = None,
    version: int | None = None,
    errors: Annotated[bool, typer.Option("--errors", help="List the wrong turns.")] = False,
) -> None:
    pipeline = Pipeline(model_store=model_store, pins={"navigation": version} if version else {})
    for title, kinds in (
        ("written turns", read_turns(split)),
        ("held-out constructions", fill_constructions(split)),
    ):
        wrong = {kind: mistakes(pipeline, kind, turns) for kind, turns in kinds.items()}
        reversals = sum(mistake.reverses for own in wrong.values() for mistake in own)
        show(f"{title}, reversed", reversals, sum(map(len, kinds.values())))
        for kind, turns in kinds.items():
            show(f"  {kind}", len(turns) - len(wrong[kind]), len(turns))
            for mistake in wrong[kind] if errors else ():
                print(f"      {mistake.description}{' (reversed)' * mistake.reverses}")
    results = pipeline.understand(noise(Sources(CorpusStore(corpora)), Random(split)))
    taken = sum(bool(each.intent and each.intent.name != OUT_OF_DOMAIN) for each in results)
    show("noise that gets an intent", taken, len(results))


def noise(sources: Sources, random: Random) -> list[str]:
    """Return random strings of a meeting corpus's commonest characters, not of training's list."""
    counts = Counter(filter(is_han, "".join(sources.documents("vcsum-train"))))
    common = [character for character, _ in counts.most_common(COMMON_CHARACTERS)]
    return ["".join(random.choices(common, k=random.randint(6, 16))) for _ in range(NOISE_STRINGS)]


def is_han(character: str) -> bool:
    return "\u4e00" <= character <= "\u9fff"


def show(name: str, count: int, total: int) -> None:
    print(f"{name:34} {count:3} of {total:3} {count / total:6.1%}")
