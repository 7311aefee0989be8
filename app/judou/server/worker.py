"""One process that serves: it loads the models, listens, and drains when told to stop."""

import asyncio
import gc
import logging
import math
import signal
import socket
import sys
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any

import uvicorn

from judou.api.app import create_app
from judou.api.service import Service
from judou.errors import JudouError
from judou.monitoring.logs import log
from judou.server.connections import Connection
from judou.server.load_shedding import LoadShedder
from judou.server.reloading import Reloader
from judou.server.stream_connections import StreamConnection
from judou.settings import Settings

# These are in seconds.
_DRAIN_MARGIN = 5  # This long after the deadline, every accepted request has its answer.
_KEEP_ALIVE = 75  # A proxy usually waits 60, and it should be the one that closes.
_LEAST_PATIENCE = 5  # With less, a few lost packets would end a connection.
_SWITCH_INTERVAL = 0.001  # A long text's thread keeps the others waiting this long at most.


class Worker(uvicorn.Server):
    def __init__(self, settings: Settings, on_ready: Callable[[], object] = lambda: None) -> None:
        self._reloader = Reloader(settings)
        self._service = Service(settings, self._reloader)
        self._on_ready = on_ready
        load_shedder = LoadShedder(self._service)
        http: Any = partial(Connection, load_shedder=load_shedder, deadline=settings.deadline)
        ws: Any = partial(
            StreamConnection,
            max_message_bytes=settings.max_body_bytes,
            admission=self._service.admission,
        )
        super().__init__(
            uvicorn.Config(
                create_app(self._service),
                http=http,
                lifespan="on",
                ws=ws,
                ws_per_message_deflate=False,
                ws_ping_timeout=None,  # A pong may wait behind messages that were sent ahead.
                log_config=None,
                access_log=False,
                proxy_headers=False,
                server_header=False,
                timeout_keep_alive=_KEEP_ALIVE,
                timeout_lame_duck=settings.drain_delay,
                timeout_graceful_shutdown=math.ceil(settings.deadline) + _DRAIN_MARGIN,
            )
        )

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        sys.setswitchinterval(_SWITCH_INTERVAL)
        gc.freeze()
        self._watcher = asyncio.create_task(self._reloader.watch())
        log(
            logging.INFO,
            "ready",
            url=_url(self.servers[0].sockets[0].getsockname()),
            threads=self._reloader.threads,
            api_key=self._service.settings.api_key is not None,
            **self._reloader.summary(),
        )
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        log(logging.INFO, "draining")
        settings = self._service.settings
        self._service.stop_in(settings.drain_delay + settings.deadline)
        await super().shutdown(sockets)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Unlike uvicorn's, this does not raise the signal again, so a drain ends in status 0."""
        self.force_exit = self.should_exit and sig == signal.SIGINT
        self.should_exit = self._service.draining = True


def bind(host: str, port: int, deadline: float) -> socket.socket:
    """Claim the port at once. Connections are refused until a worker is ready to listen."""
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if hasattr(socket, "TCP_USER_TIMEOUT"):  # Linux drops a client that reads nothing this long
            milliseconds = min(int(max(deadline, _LEAST_PATIENCE) * 1000), 2**31 - 1)
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, milliseconds)
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise JudouError(f"cannot listen on {host} port {port}: {error.strerror}") from error
    return listener


def _url(address: tuple[str, int]) -> str:
    host, port = address[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
