"""Train, export, serve and time on CUDA, with nothing to download.

Each model is served on the CPU and then on the GPU. It fails if a step leaves the GPU, or if the
answers differ. `--device cpu` rehearses every step without one.
"""

import json
import os
import time
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from importlib.metadata import version
from io import StringIO
from itertools import count, cycle, islice, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal, NamedTuple
from urllib.request import Request, urlopen

import regex
import torch
import typer
from tests.export.recipes import write_checkpoint, write_recipe
from tests.servers import running_server

from judou.runtime.bundle import open_bundle
from judou_export.cli import app

SENTENCES = [
    form.format(opening, place)
    for form, opening, place in product(
        ("喂，{}帶我去{}啦。", "{}導航去{}好唔好？"),
        ("", "唔該", "麻煩你", "而家"),
        ("旺角", "中環", "機場", "沙田", "火車站", "人民醫院", "海洋公園", "銅鑼灣"),
    )
]
SPOKEN = [regex.sub(r"\p{P}", "", sentence) for sentence in SENTENCES]
LEAST_AGREEMENT = 0.95
"""fp16 and int8 may each tip a close call."""


class Served(NamedTuple):
    graphs: str
    answers: list[object]
    texts_a_second: float


def train(family: str, device: str) -> Path:
    """Train a tiny punctuator. Its export checks each graph against torch."""
    Path("text.txt").write_text("\n".join(SENTENCES), "utf-8")
    model = () if family == "bilstm" else (write_checkpoint(family),)
    command = f"train {write_recipe('punctuation', *model)} --data text.txt --model-store {family}"
    allocations, started = cuda_allocations(), time.monotonic()
    with redirect_stdout(StringIO()) as output:
        app(command.split(), standalone_mode=False)
    if device == "cuda" and cuda_allocations() == allocations:
        raise SystemExit(f"{family} did not train on the GPU")
    graphs = open_bundle(Path(output.getvalue().split()[-1])).manifest.graphs
    print(
        f"Trained {family} and exported {', '.join(graphs)} in {time.monotonic() - started:.0f} s"
    )
    return Path(family).resolve()


def cuda_allocations() -> int:
    return int(torch.cuda.memory_stats().get("allocation.all.allocated", 0))


def serve(store: Path | None, route: str, device: str, seconds: float) -> Served:
    with running_server("--device", device, *(("--model-store", store) if store else ())) as server:
        models = call(f"{server.url}/models")["models"]
        if {model["device"] for model in models} != {device}:
            raise SystemExit(f"not every model is served on {device}")
        url = f"{server.url}{route}/batch"
        results = call(url, items=[{"text": text} for text in SPOKEN])["results"]
        texts, done, started = unseen_texts(), 0, time.monotonic()
        while (elapsed := time.monotonic() - started) < seconds:
            done += len(call(url, items=[{"text": text} for text in islice(texts, 64)])["results"])
    answers: list[object] = [
        (each["text"], [(triple["slot"], triple["value"]) for triple in each.get("semantics", ())])
        for each in results
    ]
    return Served(
        ", ".join(sorted({model["precision"] for model in models})), answers, done / elapsed
    )


def unseen_texts() -> Iterator[str]:
    return (f"{text}{number}號" for text, number in zip(cycle(SPOKEN), count()))


def call(url: str, **body: object) -> Any:
    data = json.dumps(body).encode() if body else None
    with urlopen(Request(url, data, {"Content-Type": "application/json"}), timeout=60) as reply:
        return json.load(reply)


def main(
    device: Literal["cuda", "cpu"] = "cuda",
    seconds: Annotated[float, typer.Option(min=0.1, help="Of load on each server.")] = 5,
) -> None:
    if device == "cpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    elif not torch.cuda.is_available():
        raise SystemExit("torch finds no GPU; check the driver, or rehearse with --device cpu")
    hardware = torch.cuda.get_device_name() if device == "cuda" else "No GPU"
    runtime = "onnxruntime-gpu" if device == "cuda" else "onnxruntime"
    print(f"{hardware}, torch {torch.__version__}, {runtime} {version(runtime)}")
    agreements = []
    with TemporaryDirectory() as folder:
        with chdir(folder):
            stores = {family: train(family, device) for family in ("bilstm", "bert")}
        print(f"\n| Models | Route | Graphs | Same answers | Texts a second on {device} | On cpu |")
        print("|---|---|---|---|---|---|")
        checks = [(name, "/punctuate") for name in stores] + [("built-in", "/understand")]
        for name, route in checks:
            on_cpu, checked = (serve(stores.get(name), route, d, seconds) for d in ("cpu", device))
            same = sum(a == b for a, b in zip(on_cpu.answers, checked.answers, strict=True))
            agreements.append(same / len(SPOKEN))
            print(
                f"| {name} | {route} | {checked.graphs} | {same} of {len(SPOKEN)} "
                f"| {checked.texts_a_second:,.0f} | {on_cpu.texts_a_second:,.0f} |"
            )
    if min(agreements) < LEAST_AGREEMENT:
        raise SystemExit(f"Failed: answers on {device} differ from the CPU's")
    print(f"\nPassed on {device}")
