"""One JSON object a line, on standard error. Users' text is never among the fields."""

import asyncio
import atexit
import logging
import os
import random
import re
import select
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Iterable
from functools import lru_cache

from pydantic_core import to_json

_SAFE_ID = re.compile(r"[\w.:-]{1,128}", re.ASCII)
_MOST_WAITING = 4096  # lines that standard error has not yet taken
_ATOMIC_WRITE = 4096  # bytes that a pipe with any room takes without blocking
_LAST_FLUSH_SECONDS = 1

_threshold = logging.getLogger("judou")


def configure_logs(level: str) -> None:
    logging.basicConfig(handlers=[_JsonHandler()], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    _threshold.setLevel(level.upper())
    atexit.register(_output.flush, _LAST_FLUSH_SECONDS)


def log(level: int, message: str, **fields: object) -> None:
    """Write directly: a `logging` record would cost a tenth of a short request."""
    if _threshold.isEnabledFor(level):
        now = time.time()
        line = {
            "time": f"{_second(int(now))}.{int(now % 1 * 1000):03}Z",
            "level": logging.getLevelName(level).lower(),
            "message": message,
            "pid": os.getpid(),
            **fields,
        }
        _output.write(to_json(line, fallback=str) + b"\n")


def flush_logs() -> None:
    """Write the lines that had to wait, and once they are out, how many were dropped."""
    _output.flush()
    if dropped := _output.take_dropped():
        log(logging.WARNING, "log lines were dropped", count=dropped)


def choose_request_id(headers: Iterable[tuple[bytes, bytes]]) -> str:
    for name, value in headers:
        if name == b"x-request-id" and (given := _SAFE_ID.fullmatch(value.decode("latin-1"))):
            return given[0]
    return f"{random.getrandbits(64):016x}"


def trace_of(error: BaseException) -> list[str]:
    """Where an error arose and its class, but not its message, which may quote a user."""
    frames = traceback.extract_tb(error.__traceback__)
    return [*(f"{f.filename}:{f.lineno} {f.name}" for f in frames), type(error).__name__]


def _has_room(patience: float) -> bool:
    return sys.platform == "win32" or bool(select.select((), (sys.stderr,), (), patience)[1])


@lru_cache(maxsize=1)
def _second(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(second))


class _Output:
    """Standard error, which never blocks the caller, even if nothing reads it."""

    def __init__(self) -> None:
        self._waiting: deque[bytes] = deque()
        self._dropped = 0
        self._lock = threading.RLock()

    def write(self, line: bytes) -> None:
        if len(self._waiting) < _MOST_WAITING:
            self._waiting.append(line)
        else:
            self._dropped += 1
        try:
            loop = asyncio.get_running_loop()
        except RuntimeError:
            self.flush()
        else:
            if len(self._waiting) == 1:  # one write serves a whole batch's lines
                loop.call_soon(self.flush)

    def flush(self, patience: float = 0) -> None:
        with self._lock:
            try:
                while self._waiting and _has_room(patience):
                    lines = self._waiting.popleft()
                    while self._waiting and len(lines) + len(self._waiting[0]) <= _ATOMIC_WRITE:
                        lines += self._waiting.popleft()
                    if rest := lines[os.write(sys.stderr.fileno(), lines[:_ATOMIC_WRITE]) :]:
                        self._waiting.appendleft(rest)
            except (OSError, TypeError, ValueError):  # a full disk, or no standard error at all
                self._waiting.clear()

    def take_dropped(self) -> int:
        if self._waiting:
            return 0
        dropped, self._dropped = self._dropped, 0
        return dropped


_output = _Output()


class _JsonHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        fields = {"trace": trace_of(error)} if error else {}
        log(record.levelno, record.getMessage().strip(), logger=record.name, **fields)
