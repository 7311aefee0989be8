"""Load from wrk, on a core of its own."""

import json
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed.serving.servers import CLIENT_CPU, Server, pinned


class Requests:
    """What wrk sends. Each run on a server goes on from where its last one stopped."""

    def __init__(self, requests: Iterable[tuple[str, object]]) -> None:
        self.requests = list(requests)
        self.sent: dict[Server, int] = {}
        self.lines = "".join(
            f"{path}\t{json.dumps(body, ensure_ascii=False)}\n" for path, body in self.requests
        )

    @classmethod
    def of_texts(cls, path: str, texts: Iterable[str], **fields: object) -> "Requests":
        return cls((path, {"text": text} | fields) for text in texts)


@dataclass
class Run:
    seconds: float
    statuses: dict[str, int]
    socket_errors: int
    p50_ms: float
    p99_ms: float
    loop_cpu: float
    lanes_cpu: float

    @property
    def answered(self) -> int:
        return sum(self.statuses.values())

    @property
    def goodput(self) -> float:
        return self.statuses.get("200", 0) / self.seconds


def load(
    server: Server,
    requests: Requests,
    *,
    clients: int,
    seconds: int,
    rate: float = 0,
    allowed: Iterable[int] = (200,),
) -> Run:
    """Keep `clients` connections busy, or with a `rate`, send that many requests a second."""
    options = ["-t1", f"-c{clients}", f"-d{seconds}s", "--timeout", "60s"]
    start = requests.sent.get(server, 0)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        print(requests.lines, end="", file=file, flush=True)
        script = ["-s", Path(__file__).with_suffix(".lua"), server.url, "--", file.name]
        command = pinned(CLIENT_CPU, "wrk", *options, *script, start, rate)
        before = server.cpu_seconds()
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    loop, lanes = (now - then for now, then in zip(server.cpu_seconds(), before, strict=True))
    run = Run(**json.loads(output.splitlines()[-1]), loop_cpu=loop, lanes_cpu=lanes)
    requests.sent[server] = start + run.answered
    if run.socket_errors or not run.answered or set(map(int, run.statuses)) - set(allowed):
        raise RuntimeError(f"{server.name} failed under load: {run}")
    return run
