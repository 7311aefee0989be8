"""Measure what 62 requests of 2 MB at once do to a worker's memory, and to a short turn."""

import asyncio
import json
import os
import socket
from collections import Counter
from itertools import cycle
from statistics import median
from time import perf_counter
from typing import Annotated

from benchmarks.speed.serving.bench import Finding
from benchmarks.speed.serving.servers import CLIENT_CPU, Server, judou
from typer import Option

from judou.runtime.store import DEFAULT_PUNCTUATOR

_REQUESTS, _WORDS = 62, 50_000
_SPEECH = "好那我们开始吧今天主要讨论预算招聘和新产品的发布时间大家觉得这个数字合理吗"
_TURN = {"text": "导航去人民广场不要走高速"}
_SECONDS_BETWEEN_TURNS = 0.02


def main(rounds: Annotated[int, Option(min=1, help="Each has a new worker.")] = 3) -> None:
    os.sched_setaffinity(0, {CLIENT_CPU})
    megabytes, usual, worst = [], [], []
    for _ in range(rounds):
        with judou() as server:
            idle = median(asyncio.run(_idle_waits(server)))
            server.forget_peak()
            before = server.megabytes()
            statuses, waits = asyncio.run(_crowd(server))
            megabytes.append(server.megabytes("VmHWM") - before)
        if not statuses[200]:
            raise SystemExit("no large request met the deadline; run this on a quiet machine")
        usual.append(median(waits) / idle)
        worst.append(max(waits) / idle)
        print(
            f"Statuses {dict(statuses)}. {len(waits)} turns waited {median(waits) * 1000:.1f} ms, "
            f"at worst {max(waits) * 1000:.1f}, against {idle * 1000:.1f} on the idle worker."
        )
    print("\n| Measure | Figures | Result | Target | Met |\n|---|---|---|---|---|")
    for measure, figures, target in [
        ("Memory added, MB", megabytes, 300),
        ("A short turn's median wait against an idle worker's", usual, 25),
        ("Its worst wait against an idle worker's median", worst, 25),
    ]:
        each = ", ".join(f"{figure:.3g}" for figure in figures)
        print(Finding(measure, each, median(figures), at_most=target).row())


async def _idle_waits(server: Server) -> list[float]:
    return [await _time_a_turn(server) for _ in range(100)]


async def _crowd(server: Server) -> tuple[Counter[int], list[float]]:
    """Send the large requests, and then one turn after another until all have their answers."""
    spoken = zip(range(_WORDS), cycle(_SPEECH))
    words = [{"word": word, "start": at // 4, "end": at // 4} for at, word in spoken]
    request = _request("/punctuate", {"words": words, "punctuator": DEFAULT_PUNCTUATOR})
    large = asyncio.gather(*(_send(server, request) for _ in range(_REQUESTS)))
    waits = []
    while not large.done():
        waits.append(await _time_a_turn(server))
    return Counter(await large), waits


async def _time_a_turn(server: Server) -> float:
    await asyncio.sleep(_SECONDS_BETWEEN_TURNS)
    began = perf_counter()
    if (status := await _send(server, _request("/understand", _TURN))) != 200:
        raise RuntimeError(f"a turn got status {status}")
    return perf_counter() - began


def _request(path: str, fields: object) -> bytes:
    body = json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode()
    head = f"POST {path} HTTP/1.1\r\nHost: judou\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body


async def _send(server: Server, request: bytes) -> int:
    """Like most clients, send the whole request before reading, and return the reply's status."""
    loop = asyncio.get_running_loop()
    with socket.socket() as connection:
        connection.setblocking(False)
        await loop.sock_connect(connection, ("127.0.0.1", int(server.url.rpartition(":")[2])))
        await loop.sock_sendall(connection, request)
        return int((await loop.sock_recv(connection, 4096)).split()[1])
