"""Score the navigation tagger on each kind of turn that a car hears."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from benchmarks.accuracy.car_turns.scoring import read_turns, wrong_turns

from judou import Pipeline


def main(
    split: Annotated[Literal["validation", "test"], typer.Argument()] = "test",
    model_store: Path | None = None,
    version: int | None = None,
    errors: Annotated[bool, typer.Option("--errors", help="List the wrong turns.")] = False,
) -> None:
    pipeline = Pipeline(model_store=model_store, pins={"navigation": version} if version else {})
    for kind, turns in read_turns(split).items():
        wrong = wrong_turns(pipeline, kind, turns)
        right = len(turns) - len(wrong)
        print(f"{kind:14} {right:3} of {len(turns):3} {right / len(turns):6.1%}")
        for line in wrong if errors else ():
            print(f"    {line}")
