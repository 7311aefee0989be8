"""Count the model-written sentences that `fluent` gets wrong. Half only look disfluent."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import regex
import typer
from benchmarks.running_text import Validation

from judou import Pipeline
from judou.text.units import unit_keys
from judou_export.corpora.registry import WRITTEN
from judou_export.punctuation.evaluation import strip_marks

# The second file has sentences that a released model got wrong.
_TESTS = ["fluency-test/sentences.txt", "fluency-test/faults.txt"]
_DROPPED = regex.compile(r"\[[^]]*\]")


def main(
    model_store: Path | None = None,
    punctuator: str = "punctuation",
    validation: Validation = False,
    errors: Annotated[bool, typer.Option("--errors", help="List the wrong ones.")] = False,
) -> None:
    pipeline = Pipeline(model_store=model_store, punctuator=punctuator)
    files = ["talk-validation/look-alikes.txt"] if validation else _TESTS
    print(json.dumps({file: _score(pipeline, WRITTEN / file, errors) for file in files}))


def _score(pipeline: Pipeline, file: Path, errors: bool) -> dict[str, float]:
    lines = [line for line in file.read_text("utf-8").splitlines() if line]
    spoken = [strip_marks(regex.sub(r"[][…]", "", line)) for line in lines]
    results = pipeline.punctuate(spoken, fluent=True)
    counts = Counter(wrong=0, lost_a_word=0)
    for line, result in zip(lines, results, strict=True):
        wanted, kept = unit_keys(_DROPPED.sub("", line)), unit_keys(result.text)
        if wanted != kept:
            counts.update(wrong=1, lost_a_word=bool(Counter(wanted) - Counter(kept)))
            if errors:
                print(line, result.text, sep="\t")
    shares = {name: round(100 * count / len(lines), 1) for name, count in counts.items()}
    return {"sentences": len(lines), **shares}
