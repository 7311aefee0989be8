"""What every request passes through: its id, its problem document, its log line and metrics."""

import logging
import random
import re
from collections.abc import Iterable, Mapping
from time import perf_counter

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from judou.api import metrics
from judou.api.logs import log, trace_of
from judou.api.operations import OPERATIONS, Operation
from judou.api.problems import Fault, Refusal, as_refusal
from judou.api.service import Service
from judou.runtime.scheduling import AbandonedError

QUIET_ROUTES = frozenset({"/healthz", "/readyz", "/metrics"})

_SAFE_ID = re.compile(r"[\w.:-]{1,128}", re.ASCII)
_CLIENT_HUNG_UP = 499  # nginx's code; only the log and the metrics see it
_PATHS = frozenset(operation.path for operation in OPERATIONS)
_LARGEST_TURN = 1024  # bytes; a larger body may belong in a lane that has room
_QUEUE_FULL = Refusal(Fault.OVERLOADED, "the queue is full").response()
_QUEUE_FULL_ON_THE_WIRE = b"HTTP/1.1 429 Too Many Requests\r\n%bx-request-id: %%b\r\n\r\n%b" % (
    b"".join(b"%b: %b\r\n" % header for header in _QUEUE_FULL.raw_headers),
    bytes(_QUEUE_FULL.body),
)


class Gateway:
    """Calls the `shortcuts` itself, since a framework's layers cost as much as a short text."""

    def __init__(self, app: ASGIApp, service: Service, shortcuts: Mapping[str, Operation]) -> None:
        self._app = app
        self._service = service
        self._shortcuts = shortcuts
        self._quiet_until = 0.0

    def is_flooded(self) -> bool:
        return self._service.is_flooded() and not self._service.draining

    def turn_away(self, path: str, headers: list[tuple[bytes, bytes]]) -> bytes | None:
        """The whole response to a short POST during a flood, or None for any other request."""
        length = dict(headers).get(b"content-length")
        if path not in _PATHS or length is None or int(length) > _LARGEST_TURN:
            return None
        metrics.refusals(Fault.OVERLOADED.slug).inc()
        metrics.requests(path, Fault.OVERLOADED.status).inc()
        if (now := perf_counter()) > self._quiet_until:  # a line for each would be a second flood
            self._quiet_until = now + 1
            log(logging.WARNING, "turning requests away")
        return _QUEUE_FULL_ON_THE_WIRE % _request_id(headers).encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began = perf_counter()
        request_id = scope["judou.request_id"] = _request_id(scope["headers"])
        status = 500

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id.encode())]
            await send(message)

        try:
            if scope["method"] == "POST" and (operation := self._shortcuts.get(scope["path"])):
                scope["route"] = operation
                response = await respond(operation, Request(scope, receive), self._service)
                await response(scope, receive, send_with_id)
            else:
                await self._app(scope, receive, send_with_id)
        finally:
            route = getattr(scope.get("route"), "path", "other")
            _record(request_id, route, status, perf_counter() - began)


async def respond(operation: Operation, request: Request, service: Service) -> Response:
    try:
        return await operation.respond(request, service)
    except AbandonedError:
        metrics.refusals("abandoned").inc()
        return Response(status_code=_CLIENT_HUNG_UP)
    except Exception as error:
        return refuse(request, error)


def refuse(request: Request, error: Exception) -> Response:
    refusal = as_refusal(error)
    metrics.refusals(refusal.fault.slug).inc()
    if refusal.fault is Fault.INTERNAL_ERROR:
        request_id = request.scope["judou.request_id"]
        log(logging.ERROR, "request failed", request_id=request_id, trace=trace_of(error))
    return refusal.response()


def _request_id(headers: Iterable[tuple[bytes, bytes]]) -> str:
    for name, value in headers:
        if name == b"x-request-id" and (given := _SAFE_ID.fullmatch(value.decode("latin-1"))):
            return given[0]
    return f"{random.getrandbits(64):016x}"


def _record(request_id: str, route: str, status: int, seconds: float) -> None:
    metrics.requests(route, status).inc()
    if route in QUIET_ROUTES:
        return
    if status == 200:
        metrics.request_seconds(route).observe(seconds)
    ms = round(seconds * 1000, 2)
    log(logging.INFO, "request", request_id=request_id, route=route, status=status, ms=ms)
