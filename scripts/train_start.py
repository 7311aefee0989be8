"""Train the weights that a user's own domain starts from: `python -m scripts.train_start`."""

import logging

import typer

from judou_export.commands import options
from judou_export.experiment import Experiment
from judou_export.models.checkpoints import han_rows
from judou_export.models.starts import BUILT_IN_STARTS, StartCard, write_start
from judou_export.recipe_draft import load_recipe


def main(corpora: options.Corpora = None, runs: options.Runs = options.DEFAULT_RUNS) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    recipe = load_recipe("many-domains")
    experiment = Experiment(recipe, options.training_sources(corpora, None, "utf-8", None), runs)
    network, _, record = experiment.train(recipe)
    card = StartCard(
        checkpoint=network.settings.checkpoint,
        labels={name: head.labels for name, head in network.signature.heads.items()},
        characters=sorted(han_rows(dict.fromkeys(experiment.task.keys(), 0))),
        corpora=experiment.task.credits,
        training=record,
    )
    write_start(BUILT_IN_STARTS / f"{recipe.name}.npz", network, experiment.untrained(recipe), card)


if __name__ == "__main__":
    typer.run(main)
