"""`train`, `distil` and `onnx`: from a recipe to a bundle."""

from itertools import takewhile
from pathlib import Path
from typing import Annotated

import typer

from judou.runtime.bundle import Bundle, open_bundle
from judou.runtime.manifest import Task
from judou.runtime.models import load_model
from judou.scoring import TAGS
from judou_export.commands import options
from judou_export.corpora.sources import Sources
from judou_export.punctuation.task import PunctuationTask
from judou_export.recipe import USER_DATA, Recipe
from judou_export.recipe_draft import RecipeDraft
from judou_export.understanding.own_domain import ModelChoice, own_domain_recipe
from judou_export.understanding.task import UnderstandingTask
from judou_export.understanding.validation import mean_score, score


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
    stages: Annotated[
        int | None, typer.Option(min=1, help="Write the bundle after so many stages.")
    ] = None,
    resume_from: Annotated[
        Path | None, typer.Option(help="Go on from such a bundle: STORE/NAME/VERSION.")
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
    files = _own_files(data, domain_file) if task == "understanding" else data
    sources = options.training_sources(corpora, files, encoding, model_store)
    if task == "understanding" and name:
        draft = own_domain_recipe(name, sources, domain_file, model, encoder)
    else:
        draft = _draft(recipe or "punctuation-adapted", name, encoder)
        draft = draft.with_fields(domain=domain_file) if domain_file else draft
    settings = {"epochs": epochs, "minutes": minutes, "head_boost": head_boost}
    draft = draft.with_stage_settings(**{key: given for key, given in settings.items() if given})
    if epochs and task == "understanding":  # They overrule the recipe's budget of batches.
        draft = draft.with_stage_settings(batches=None)
    if open_only:
        draft = draft.openly_licensed()
    unfinished = open_bundle(resume_from) if resume_from else None
    if unfinished:
        draft = draft.with_fields(bio_tags=TAGS in unfinished.manifest.heads)
    searched = [draft.with_stage_settings(learning_rate=rate) for rate in learning_rate or ()]
    candidates = [each.build(model_store) for each in searched or [draft]]
    # A user's domain trains in minutes, and its checkpoints are many times its bundle's size.
    _train(
        candidates,
        sources,
        runs,
        model_store,
        stages=stages,
        unfinished=unfinished,
        keep_checkpoints=task != "understanding",
    )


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
    bundle = open_bundle(teacher)
    sources = options.training_sources(corpora, data, encoding, model_store)
    draft = _draft(recipe, name).with_fields(bio_tags=TAGS in bundle.manifest.heads)
    _train([draft.build(model_store)], sources, runs, model_store, teacher=bundle)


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

    draft = _draft(recipe, name, encoder)
    note = "It is untrained." if untrained else "Its training may have been cut short."
    description = f"{draft.fields.get('description', '')} {note}"
    chosen = draft.with_fields(description=description).build(model_store)
    sources = options.training_sources(corpora, data, encoding, model_store)
    experiment = Experiment(chosen, sources, runs)
    model = experiment.untrained(chosen) if untrained else experiment.best_so_far(chosen)
    bundle = write_bundle(chosen, experiment.task, model, model_store, validate=not untrained)
    typer.echo(bundle.folder)


def _own_files(data: list[str] | None, domain_file: str | None) -> list[str]:
    """Without labelled turns, the domain file's templates stand in for them."""
    if not data and not domain_file:
        raise typer.BadParameter("give labelled turns, or --domain-file", param_hint="--data")
    first, *others = data or [str(domain_file)]
    return [first, *(f"{USER_DATA}-{number}={file}" for number, file in enumerate(others, 2))]


def _draft(source: str, name: str | None, encoder: str | None = None) -> RecipeDraft:
    draft = RecipeDraft.read(source)
    draft = draft.with_fields(name=name) if name else draft
    return draft.with_encoder(encoder) if encoder else draft


def _train(
    candidates: list[Recipe],
    sources: Sources,
    runs: Path,
    store: Path,
    *,
    teacher: Bundle | None = None,
    stages: int | None = None,
    unfinished: Bundle | None = None,
    keep_checkpoints: bool = True,
) -> None:
    """Train each candidate, and write the bundle of the one that scores best on validation data."""
    from judou_export.bundling import write_bundle
    from judou_export.experiment import Experiment

    store.mkdir(parents=True, exist_ok=True)  # This should fail now, and not after hours.
    experiment = Experiment(candidates[0], sources, runs, teacher, unfinished)
    task, wanted = experiment.task, candidates[0].stages[:stages]
    if candidates[0].folds and isinstance(task, UnderstandingTask):
        tried = ((experiment.cross_validate(each), each) for each in candidates)
        task.cross_validated, chosen = max(tried, key=lambda each: mean_score(score(each[0])))
        candidates = [chosen]
    # Only the stages before any that learns the held-out turns can be scored on them.
    scorable = len([*takewhile(lambda stage: not stage.with_held_out, wanted)]) or len(wanted)
    results = ((experiment.train(each, scorable), each) for each in candidates)
    trained, best = max(results, key=lambda result: result[0].score)
    report = task.report(trained.network) if isinstance(task, UnderstandingTask) else None
    if learns_all := scorable < len(wanted):
        trained = experiment.train(best, stages)
    # With no turn left to check them on, a model gets no int8 or fp16 graph.
    bundle = write_bundle(
        best, task, trained.network, store, record=trained.record, fp32_only=learns_all
    )
    if not keep_checkpoints:
        experiment.remove_checkpoints()
    if report:
        how = "By cross-validation" if best.folds else "On the held-out turns"
        later = " (the model then learnt every turn)" if learns_all or best.folds else ""
        typer.echo(f"{how}{later}:", err=True)
        report.show(errors=False, stderr=True)
    if experiment.start and isinstance(task, PunctuationTask):
        _show_change(task, experiment.start, bundle)
    typer.echo(bundle.folder)


def _show_change(task: PunctuationTask, old: Bundle, new: Bundle) -> None:
    before, after = (task.f1_by_corpus(load_model(bundle)) for bundle in (old, new))
    typer.echo(f"F1 on held-out text, of {old.id} and then of {new.id}:", err=True)
    for corpus in before:
        typer.echo(f"  {corpus}: {before[corpus]:.1f} -> {after[corpus]:.1f}", err=True)
