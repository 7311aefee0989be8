"""What every request passes through: its id, its problem document, its log line and metrics."""

import logging
from collections.abc import Mapping
from time import perf_counter

from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from judou.api.errors import ErrorType, as_api_error
from judou.api.routes import Operation
from judou.api.service import Service
from judou.monitoring import metrics
from judou.monitoring.logs import choose_request_id, log, trace_of
from judou.runtime.queue import AbandonedError

QUIET_ROUTES = frozenset({"/healthz", "/readyz", "/metrics"})

_CLIENT_HUNG_UP = 499  # nginx's code; only the log and the metrics see it


class RequestLogger:
    """Calls the `shortcuts` itself, since a framework's layers cost as much as a short text."""

    def __init__(self, app: ASGIApp, service: Service, shortcuts: Mapping[str, Operation]) -> None:
        self._app = app
        self._service = service
        self._shortcuts = shortcuts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began = perf_counter()
        self._service.just_admitted = 0
        request_id = scope["judou.request_id"] = choose_request_id(scope["headers"])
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
        return error_response(request, error)


def error_response(request: Request, error: Exception) -> Response:
    api_error = as_api_error(error)
    metrics.refusals(api_error.type.slug).inc()
    if api_error.type is ErrorType.INTERNAL_ERROR:
        request_id = request.scope["judou.request_id"]
        log(logging.ERROR, "request failed", request_id=request_id, trace=trace_of(error))
    return api_error.response()


def _record(request_id: str, route: str, status: int, seconds: float) -> None:
    metrics.requests(route, status).inc()
    if route in QUIET_ROUTES:
        return
    if status == 200:
        metrics.request_seconds(route).observe(seconds)
    ms = round(seconds * 1000, 2)
    log(logging.INFO, "request", request_id=request_id, route=route, status=status, ms=ms)
