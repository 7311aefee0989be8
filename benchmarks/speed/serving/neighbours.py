"""What the costliest requests within the limits do to a short turn, and to memory."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from time import perf_counter, sleep
from urllib.error import HTTPError

from benchmarks.speed.serving.bench import COMPACT, Bench, Finding
from benchmarks.speed.serving.servers import Server, judou
from benchmarks.speed.serving.texts import Texts

from judou.runtime.store import DEFAULT_PUNCTUATOR
from judou.settings import Settings

_CHARACTERS = Settings.model_fields["max_characters"].default
_BYTES = Settings.model_fields["max_body_bytes"].default
_PLACE, _TURN = "终点名称", "导航去官园批发市场\n"


def neighbours(bench: Bench) -> Iterator[Finding]:
    waits, megabytes = {}, {}
    for name, (path, fields) in costly_requests(bench.texts).items():
        body = json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode()
        if len(body) > _BYTES:
            raise ValueError(f"{name} is past the limit on bytes")
        with judou() as server:  # a new one, since a used one would reuse its memory
            server.post("/understand", {"text": _TURN})
            server.forget_peak()
            before, began = server.megabytes(), perf_counter()
            status, waits[name] = _longest_wait(server, path, body)
            seconds, megabytes[name] = perf_counter() - began, server.megabytes("VmHWM") - before
        costs = f"worst wait {waits[name]:.3f} s, {megabytes[name]:.0f} MB"
        yield Finding(f"Beside {name}", f"{status} in {seconds:.1f} s; {costs}")
    for measure, figures, target in [
        ("Worst wait of a short turn beside a costly request, seconds", waits, 0.25),
        ("Most memory that a costly request adds, MB", megabytes, 100),
    ]:
        worst = max(figures, key=figures.get)
        yield Finding(measure, worst, figures[worst], at_most=target)


def costly_requests(texts: Texts) -> dict[str, tuple[str, object]]:
    """Each takes one field, or one pair that multiplies, to its limit.

    They name the compact models, since the others may refuse so much text.
    """
    speech, turns = texts.transcript(_CHARACTERS), _fill("\n".join(texts.turns) + "\n")
    words = [{"word": word, "start": at, "end": at} for at, word in enumerate(speech[:50_000])]
    places = [turn[:8] for turn in texts.turns[:1000]]
    look_alikes = [f"官园批发市{chr(0x4E00 + at)}" for at in range(1000)]
    long_entry = {"value": "官" * 1000, "id": "x" * 1000, "aliases": ["官园批发市场"]}
    entries = [{"value": chr(0x4E00 + at)} for at in range(436)]
    understood = {
        "the longest text": {"text": turns.replace("\n", "")},
        "the most lines": {"text": _fill("导航去家\n")},
        "the most sentences": {"text": _fill("退。")},
        "the most values": {"text": _fill("导航去家")},
        "the most timed words": {"words": words, "punctuator": DEFAULT_PUNCTUATOR},
        "the most hints": {"text": turns, "hints": {_PLACE: places}},
        "hints that all nearly match": {"text": _fill(_TURN), "hints": {"*": look_alikes}},
        "the longest hints": {"text": _fill(_TURN), "hints": {_PLACE: [long_entry] * 99}},
        "the largest reply": {"text": _TURN * 1300, "hints": {_PLACE: [long_entry]}},
        "the most expected slots": {"text": _fill("啊啊啊啊\n"), "expect": ["页码"] * 1000},
    }
    punctuated = {
        "combining marks": {"text": _fill("a" + "\u0f73" * _CHARACTERS)},
        "quotation marks": {"text": "好" + '"' * (_CHARACTERS - 3) + " 好"},
        "the most numbers": {"text": _fill("二十五蚊"), "restore": ["digits"]},
        "invalid words": {"words": [{}] * _CHARACTERS},
        "the most objects": {"text": "好", "other": [{"": "好好"}] * 131_000},
        "the most strings": {"text": "好", "other": ["ab"] * 400_000},
    }
    batch = {"items": [{"text": _fill(_TURN)[:390], "hints": {_PLACE: entries}} | COMPACT] * 256}
    return {
        **{name: ("/understand", fields | COMPACT) for name, fields in understood.items()},
        **{name: ("/punctuate", fields) for name, fields in punctuated.items()},
        "the fullest batch": ("/understand/batch", batch),
    }


def _fill(text: str) -> str:
    return "".join(islice(cycle(text), _CHARACTERS))


def _longest_wait(server: Server, path: str, body: bytes) -> tuple[int, float]:
    """Send turns, one after another, until the large request has its answer."""
    longest = 0.0
    with ThreadPoolExecutor(1) as thread:
        large = thread.submit(server.send, path, body)
        while not large.done():
            began = perf_counter()
            server.post("/understand", {"text": _TURN})
            longest = max(longest, perf_counter() - began)
            sleep(0.01)
    try:
        large.result()
    except HTTPError as error:
        if error.code >= 500:
            raise
        return error.code, longest
    return 200, longest
