"""One JSON object a line, on standard error. Users' text is never among the fields."""

import logging
import os
import random
import re
import sys
import time
import traceback
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from pydantic_core import to_json

_SAFE_ID = re.compile(r"[\w.:-]{1,128}", re.ASCII)

_threshold = logging.getLogger("judou")


def configure_logs(level: str) -> None:
    logging.basicConfig(handlers=[_JsonHandler()], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    _threshold.setLevel(level.upper())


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
        with suppress(OSError):  # a full disk or a closed pipe must not fail requests
            os.write(sys.stderr.fileno(), to_json(line, fallback=str) + b"\n")


def choose_request_id(headers: Iterable[tuple[bytes, bytes]]) -> str:
    for name, value in headers:
        if name == b"x-request-id" and (given := _SAFE_ID.fullmatch(value.decode("latin-1"))):
            return given[0]
    return f"{random.getrandbits(64):016x}"


def trace_of(error: BaseException) -> list[str]:
    """Where an error arose and its class, but not its message, which may quote a user."""
    frames = traceback.extract_tb(error.__traceback__)
    return [*(f"{f.filename}:{f.lineno} {f.name}" for f in frames), type(error).__name__]


@lru_cache(maxsize=1)
def _second(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(second))


class _JsonHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        fields = {"trace": trace_of(error)} if error else {}
        log(record.levelno, record.getMessage().strip(), logger=record.name, **fields)
