"""A seeded fuzzer. It fails an input that crashes, passes a cap on memory or CPU time, or costs
more than in proportion to its size.

Each case is a sample with a few random edits and one or two stretches that can be repeated. It is
run with few repeats and with eight times as many. `FUZZ_SECONDS` asks for a long run with larger
inputs, and `FUZZ_SEED` for other cases.
"""

import itertools
import multiprocessing
import os
import random
import re
import resource
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

Target = Callable[[bytes], object]

AWKWARD_TEXT = [
    *"好啊一十零点第aA1.,:;'-/%@_<>[](){}&#?!。，“「【… \u3000\u200d\ufeff\u0301\u0f73\u1100㎡ﷺ🙂🇭",
    *("<|", "|>", "<i>", "&amp;", "http://", "www.", "a@b", "U.S.", "1,000", "12:30", "百分之"),
]
"""Safe inside a JSON string."""
AWKWARD_SYNTAX = [
    *'"\\\n\r\t\x00\udcff',
    *("\\n", '\\"', "\\ud800", "null", "true", "-1", "1e999", "NaN", "9" * 30, "[]", "{}", '""'),
]

_GROWTH = 8
_MOST_COST_GROWTH = 3 * _GROWTH  # linear cost gives 8, and quadratic 64
_NOISE_SECONDS = 0.1
_MOST_SECONDS = 30
_MOST_MEGABYTES = 600  # of address space, of which each new thread reserves about 70


@dataclass
class Case:
    pieces: list[str]
    """Those at odd positions are repeated."""
    numbered: bool
    """Each copy's numbers are its index, so that keys differ and times rise."""

    def build(self, size: int) -> bytes:
        share = size // (len(self.pieces) // 2)
        text = "".join(
            self._repeat(piece, max(share // len(piece), 1)) if at % 2 else piece
            for at, piece in enumerate(self.pieces)
        )
        return text.encode(errors="surrogateescape")

    def _repeat(self, piece: str, count: int) -> str:
        parts = re.split(r"[0-9]+", piece) if self.numbered else [piece]
        return "".join(str(index).join(parts) for index in range(count))


def fuzz(
    make_target: Callable[[], Target],
    samples: Sequence[bytes],
    *,
    allowed: tuple[type[Exception], ...] = (),
    tokens: Sequence[str] = (),
    cases: int = 60,
    long_sizes: Sequence[int] = (20_000, 200_000),
) -> None:
    """Fail the test unless the target only returns or raises what is `allowed`.

    `make_target` is called once, in a child process, before the caps are set. `tokens` are the
    format's own words. Sizes are in characters.
    """
    if sys.platform != "linux":
        pytest.skip("the cap on memory needs Linux")
    seed, seconds = os.environ.get("FUZZ_SEED", "0"), float(os.environ.get("FUZZ_SECONDS", 0))
    chance = random.Random(seed)
    texts = [sample.decode(errors="surrogateescape") for sample in samples]

    def run_cases() -> None:
        target = make_target()
        _cap_memory()
        trial, began = _Trial(target, allowed, last_input), time.process_time()
        for count in itertools.count():
            if time.process_time() - began > seconds if seconds else count == cases:
                print(f"{count} cases")
                return
            size = chance.choice(long_sizes) if seconds else 16_000
            trial.check(_mutate(chance.choice(texts), tokens, chance), size)

    with tempfile.NamedTemporaryFile(prefix="judou-fuzz-", delete=False) as file:
        last_input = Path(file.name)
    child = multiprocessing.get_context("fork").Process(target=run_cases)
    child.start()
    child.join()
    if child.exitcode:
        cause = "took too long" if child.exitcode == -signal.SIGPROF else "failed; see stderr"
        pytest.fail(f"with FUZZ_SEED={seed}, the input in {last_input} {cause}", pytrace=False)
    last_input.unlink()


@dataclass
class _Trial:
    target: Target
    allowed: tuple[type[Exception], ...]
    last_input: Path

    def check(self, case: Case, size: int) -> None:
        self._seconds(case.build(0))
        small, large = case.build(size // _GROWTH), case.build(size)
        for _ in range(3):  # a busy machine may slow one run, but hardly three
            few, many = self._seconds(small), self._seconds(large)
            if many < max(_NOISE_SECONDS, few * _MOST_COST_GROWTH):
                return
        raise AssertionError(
            f"{len(small)} bytes took {few:.3f} s, but {len(large)} took {many:.3f} s: {case}"
        )

    def _seconds(self, data: bytes) -> float:
        self.last_input.write_bytes(data)  # first, since the process may not survive it
        signal.setitimer(signal.ITIMER_PROF, _MOST_SECONDS)
        began = time.process_time()
        try:
            self.target(data)
        except self.allowed:
            pass
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        return time.process_time() - began


def _cap_memory() -> None:
    cap = psutil.Process().memory_info().vms + _MOST_MEGABYTES * 2**20
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))


def _mutate(text: str, tokens: Sequence[str], chance: random.Random) -> Case:
    for _ in range(chance.choice([0, 0, 0, 1, 3])):
        start, end = _stretch(text, chance)
        new = chance.choice(["", *AWKWARD_SYNTAX, *AWKWARD_TEXT[::4], *tokens])
        text = text[:start] + new + text[chance.choice([start, end]) :]
    pieces, done = [], 0
    for start, end, piece in sorted(_repeatables(text, tokens, chance)):
        if start >= done:
            pieces += text[done:start], piece
            done = end
    return Case([*pieces, text[done:]], numbered=chance.random() < 0.3)


def _repeatables(
    text: str, tokens: Sequence[str], chance: random.Random
) -> Iterator[tuple[int, int, str]]:
    speech = [at for at, character in enumerate(text) if not character.isascii()]
    for _ in range(chance.choice([1, 1, 2])):
        start, end = _stretch(text, chance)
        if (kind := chance.random()) < 0.4 and start < end:
            yield start, end, text[start:end]
            continue
        pool = [*AWKWARD_TEXT, *tokens]
        if kind < 0.9 and speech:
            start = chance.choice(speech) + chance.randrange(2)
        else:
            pool += AWKWARD_SYNTAX
        yield start, start, "".join(chance.choices(pool, k=chance.randint(1, 3)))


def _stretch(text: str, chance: random.Random) -> tuple[int, int]:
    """A few characters, or from one separator to another, which often keeps the syntax."""
    separator = chance.choice([",", "}, ", "\n", "\n\n", " "])
    places = [found.start() for found in re.finditer(separator, text)]
    if len(places) > 1 and chance.random() < 0.7:
        first = chance.randrange(len(places) - 1)
        return places[first], chance.choice(places[first + 1 : first + 3])
    start = chance.randrange(len(text) + 1)
    return start, min(start + chance.randint(1, 8), len(text))
