"""`evaluate`: score a bundle, through the whole pipeline, or an LLM."""

import json
import shlex
from pathlib import Path
from typing import Annotated

import opencc
import typer

from judou import Pipeline
from judou.requests import DEFAULT_DOMAIN
from judou.runtime.bundle import Bundle, open_bundle
from judou.runtime.manifest import Task
from judou.runtime.store import DEFAULT_PUNCTUATOR, find_bundles
from judou.text.marks import FINER_MARKS
from judou.text.modes import Mode
from judou_export.commands import options
from judou_export.corpora.punctuated import is_punctuated, read_flagged
from judou_export.corpora.registry import REGISTRY
from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore
from judou_export.corpora.turn_readers.files import TURN_READERS
from judou_export.corpora.user_files import UserFile
from judou_export.labelling.command import ExtraBody, punctuate_with_llm
from judou_export.model_card import describe_bundle
from judou_export.punctuation import evaluation as punctuation
from judou_export.report import Report
from judou_export.understanding import evaluation as understanding


def evaluate(
    data: Annotated[str, typer.Argument(help="A public corpus's name, or your own file.")],
    *,
    task: Annotated[Task | None, typer.Option(help="What a file is labelled for.")] = None,
    model_store: Annotated[Path | None, typer.Option(help="Bundles besides the built-in.")] = None,
    domain: Annotated[str | None, typer.Option(help="Which tagger to score.")] = None,
    punctuator: Annotated[str, typer.Option(help="Which one to use.")] = DEFAULT_PUNCTUATOR,
    mode: Annotated[Mode, typer.Option(help="What the punctuator is told.")] = "auto",
    join: Annotated[int, typer.Option(min=1, help="Send this many utterances as one.")] = 1,
    simplified: Annotated[
        bool, typer.Option("--simplified", help="Convert punctuated text first.")
    ] = False,
    readable: Annotated[
        bool, typer.Option("--readable", help="Score 、, ！ and capitals instead.")
    ] = False,
    fluent: Annotated[
        bool, typer.Option("--fluent", help="Score the characters that are deleted instead.")
    ] = False,
    ontology: Annotated[Path | None, typer.Option(help="Match values against this file.")] = None,
    complete_ontology: Annotated[
        bool, typer.Option("--complete-ontology", help="The ontology lists every valid value.")
    ] = False,
    endpoint: Annotated[str | None, typer.Option(help="Score the LLM at this URL instead.")] = None,
    model: Annotated[str, typer.Option(help="The LLM's name at --endpoint.")] = "",
    extra_body: ExtraBody = "{}",
    against: Annotated[
        Path | None,
        typer.Option(metavar="BUNDLE", help="Compare a tagger with STORE/NAME/VERSION."),
    ] = None,
    errors: Annotated[bool, typer.Option("--errors", help="List every wrong answer.")] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print only the overall scores, as JSON.")
    ] = False,
    record: Annotated[
        bool, typer.Option("--record", help="Add the scores to the model card.")
    ] = False,
    corpora: options.Corpora = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Print precision, recall and F1 by mark or by slot."""
    files = {} if data in REGISTRY else {data: UserFile(Path(data), encoding)}
    sources = Sources(CorpusStore(corpora), files, for_training=False)
    tagging = (task or _task_of(data, domain)) == "understanding"
    if endpoint and (tagging or record or not model):
        raise typer.BadParameter("--endpoint needs --model and punctuated text, and not --record")
    if (readable or fluent) and (tagging or endpoint or (readable and fluent)):
        raise typer.BadParameter("give --readable or --fluent alone, for a punctuator's bundle")
    if record and ontology:
        raise typer.BadParameter("a model card records scores without an ontology")
    name = domain or DEFAULT_DOMAIN
    if against and not tagging:
        raise typer.BadParameter("only taggers can be compared", param_hint="--against")

    def open_pipeline(store: Path | None, tagger: str, pins: dict[str, int]) -> Pipeline:
        return Pipeline(
            model_store=store,
            punctuator=punctuator,
            pins=pins,
            ontologies={tagger: ontology} if ontology else {},
            complete_ontology=complete_ontology,
            encoding=encoding,
        )

    pipeline = open_pipeline(model_store, name, {})

    def score_tagger(pipeline: Pipeline, tagger: str) -> Report:
        dataset = sources.dataset(data)
        turns = understanding.run_together(dataset.turns, join)
        results = understanding.understand_turns(pipeline, turns, domain=tagger, mode=mode)
        return understanding.evaluate_understanding(turns, results, dataset.synonyms)

    def punctuate(texts: list[str]) -> list[str | None]:
        if endpoint:
            return punctuate_with_llm(texts, endpoint=endpoint, model=model, extra_body=extra_body)
        return [result.text for result in pipeline.punctuate(texts, mode=mode)]

    def restore(texts: list[str]) -> list[str]:
        learnt = [*FINER_MARKS, "capitals"]
        return [result.text for result in pipeline.punctuate(texts, mode=mode, restore=learnt)]

    def clean(texts: list[str]) -> list[str]:
        return [result.text for result in pipeline.punctuate(texts, mode=mode, fluent=True)]

    if tagging:
        report = score_tagger(pipeline, name)
    elif fluent:
        report = punctuation.evaluate_fluency(_flagged(data, sources), clean)
    else:
        texts = punctuation.run_together("\n".join(sources.documents(data)).splitlines(), join)
        if simplified:
            texts = [*map(opencc.OpenCC("t2s").convert, texts)]
        report = (
            punctuation.evaluate_readable(texts, restore)
            if readable
            else punctuation.evaluate_punctuation(texts, punctuate)
        )

    if as_json:
        typer.echo(json.dumps(report.headline))
    else:
        report.show(errors=errors)
    if record:
        bundle = find_bundles(model_store, {}, punctuator)[name if tagging else punctuator]
        flags = {"--simplified": simplified, "--readable": readable, "--fluent": fluent}
        _record(bundle, _arguments(Path(data).name, mode, join, flags), report.headline)
    if against:
        old = open_bundle(against.resolve())
        pins = {old.name: int(old.folder.name)}
        _compare(
            report,
            score_tagger(open_pipeline(old.folder.parents[1], old.name, pins), old.name),
            old.id,
        )


def _compare(new: Report, old: Report, old_id: str) -> None:
    """List the turns that changed, and fail if more were lost than won."""
    won, lost = understanding.compare(new, old)
    for change, errors in (("won", won), ("lost", lost)):
        for expected, got in errors:
            typer.echo(
                f"{change}: {expected}\n  {'was' if change == 'won' else 'now'}: {got}", err=True
            )
    typer.echo(f"against {old_id}: {len(won)} turns won, {len(lost)} lost", err=True)
    if len(lost) > len(won):
        raise typer.Exit(1)


def _task_of(data: str, domain: str | None) -> Task:
    if data in REGISTRY:
        return "punctuation" if is_punctuated(REGISTRY[data]) else "understanding"
    labelled_turns = domain or Path(data).suffix.lower() in TURN_READERS
    return "understanding" if labelled_turns else "punctuation"


def _flagged(data: str, sources: Sources) -> list[tuple[str, list[bool]]]:
    """Flag each line's disfluent characters. Text without such labels should lose none."""
    if data in REGISTRY and (flagged := read_flagged(REGISTRY[data], sources.store)):
        return flagged
    lines = "\n".join(sources.documents(data)).splitlines()
    return [(line, [False] * len(line)) for line in lines]


def _arguments(data: str, mode: Mode, join: int, flags: dict[str, bool]) -> str:
    given = {f"--mode {mode}": mode != "auto", f"--join {join}": join > 1} | flags
    return " ".join([shlex.quote(data), *(option for option, used in given.items() if used)])


def _record(bundle: Bundle, arguments: str, scores: dict[str, float]) -> None:
    recorded = bundle.manifest.scores | {arguments: scores}
    manifest = bundle.manifest.model_copy(update={"scores": recorded})
    describe_bundle(Bundle(bundle.folder, manifest), bundle.name)
