"""`train`, `distil` and `onnx`: from a recipe to a bundle."""

from itertools import takewhile
from pathlib import Path
from typing import Annotated

import typer

from judou.runtime.bundle import open_bundle
from judou.runtime.cpus import usable_cpus
from judou.runtime.manifest import Task
from judou.runtime.models import Model, load_model
from judou_export.commands import options
from judou_export.corpora.sources import Sources
from judou_export.recipe import USER_DATA, Recipe, load_recipe
from judou_export.understanding.own_domain import ModelChoice, own_domain_recipe
from judou_export.understanding.task import UnderstandingTask
from judou_export.variations import openly_licensed, with_encoder, with_stage_settings


def train(
    recipe: Annotated[str | None, typer.Argument(help="A built-in name, or a TOML file.")] = None,
    *,
    model_store: options.OutputStore,
    task: Annotated[Task | None, typer.Option(help="Instead of a recipe: learn --data.")] = None,
    data: options.Data = None,
    name: options.Name = None,
    domain_file: Annotated[
        str | None, typer.Option(metavar="TOML", help="Slot types, closed lists and templates.")
    ] = None,
    model: Annotated[
        ModelChoice, typer.Option(help="For --task understanding. `auto` goes by the data's size.")
    ] = "auto",
    encoder: options.Encoder = None,
    learning_rate: Annotated[
        list[float] | None, typer.Option(min=1e-9, help="Repeat it to search on validation data.")
    ] = None,
    epochs: Annotated[int | None, typer.Option(min=1, help="For each stage.")] = None,
    head_boost: Annotated[
        float | None, typer.Option(min=1, help="Multiplies the head's learning rate.")
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(min=0.001, help="A budget for each stage.")
    ] = None,
    open_only: Annotated[
        bool, typer.Option("--open-only", help="Leave out corpora without an open licence.")
    ] = False,
    corpora: options.Corpora = None,
    runs: options.Runs = options.DEFAULT_RUNS,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Train a model and write its bundle. Run the same command again to resume."""
    if (recipe is None) == (task is None):
        raise typer.BadParameter("give either a recipe or --task")
    if task == "understanding" and not name:
        raise typer.BadParameter("a tagger needs its domain's name", param_hint="--name")
    if model != "auto" and task != "understanding":
        raise typer.BadParameter("only --task understanding has a choice", param_hint="--model")
    if model == "compact" and encoder:
        raise typer.BadParameter("the compact model has no encoder", param_hint="--encoder")
    if task == "understanding" and name:
        sources = options.training_sources(corpora, _own_files(data, domain_file), encoding)
        chosen = own_domain_recipe(name, sources, domain_file, model, encoder)
    else:
        sources = options.training_sources(corpora, data, encoding)
        chosen = _recipe(recipe or "punctuation-adapted", name, encoder)
        chosen = chosen.model_copy(update={"domain": domain_file or chosen.domain})
    settings = {"epochs": epochs, "minutes": minutes, "head_boost": head_boost}
    chosen = with_stage_settings(chosen, **{key: given for key, given in settings.items() if given})
    if epochs and task == "understanding":  # they overrule the recipe's budget of batches
        chosen = with_stage_settings(chosen, batches=None)
    if open_only:
        chosen = openly_licensed(chosen)
    searched = [with_stage_settings(chosen, learning_rate=rate) for rate in learning_rate or ()]
    _train(searched or [chosen], sources, runs, model_store)


def distil(
    recipe: options.RecipeName,
    *,
    teacher: Annotated[Path, typer.Option(help="The teacher's folder: STORE/NAME/VERSION.")],
    model_store: options.OutputStore,
    data: options.Data = None,
    name: options.Name = None,
    corpora: options.Corpora = None,
    runs: options.Runs = options.DEFAULT_RUNS,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Train on a teacher bundle's probabilities as well as on the labels."""
    model = load_model(open_bundle(teacher), threads=usable_cpus())
    sources = options.training_sources(corpora, data, encoding)
    _train([_recipe(recipe, name, None)], sources, runs, model_store, model)


def onnx(
    recipe: options.RecipeName,
    *,
    model_store: options.OutputStore,
    untrained: Annotated[
        bool, typer.Option("--untrained", help="Export the starting weights, to time them.")
    ] = False,
    data: options.Data = None,
    name: options.Name = None,
    encoder: options.Encoder = None,
    corpora: options.Corpora = None,
    runs: options.Runs = options.DEFAULT_RUNS,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Write the bundle of a run's best epoch so far, without training any further."""
    from judou_export.bundling import write_bundle
    from judou_export.experiment import Experiment

    chosen = _recipe(recipe, name, encoder)
    experiment = Experiment(chosen, options.training_sources(corpora, data, encoding), runs)
    model = experiment.untrained(chosen) if untrained else experiment.best_so_far(chosen)
    note = "It is untrained." if untrained else "Its training may have been cut short."
    described = chosen.model_copy(update={"description": f"{chosen.description or ''} {note}"})
    bundle = write_bundle(described, experiment.task, model, model_store, validate=not untrained)
    typer.echo(bundle.folder)


def _own_files(data: list[str] | None, domain_file: str | None) -> list[str]:
    """Without labelled turns, the domain file's templates stand in for them."""
    if not data and not domain_file:
        raise typer.BadParameter("give labelled turns, or --domain-file", param_hint="--data")
    first, *others = data or [str(domain_file)]
    return [first, *(f"{USER_DATA}-{number}={file}" for number, file in enumerate(others, 2))]


def _recipe(source: str, name: str | None, encoder: str | None) -> Recipe:
    recipe = load_recipe(source, **({"name": name} if name else {}))
    return with_encoder(recipe, encoder) if encoder else recipe


def _train(
    candidates: list[Recipe],
    sources: Sources,
    runs: Path,
    store: Path,
    teacher: Model | None = None,
) -> None:
    from judou_export.bundling import write_bundle
    from judou_export.experiment import Experiment

    store.mkdir(parents=True, exist_ok=True)  # fail now, not after hours
    experiment = Experiment(candidates[0], sources, runs, teacher)
    results = ((*experiment.train(_scorable(each)), each) for each in candidates)
    model, _, best = max(results, key=lambda result: result[1])
    task = experiment.task
    report = task.report(model) if isinstance(task, UnderstandingTask) else None
    # With no turn left to check them on, a model gets no int8 or fp16 graph.
    if learns_all := _scorable(best) != best:
        model, _ = experiment.train(best)
    bundle = write_bundle(best, task, model, store, fp32_only=learns_all)
    if report:
        later = " (the model then learnt them too)" if learns_all else ""
        typer.echo(f"On the held-out turns{later}:", err=True)
        report.show(errors=False, stderr=True)
    typer.echo(bundle.folder)


def _scorable(recipe: Recipe) -> Recipe:
    """The stages before any that learns the held-out turns."""
    stages = [*takewhile(lambda stage: not stage.with_held_out, recipe.stages)]
    return recipe.model_copy(update={"stages": stages or recipe.stages})
