"""Contenders as processes, all pinned to the same core."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.error import URLError
from urllib.request import ProxyHandler, Request, build_opener

import psutil

CLIENT_CPU, SERVER_CPU = min(os.sched_getaffinity(0)), max(os.sched_getaffinity(0))

_DIRECT = build_opener(ProxyHandler({}))
_GREETING = "/punctuate", {"text": "你好"}
_LONGEST_START = 600  # seconds; XLM-R may have to be downloaded


@dataclass(eq=False)
class Server:
    name: str
    url: str
    process: psutil.Popen
    seconds_to_start: float = 0.0

    def post(self, path: str, body: object) -> bytes:
        return self.send(path, json.dumps(body, ensure_ascii=False).encode())

    def get(self, path: str) -> dict:
        return json.loads(self.send(path, None))

    def send(self, path: str, data: bytes | None) -> bytes:
        request = Request(self.url + path, data, {"Content-Type": "application/json"})
        with _DIRECT.open(request, timeout=600) as reply:
            return reply.read()

    def megabytes(self, field: str = "VmRSS") -> float:
        """Resident memory now, or with `VmHWM`, at its peak."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition(f"{field}:")[2].split()[0]) * 1024 / 1e6

    def cpu_seconds(self) -> tuple[float, float]:
        """Used so far by the main thread, which runs the event loop, and by the other threads."""
        main = next(thread for thread in self.process.threads() if thread.id == self.process.pid)
        on_loop = main.user_time + main.system_time
        return on_loop, sum(self.process.cpu_times()[:2]) - on_loop

    def forget_peak(self) -> None:
        Path(f"/proc/{self.process.pid}/clear_refs").write_text("5")

    def family(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    @contextmanager
    def awake(self, request: tuple[str, object]) -> Iterator["Server"]:
        """Between its runs a server is stopped, since some poll while they are idle.

        A run leaves requests in its lane, which are gone once one more `request` has its answer.
        """
        for process in self.family():
            process.resume()
        yield self
        while not _answers(self, request) and self.process.poll() is None:
            time.sleep(0.1)
        self.sleep()

    def sleep(self) -> None:
        for process in self.family():
            process.suspend()


def pinned(cpu: int, *command: object) -> list[str]:
    return ["taskset", "--cpu-list", str(cpu), *map(str, command)]


def judou(*flags: object, checkout: Path | None = None):
    command = "judou", "serve", "--device", "cpu", *flags, "--port"
    if checkout and not (checkout / "app/judou").is_dir():
        raise SystemExit(f"{checkout} is not a checkout of judou")
    return _running("judou", *command, path=checkout and checkout / "app")


def rival(name: str, module: str, *arguments: object):
    return _running(name, f"benchmarks.rivals.{module}", *arguments, "--port")


@contextmanager
def _running(
    name: str, *module_and_arguments: object, path: Path | None = None
) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = pinned(SERVER_CPU, sys.executable, "-m", *module_and_arguments, port)
    env = {key: value for key, value in os.environ.items() if not key.startswith("JUDOU_")}
    env["OMP_NUM_THREADS"] = "1"
    if path:
        env["PYTHONPATH"] = str(path)
    with tempfile.TemporaryFile() as log:
        began = time.perf_counter()
        process = psutil.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        server = Server(name, f"http://127.0.0.1:{port}", process)
        try:
            while not _answers(server, _GREETING):
                if process.poll() is not None or time.perf_counter() - began > _LONGEST_START:
                    log.seek(0)
                    raise RuntimeError(f"{name} did not start:\n{log.read().decode()}")
                time.sleep(0.02)
            server.seconds_to_start = time.perf_counter() - began
            yield server
        finally:
            with suppress(psutil.NoSuchProcess):
                for member in server.family():
                    member.kill()
            process.wait()


def _answers(server: Server, request: tuple[str, object]) -> bool:
    with suppress(URLError, ConnectionError):
        return bool(server.post(*request))
    return False
