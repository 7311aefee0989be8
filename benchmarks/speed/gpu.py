"""Train, export and serve on CUDA, then compare every built-in bundle with itself on the CPU.

It downloads XLM-R and the test sets. It fails if a step leaves the GPU, or if a bundle loses more
than a point of F1 there. `--device cpu` rehearses every step, with CUDA's graphs on the CPU.
Punctuators are scored on running text, and taggers on the written navigation test.
"""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Hashable, Sequence
from contextlib import redirect_stdout
from importlib.metadata import version
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal, NamedTuple, TypeAlias

import torch
import typer
from benchmarks.running_text import Sample, load_texts
from tests.servers import running_server

from judou import Pipeline
from judou.runtime.bundle import MANIFEST_FILE, Bundle, open_bundle
from judou.runtime.manifest import Precision
from judou.runtime.store import LARGE_PUNCTUATOR, list_bundles
from judou_export.cli import app
from judou_export.commands.options import Corpora
from judou_export.corpora.sources import Sources
from judou_export.corpora.store import WRITTEN, CorpusStore
from judou_export.corpora.turns import Turn
from judou_export.metrics import Tally
from judou_export.punctuation.evaluation import evaluate_punctuation, strip_marks
from judou_export.understanding.evaluation import evaluate_understanding, understand_turns

Device: TypeAlias = Literal["cuda", "cpu"]

SMOKE_TEST = Path(__file__).parents[2] / "helm/judou/files/smoke_test.py"
MOST_LOST = 1.0
RECIPE = """
name = "{name}"
task = "{task}"
held_out = {{ data = 0.05 }}
model = {{ {model} }}

[[stages]]
corpora = {{ data = 1 }}
epochs = 1
least_batches = {batches}
batches = {batches}
batch_size = 16
learning_rate = {rate}
keep = "last"
"""


class Scored(NamedTuple):
    f1: float
    answers: Sequence[Sequence[tuple[Hashable, ...]]]
    """The marks of each text, or the triples of each turn."""
    seconds: float


def train_both(folder: Path, device: Device, layers: int, batches: int) -> Path:
    """Return a store with XLM-R and a tagger. The export checks their graphs against torch."""
    encoder = (
        'kind = "transformer", checkpoint = "FacebookAI/xlm-roberta-base", '
        f"layers = {layers}, latin_pieces = 1000, int8_only = true"
    )
    bilstm = 'kind = "bilstm", bigram_buckets = 1009'
    store, recipe = folder / "trained", folder / "recipe.toml"
    for name, task, data, model, rate in (
        (LARGE_PUNCTUATOR, "punctuation", WRITTEN / "talk/mandarin-meetings.txt", encoder, 1e-4),
        ("tagger", "understanding", WRITTEN / "navigation/mandarin-commuters.turns", bilstm, 1e-2),
    ):
        recipe.write_text(
            RECIPE.format(name=name, task=task, model=model, batches=batches, rate=rate)
        )
        command = [
            "train",
            recipe,
            "--data",
            data,
            "--model-store",
            store,
            "--runs",
            folder / "runs",
        ]
        allocations, started = cuda_allocations(), time.monotonic()
        with redirect_stdout(StringIO()) as output:
            app([*map(str, command)], standalone_mode=False)
        if device == "cuda" and cuda_allocations() == allocations:
            raise SystemExit(f"{name} did not train on the GPU")
        bundle = open_bundle(Path(output.getvalue().splitlines()[-1]))
        graphs = ", ".join(bundle.manifest.graphs)
        print(f"Trained {bundle.id} and exported {graphs} in {time.monotonic() - started:.0f} s")
    return store


def cuda_allocations() -> int:
    return int(torch.cuda.memory_stats().get("allocation.all.allocated", 0))


def serve(store: Path, device: Device) -> None:
    """The server does not start unless every model runs on the device."""
    with running_server("--device", device, "--model-store", store) as server:
        subprocess.run([sys.executable, SMOKE_TEST, server.url], check=True)


def copy_for_cuda(bundle: Bundle, store: Path) -> Precision:
    """Copy the bundle into `store` with only the graph that CUDA runs, and let the CPU run it."""
    precision: Precision = "fp16" if "fp16" in bundle.manifest.graphs else "fp32"
    graph = bundle.manifest.graphs[precision].model_copy(update={"device": "any"})
    folder = shutil.copytree(bundle.folder, store / bundle.name / bundle.version)
    manifest = bundle.manifest.model_copy(update={"graphs": {precision: graph}})
    (folder / MANIFEST_FILE).write_text(manifest.model_dump_json(), "utf-8")
    return precision


def score_punctuator(pipeline: Pipeline, texts: list[str]) -> Scored:
    spoken, started = [*map(strip_marks, texts)], time.monotonic()
    results = pipeline.punctuate(spoken)
    seconds = time.monotonic() - started
    report = evaluate_punctuation(texts, lambda _: [result.text for result in results])
    marks = [[(mark.mark, mark.offset) for mark in result.marks] for result in results]
    return Scored(report.headline["f1"], marks, seconds)


def score_tagger(pipeline: Pipeline, name: str, turns: list[Turn]) -> Scored:
    pipeline.understand("好", domain=name)  # This loads the tagger.
    started = time.monotonic()
    results = understand_turns(pipeline, turns, domain=name)
    seconds = time.monotonic() - started
    answers = [[(t.action, t.slot, t.value) for t in result.semantics] for result in results]
    return Scored(evaluate_understanding(turns, results).headline["f1"], answers, seconds)


def compare(store: Path, device: Device, texts: list[str], turns: list[Turn]) -> list[str]:
    """Print a row for each built-in bundle, and return those that are worse on the device."""
    bundles = list_bundles(None, {})
    precisions = {name: copy_for_cuda(bundle, store) for name, bundle in bundles.items()}

    def score(bundle: Bundle, source: Path | None, where: Device) -> Scored:
        if bundle.manifest.task == "punctuation":
            pipeline = Pipeline(model_store=source, punctuator=bundle.name, device=where)
            return score_punctuator(pipeline, texts)
        return score_tagger(Pipeline(model_store=source, device=where), bundle.name, turns)

    print("\n| Bundle | CUDA's graph | F1 on the CPU | Its F1 | Agreement | Its speed-up |")
    print("|---|---|---|---|---|---|")
    worse = []
    for name, bundle in bundles.items():
        usual, checked = score(bundle, None, "cpu"), score(bundle, store, device)
        agreement = Tally()
        for got, expected in zip(checked.answers, usual.answers, strict=True):
            agreement.add(got, expected)
        print(
            f"| {bundle.id} | {precisions[name]} on {device} | {usual.f1:.1f} | {checked.f1:.1f} "
            f"| {agreement.scores()['f1']:.1f} | {usual.seconds / checked.seconds:.2f} |"
        )
        if usual.f1 - checked.f1 > MOST_LOST:
            worse.append(name)
    print("\nAgreement is the F1 of the one's marks or triples against the other's.")
    return worse


def main(
    device: Device = "cuda",
    layers: Annotated[int, typer.Option(min=1, help="How many of XLM-R's to train.")] = 7,
    batches: Annotated[int, typer.Option(min=1, help="To train each model on.")] = 200,
    sample: Sample = 30_000,
    corpora: Corpora = None,
) -> None:
    if device == "cpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    elif not torch.cuda.is_available():
        raise SystemExit("torch finds no GPU; check the driver, or rehearse with --device cpu")
    hardware = torch.cuda.get_device_name() if device == "cuda" else "No GPU"
    runtime = "onnxruntime-gpu" if device == "cuda" else "onnxruntime"
    print(f"{hardware}, torch {torch.__version__}, {runtime} {version(runtime)}")
    by_corpus = load_texts(corpora, validation=False, sample=sample)
    texts = [text for corpus in by_corpus.values() for text in corpus]
    sources = Sources(CorpusStore(corpora), for_training=False)
    turns = [*sources.dataset("written-navigation-test").turns]
    with TemporaryDirectory() as name:
        serve(train_both(Path(name), device, layers, batches), device)
        worse = compare(Path(name, "for-cuda"), device, texts, turns)
    if worse:
        raise SystemExit(f"Failed: {', '.join(worse)} lost over {MOST_LOST} of F1 on {device}")
    print(f"\nPassed on {device}")
