"""Several workers on one port. One that dies is replaced.

uvicorn's supervisor would not do: it runs only its own `Server`, keeps the port open through a
drain, stops every worker when one replacement cannot start, and leaves them running if killed.
"""

import logging
import multiprocessing
import os
import signal
import socket
import sys
import tempfile
import threading
import time
from multiprocessing.connection import Connection, wait

from judou.errors import JudouError
from judou.monitoring.logs import configure_logs, log
from judou.monitoring.metrics import SHARED_FOLDER_VARIABLE, forget_worker
from judou.server.worker import Worker
from judou.settings import Settings

_RETRY_SECONDS = 5  # before replacing a worker that could not even start
_SPAWN = multiprocessing.get_context("spawn")  # neither threads nor CUDA survive a fork


class _Child:
    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        self._reports, theirs = _SPAWN.Pipe()
        self.process = _SPAWN.Process(target=_run_child, args=(settings, listener, theirs))
        self.process.start()
        theirs.close()

    def start_up_failure(self) -> str | None:
        """Wait until the worker is ready or has given up."""
        try:
            failure: str | None = self._reports.recv()
        except (EOFError, OSError):
            return "a worker died while starting"
        return failure


def supervise(settings: Settings, listener: socket.socket) -> None:
    children: list[_Child] = []
    with _metrics_folder() as folder:
        os.environ[SHARED_FOLDER_VARIABLE] = folder
        try:
            children += (_Child(settings, listener) for _ in range(settings.workers))
            for child in children:
                if failure := child.start_up_failure():
                    raise JudouError(failure)
            while True:
                _replace_dead(children, settings, listener)
        finally:
            for stop in (signal.SIGINT, signal.SIGTERM):
                signal.signal(stop, signal.SIG_IGN)
            listener.close()  # or connections would queue on it after the workers have let go
            for child in children:
                child.process.terminate()
            for child in children:
                child.process.join()


def _metrics_folder() -> tempfile.TemporaryDirectory[str]:
    try:
        return tempfile.TemporaryDirectory(prefix="judou-metrics-")
    except OSError as error:
        raise JudouError(f"several workers need a writable TMPDIR: {error}") from error


def _replace_dead(children: list[_Child], settings: Settings, listener: socket.socket) -> None:
    wait([child.process.sentinel for child in children])
    for index, child in enumerate(children):
        if (status := child.process.exitcode) is None:
            continue
        forget_worker(child.process.pid)
        log(logging.ERROR, "replacing a worker", worker=child.process.pid, exit_status=status)
        children[index] = _Child(settings, listener)
        if failure := children[index].start_up_failure():
            log(logging.ERROR, "a worker could not start", errors=[failure])
            time.sleep(_RETRY_SECONDS)


def _run_child(settings: Settings, listener: socket.socket, parent: Connection) -> None:
    configure_logs(settings.log_level)
    threading.Thread(target=_stop_if_orphaned, args=(parent,), daemon=True).start()
    try:
        worker = Worker(settings, on_ready=lambda: parent.send(None))
    except JudouError as error:
        parent.send(str(error))
        sys.exit(1)
    worker.run([listener])


def _stop_if_orphaned(parent: Connection) -> None:
    wait([parent])  # the parent never writes, so this is the pipe closing
    os.kill(os.getpid(), signal.SIGTERM)
