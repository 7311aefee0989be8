"""Real `judou serve` processes, for tests."""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

DOCUMENTED_URL = "http://127.0.0.1:8000"

_T = TypeVar("_T")


@dataclass
class Server:
    url: str
    process: subprocess.Popen[bytes]
    output: Path

    @property
    def port(self) -> int:
        return int(self.url.rpartition(":")[2])

    def logs(self, message: str | None = None) -> list[dict[str, Any]]:
        lines = self.output.read_text("utf-8").split("\n")[:-1]
        records = [json.loads(line) for line in lines if line.startswith("{")]
        return [record for record in records if message in (None, record["message"])]


def serve_command(*args: object) -> list[str]:
    return [sys.executable, "-m", "judou", "serve", *map(str, args)]


def environment(env: Mapping[str, object] | None = None) -> dict[str, str]:
    """This process's variables without any settings that they hold, and then `env`."""
    own = {k: v for k, v in os.environ.items() if not k.startswith(("JUDOU_", "OTEL_"))}
    return own | {name: str(value) for name, value in (env or {}).items()}


def examples_in(page: str, language: str = "sh") -> list[str]:
    """Return the fenced examples on a page of the manual."""
    manual = (Path(__file__).parents[1] / "docs" / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", manual, re.DOTALL | re.MULTILINE)


def eventually(condition: Callable[[], _T], seconds: float = 60) -> _T:
    """Return the condition's first true value."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > give_up:
            raise TimeoutError(f"still false after {seconds} seconds")
        time.sleep(0.02)
    return value


@contextmanager
def running_server(*args: object, env: Mapping[str, object] | None = None) -> Iterator[Server]:
    """Run `judou serve ARGS` on a free port, with `env` added to its environment."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = serve_command("--port", port, *args)
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "output")
        with output.open("ab") as sink:
            process = subprocess.Popen(
                command, env=environment(env), stdin=subprocess.DEVNULL, stdout=sink, stderr=sink
            )
        try:
            eventually(lambda: process.poll() is not None or is_listening(port), seconds=300)
            if process.returncode is not None:
                raise RuntimeError(f"judou serve did not start:\n{output.read_text('utf-8')}")
            yield Server(f"http://127.0.0.1:{port}", process, output)
        finally:
            process.terminate()
            try:
                process.wait(40)
            finally:
                process.kill()


def is_listening(port: int) -> bool:
    with socket.socket() as connection:
        return connection.connect_ex(("127.0.0.1", port)) == 0
