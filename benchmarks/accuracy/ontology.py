"""Score the navigation tagger without an ontology, with one, and with its answers taken out."""

import json
import logging
import shutil
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from judou import Pipeline
from judou_export.corpora.turn_readers.files import read_user_turns
from judou_export.corpora.turns import Turn
from judou_export.corpora.user_files import UserFile
from judou_export.task import hold_out
from judou_export.understanding.evaluation import evaluate_understanding, understand_turns

ONTOLOGY, PLACES = "ontology.json", "lexicon/poi_name.txt"
HELD_OUT_SHARE = 0.1  # as in the navigation recipe


def main(
    data: Annotated[Path, typer.Argument(help="The data folder of Geralt-Targaryen/SLU.")],
    held_out: Annotated[
        bool, typer.Option("--held-out", help="Score validation dialogues, not the test set.")
    ] = False,
    model_store: Annotated[Path | None, typer.Option(help="Bundles besides the built-in.")] = None,
) -> None:
    logging.disable(logging.WARNING)  # the ontology has a slot that the corpus never uses
    file = UserFile(data / ("train.json" if held_out else "development.json"))
    dialogues = read_user_turns(file).dialogues
    turns = [*chain(*(hold_out(dialogues, HELD_OUT_SHARE)[1] if held_out else dialogues))]
    with TemporaryDirectory() as folder:
        reduced = without_answers(data, turns, Path(folder))
        for name, ontology, complete in (
            ("no ontology", None, False),
            ("ontology", data / ONTOLOGY, False),
            ("ontology, answers removed", reduced, False),
            ("complete ontology", data / ONTOLOGY, True),
            ("complete ontology, answers removed", reduced, True),
        ):
            ontologies = {"navigation": ontology} if ontology else {}
            pipeline = Pipeline(
                model_store=model_store, ontologies=ontologies, complete_ontology=complete
            )
            scores = evaluate_understanding(turns, understand_turns(pipeline, turns)).headline
            print(json.dumps({"setting": name, **scores, "turns": len(turns)}))


def without_answers(data: Path, turns: Sequence[Turn], folder: Path) -> Path:
    shutil.copy(data / ONTOLOGY, folder)
    shutil.copytree(data / "lexicon", folder / "lexicon", copy_function=shutil.copyfile)
    (folder / "lexicon").chmod(0o700)  # a mirror may be read-only
    answers = {triple.value for turn in turns for triple in turn.triples}
    places = (data / PLACES).read_text("utf-8").splitlines()
    kept = [place for place in places if place.strip() not in answers]
    (folder / PLACES).write_text("\n".join(kept), "utf-8")
    return folder / ONTOLOGY
