"""Many live streams at once."""

import asyncio
import json
import random
from collections.abc import Iterator
from statistics import quantiles
from time import perf_counter

from benchmarks.speed.serving.bench import Bench, Finding
from benchmarks.speed.serving.servers import judou
from websockets.asyncio.client import connect

_STREAMS = 200
_CHARACTERS_A_MESSAGE = 3
_INTERVAL = _CHARACTERS_A_MESSAGE / 5  # seconds, at five characters a second
_EARLIER_SPEECH = 200  # characters, so that each stream has its full context from the start


def streams(bench: Bench) -> Iterator[Finding]:
    messages = round(3 * bench.rounds * bench.seconds / _INTERVAL)
    length = _EARLIER_SPEECH + messages * _CHARACTERS_A_MESSAGE
    speeches = [bench.texts.transcript(length) for _ in range(_STREAMS)]
    with judou() as server:
        url = f"{server.url.replace('http', 'ws')}/punctuate/stream"
        waits, load = asyncio.run(_speak_all(url, speeches, lambda: sum(server.cpu_seconds())))
    percentiles = quantiles(waits, n=100)
    figures = f"{len(waits):,} messages, p50 {percentiles[49] * 1e3:.1f} ms, {load:.0%} of the core"
    measure = f"p99 of {_STREAMS} streams of five characters a second, ms"
    yield Finding(measure, figures, percentiles[98] * 1e3, at_most=100)


async def _speak_all(url: str, speeches: list[str], cpu_seconds) -> tuple[list[float], float]:
    sockets, chance = [], random.Random(0)
    for speech in speeches:
        sockets.append(socket := await connect(url, proxy=None))
        await _say(socket, speech[:_EARLIER_SPEECH])
    began, cpu_before = perf_counter(), cpu_seconds()
    each = await asyncio.gather(
        *(
            _speak(socket, speech[_EARLIER_SPEECH:], began + chance.uniform(0, _INTERVAL))
            for socket, speech in zip(sockets, speeches, strict=True)
        )
    )
    load = (cpu_seconds() - cpu_before) / (perf_counter() - began)
    await asyncio.gather(*(socket.close() for socket in sockets))
    return [wait for waits in each for wait in waits], load


async def _speak(socket, speech: str, due: float) -> list[float]:
    """A wait runs from when its message was due, so falling behind counts against the service."""
    waits = []
    for at in range(0, len(speech), _CHARACTERS_A_MESSAGE):
        await asyncio.sleep(due - perf_counter())
        await _say(socket, speech[at : at + _CHARACTERS_A_MESSAGE])
        waits.append(perf_counter() - due)
        due += _INTERVAL
    return waits


async def _say(socket, text: str) -> None:
    await socket.send(json.dumps({"text": text}))
    if "committed" not in (answer := json.loads(await socket.recv())):
        raise RuntimeError(f"a stream failed: {answer}")
