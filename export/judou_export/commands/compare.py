"""`compare`: the punctuation paper's table of encoders by data orders."""

import logging
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from judou import Pipeline
from judou_export.commands import options
from judou_export.corpora.sources import Sources
from judou_export.punctuation.evaluation import evaluate_punctuation
from judou_export.recipe_draft import RecipeDraft

_PAPERS_ENCODERS = [
    "google-bert/bert-base-chinese",
    "google-bert/bert-base-multilingual-uncased",
    "FacebookAI/xlm-roberta-base",
]
_ORDERS = {"written": slice(0, 1), "spoken": slice(1, 2), "written-then-spoken": slice(0, 2)}

logger = logging.getLogger(__name__)


def compare(
    recipe: options.RecipeName = "punctuation-xlm-roberta",
    *,
    minutes: Annotated[float, typer.Option(min=0.001, help="Training time for each stage.")] = 10,
    encoder: Annotated[list[str] | None, typer.Option(help="Instead of the paper's three.")] = None,
    data: options.Data = None,
    corpora: options.Corpora = None,
    runs: options.Runs = options.DEFAULT_RUNS,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Train each encoder on written text, on spoken text, and on both, and print their F1.

    The test set is HKCanCor, one utterance at a time, or the file given as --data test=FILE.
    """
    from judou_export.bundling import write_bundle
    from judou_export.experiment import Experiment

    draft = RecipeDraft.read(recipe).with_stage_settings(minutes=minutes)
    base = draft.build()
    if base.task != "punctuation" or len(base.stages) != 2:
        raise typer.BadParameter("the recipe must have a written and a spoken punctuation stage")
    sources = options.training_sources(corpora, data, encoding)
    tests = Sources(sources.store, sources.files, for_training=False)
    references = tests.documents("test" if "test" in sources.files else "hkcancor")
    experiment = Experiment(base, sources, runs)
    typer.echo(f"| Encoder | {' | '.join(_ORDERS)} |\n|---|---|---|---|")
    for checkpoint in encoder or _PAPERS_ENCODERS:
        row = [checkpoint]
        for order, stages in _ORDERS.items():
            cell = draft.with_encoder(checkpoint).with_fields(stages=draft.stages[stages]).build()
            task, trained = experiment.task, experiment.train(cell).network
            with TemporaryDirectory() as store:
                # Full precision and no tuned thresholds, so that cells differ only in training.
                write_bundle(cell, task, trained, Path(store), validate=False, fp32_only=True)
                pipeline = Pipeline(model_store=store, punctuator=cell.name)
                row.append(f"{_utterance_f1(pipeline, references):.1f}")
            logger.info("%s, %s: F1 %s", checkpoint, order, row[-1])  # a row can take an hour
        typer.echo(f"| {' | '.join(row)} |")


def _utterance_f1(pipeline: Pipeline, references: list[str]) -> float:
    report = evaluate_punctuation(
        references, lambda texts: [r.text for r in pipeline.punctuate(texts, mode="utterance")]
    )
    return report.headline["f1"]
