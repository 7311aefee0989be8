"""Train domains as a user would, and score them on turns that they have not seen."""

import json
import resource
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from statistics import fmean, median
from tempfile import TemporaryDirectory
from time import process_time
from typing import Annotated, Literal, TypeAlias

import typer

from judou import Pipeline
from judou_export.commands.options import Corpora
from judou_export.corpora.registry import WRITTEN
from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore
from judou_export.corpora.turn_readers.files import read_user_turns
from judou_export.corpora.turns import Turn
from judou_export.corpora.user_files import UserFile
from judou_export.understanding.evaluation import evaluate_understanding, understand_turns

Split: TypeAlias = tuple[Sequence[Turn], Sequence[Turn]]
"""Turns to train on, and turns to score."""

SHOTS = 5
SURE = 0.9
"""The confidence at which a backend would act on an intent without asking."""
SCORED_AN_INTENT = 60
SAMPLED_INTENTS = [
    ("cais-train", ["GetWeather", "Remind", "GetNews", "PlayPoem"]),
    ("cais-train", ["PlayMusic", "PlayFMCrosstalk", "PlayFMFiction", "PlayFMStory"]),
    ("nlpcc-train", ["navigation.navigation", "phone_call.make_a_phone_call", "music.play"]),
]

main = typer.Typer(help=__doc__, add_completion=False)


@main.command()
def corpus(name: str, corpora: Corpora = None) -> None:
    """Train on a public corpus's training set, and score its test set."""
    sources = Sources(CorpusStore(corpora), for_training=False)
    report([(sources.dataset(f"{name}-train").turns, sources.dataset(name).turns)])


@main.command()
def fewjoint(folder: Path) -> None:
    """Train on each domain's `support` turns, and score its `correct` ones."""

    def read(part: str) -> list[list[Turn]]:
        files = sorted((folder / part).glob("*.json"))
        return [read_user_turns(UserFile(file)).turns for file in files]

    report(zip(read("support"), read("correct"), strict=True))


@main.command()
def hotline(split: Annotated[Literal["validation", "test"], typer.Argument()] = "test") -> None:
    """Train on a written hotline's 70 plain examples, and score its callers' turns."""
    folder = WRITTEN / f"hotlines-{split}"
    [examples], [calls] = folder.glob("*-examples.turns"), folder.glob("*-calls.turns")
    splits = [tuple(read_user_turns(UserFile(file)).turns for file in (examples, calls))]
    report(splits, "--domain-file", str(folder / "domain.toml"))


@main.command()
def samples(corpora: Corpora = None) -> None:
    """Train on a few examples of each label from training sets, to choose between recipes."""
    sources = Sources(CorpusStore(corpora))
    report(few_shots(sources.dataset(name).turns, intents) for name, intents in SAMPLED_INTENTS)


def few_shots(turns: Sequence[Turn], intents: Sequence[str]) -> Split:
    distinct = [*{turn.text: turn for turn in turns if turn.intent in intents}.values()]
    Random(0).shuffle(distinct)
    support, scored = [], []
    shown, asked = Counter[str | None](), Counter[str | None]()
    for turn in distinct:
        labels = [turn.intent, *(triple.slot for triple in turn.triples)]
        if min(shown[label] for label in labels) < SHOTS:
            support.append(turn)
            shown.update(labels)
        elif asked[turn.intent] < SCORED_AN_INTENT:
            scored.append(turn)
            asked[turn.intent] += 1
    return support, scored


def report(splits: Iterable[Split], *options: str) -> None:
    rows = []
    for split in splits:
        with TemporaryDirectory() as folder:
            rows.append(train_and_score(*split, Path(folder), options))
        print(json.dumps(rows[-1]), flush=True)
    print("mean", json.dumps({key: round(fmean(row[key] for row in rows), 2) for key in rows[0]}))


def train_and_score(
    training: Sequence[Turn], scored: Sequence[Turn], folder: Path, options: Sequence[str]
) -> dict:
    (folder / "turns.jsonl").write_text("\n".join(map(as_json, training)), "utf-8")
    command = "train --task understanding --data turns.jsonl --name own --model-store store"
    before = children_cpu_seconds()
    subprocess.run(
        [sys.executable, "-m", "judou_export", *command.split(), *options], cwd=folder, check=True
    )
    cost = {"turns": len(training), "cpu_seconds": round(children_cpu_seconds() - before)}
    pipeline = Pipeline(model_store=folder / "store")
    results = understand_turns(pipeline, scored, domain="own")
    scores = evaluate_understanding(scored, results)
    print(*scores.notes, sep="\n", file=sys.stderr)
    sure = [
        result.intent.name == turn.intent
        for turn, result in zip(scored, results, strict=True)
        if result.intent and result.intent.confidence >= SURE
    ]
    files = [file for file in (folder / "store").rglob("*") if file.is_file()]
    return scores.headline | {
        "sure_percent": round(100 * len(sure) / len(scored), 1),
        "sure_and_right_percent": round(100 * sum(sure) / len(scored), 1),
        "megabytes": round(sum(file.stat().st_size for file in files) / 1e6, 1),
        "p50_ratio": round(
            p50(pipeline, "own", scored) / p50(pipeline, "navigation-compact", scored), 1
        ),
        **cost,
    }


def p50(pipeline: Pipeline, domain: str, turns: Sequence[Turn]) -> float:
    """Return the median CPU time of one turn."""
    seconds = []
    for turn in turns:
        started = process_time()
        pipeline.understand(turn.text, domain=domain)
        seconds.append(process_time() - started)
    return median(seconds)


def as_json(turn: Turn) -> str:
    if turn.offsets is None:
        return json.dumps({"text": turn.text, "intent": turn.intent, "semantic": turn.triples})
    entities = [
        {"entity": triple.slot, "start": start, "end": end}
        for triple, (start, end) in zip(turn.triples, turn.offsets, strict=True)
    ]
    return json.dumps({"text": turn.text, "intent": turn.intent, "entities": entities})


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
