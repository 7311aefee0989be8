"""Time `punctuation-large` against the same model in torch, and against the compact one.

It uses one core, and counts processor time. The text is an hour of Mandarin meetings.
"""

import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Annotated

import psutil
import typer
from benchmarks.recordings import UNITS_AN_HOUR
from benchmarks.running_text import load_texts

from judou.runtime.bundle import Bundle
from judou.runtime.manifest import Precision
from judou.runtime.onnx_scorer import OnnxScorer
from judou.runtime.session import Session
from judou.runtime.store import DEFAULT_PUNCTUATOR, LARGE_PUNCTUATOR, list_bundles
from judou.scoring import Scorer, Window, score_whole
from judou.text.units import unit_keys
from judou_export.commands import options

TORCH_UNITS = 3000
ROUNDS = 3


def main(
    model_store: Annotated[Path | None, typer.Option(help="Bundles besides the built-in.")] = None,
    corpora: options.Corpora = None,
) -> None:
    texts = load_texts(corpora, validation=False, sample=2 * UNITS_AN_HOUR)["vcsum"]
    hour = Window(unit_keys("".join(texts))[:UNITS_AN_HOUR], {})
    bundles = list_bundles(model_store, {})
    large, compact = bundles[LARGE_PUNCTUATOR], bundles[DEFAULT_PUNCTUATOR]
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        megabytes = fresh.submit(added_megabytes, large, compact, hour).result()
    served, float_compact = load(large), load(compact, "fp32")
    part = hour.cut(0, TORCH_UNITS)
    in_torch, exported = alternate(timer(torch_model(large), part), timer(served, part))
    slow, fast = alternate(timer(served, hour), timer(float_compact, hour))
    print(f"Times as fast as the same model in torch: {in_torch / exported:.2f}")
    print(f"Seconds for an hour of speech: {slow:.1f}")
    print(f"Times as long as the compact model's float graph: {slow / fast:.1f}")
    print(f"Memory that it adds to a process, MB: {megabytes:.0f}")


def load(bundle: Bundle, precision: Precision | None = None) -> Scorer:
    return OnnxScorer(bundle, Session(bundle, "cpu", 1, precision))


def torch_model(bundle: Bundle) -> Scorer:
    import torch

    from judou_export.models.kinds import NETWORKS
    from judou_export.models.network import TrainingKeys
    from judou_export.recipe import Recipe
    from judou_export.task import Signature

    torch.set_num_threads(1)
    manifest = bundle.manifest
    settings = Recipe.model_validate(manifest.recipe).model
    signature = Signature(manifest.inputs, manifest.heads)
    network = NETWORKS[settings.kind].from_bundle(settings, signature, bundle, TrainingKeys(()))
    network.window_size = manifest.window_size
    return network


def added_megabytes(large: Bundle, compact: Bundle, text: Window) -> float:
    """Return the growth of a process that has run the compact model, once it has run both."""
    scorers = [load(compact)]
    score_whole(scorers[0], [text])
    before = psutil.Process().memory_info().rss
    scorers.append(load(large))
    score_whole(scorers[1], [text])
    return (psutil.Process().memory_info().rss - before) / 1e6


def timer(scorer: Scorer, text: Window) -> Callable[[], float]:
    def seconds() -> float:
        started = time.process_time()
        score_whole(scorer, [text])
        return time.process_time() - started

    return seconds


def alternate(*timers: Callable[[], float]) -> list[float]:
    rounds = [[each() for each in timers] for _ in range(ROUNDS)]
    return [*map(median, zip(*rounds, strict=True))]
