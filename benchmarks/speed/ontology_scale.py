"""Measure the time and memory that a large ontology adds, on Linux."""

import json
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

from judou import Pipeline
from judou.understanding.matching.sounds import languages

# GB 2312's first level: the 3,755 commonest characters.
CHARACTERS = [
    bytes([row, cell]).decode("gb2312")
    for row in range(0xB0, 0xD8)
    for cell in range(0xA1, 0xFF if row < 0xD7 else 0xFA)
]
KINDS = "路 街 村 镇 小区 花园 广场 大厦 大酒店 火车站 加油站 人民医院 第一中学 人民政府 批发市场"
COMMANDS = ["导航去{}", "我要去{}", "唔該帶我去{}", "{}", "从{other}去{}"]


def main(entries: int = 1_000_000, requests: int = 2000, seed: int = 0) -> None:
    random = Random(seed)
    names = invent_names(entries + requests, random)
    listed, unlisted = names[:entries], names[entries:]
    # A third are listed, a third listed but misheard, and a third not listed.
    meant = [name if at % 3 == 2 else random.choice(listed) for at, name in enumerate(unlisted)]
    texts = [
        random.choice(COMMANDS).format(
            mishear(name, random) if at % 3 == 1 else name, other=random.choice(unlisted)
        )
        for at, name in enumerate(meant)
    ]
    with TemporaryDirectory() as folder:
        file = Path(folder) / "places.txt"
        file.write_text("\n".join(listed), "utf-8")
        for setting, ontology, complete in (
            ("no ontology", None, False),
            ("ontology", file, False),
            ("complete ontology", file, True),
        ):
            # A fresh process for each, so that its peak memory is its own.
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                figures = pool.submit(measure, ontology, complete, texts, meant).result()
            print(json.dumps({"setting": setting, **figures}))


def invent_names(count: int, random: Random) -> list[str]:
    """As in a real gazetteer, a few characters, towns and kinds of place are very common."""
    characters = random.sample(CHARACTERS, len(CHARACTERS))
    weights = list(accumulate(1 / rank for rank in range(10, len(characters) + 10)))

    def word(length: int) -> str:
        return "".join(random.choices(characters, cum_weights=weights, k=length))

    towns = [""] * 300 + [word(2) + random.choice("市县区") for _ in range(300)]
    kinds = KINDS.split()
    names: dict[str, None] = {}
    while len(names) < count:
        names[random.choice(towns) + word(random.randint(2, 4)) + random.choice(kinds)] = None
    return list(names)


def mishear(name: str, random: Random) -> str:
    """Swap one character for another that sounds like it."""
    mandarin, at = languages()[0], random.randrange(len(name))
    sounds = mandarin.phonetic_key("".join(CHARACTERS))
    sound = mandarin.phonetic_key(name[at])
    alike = [c for c, own in zip(CHARACTERS, sounds, strict=True) if own == sound and c != name[at]]
    return name[:at] + random.choice(alike or [name[at]]) + name[at + 1 :]


def measure(
    ontology: Path | None, complete: bool, texts: list[str], meant: list[str]
) -> dict[str, float]:
    started = perf_counter()
    ontologies = {"navigation": ontology} if ontology else {}
    pipeline = Pipeline(device="cpu", ontologies=ontologies, complete_ontology=complete)
    load_seconds = perf_counter() - started
    milliseconds, found = [], []
    for text, name in zip(texts, meant, strict=True):
        started = perf_counter()
        result = pipeline.understand(text)
        milliseconds.append(1000 * (perf_counter() - started))
        found.append(any(triple.value == name for triple in result.semantics))
    percentiles = quantiles(milliseconds, n=100)
    return {
        "load_s": round(load_seconds, 1),
        "p50_ms": round(percentiles[49], 2),
        "p99_ms": round(percentiles[98], 2),
        "resident_mb": megabytes("VmRSS"),
        "peak_mb": megabytes("VmHWM"),
        "misheard_recovered_percent": round(100 * sum(found[1::3]) / len(found[1::3]), 1),
    }


def megabytes(field: str) -> int:
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return round(int(status[field].split()[0]) * 1024 / 1e6)
