"""What every request gets: an id, a log line and its metrics."""

import logging
from time import perf_counter

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from judou.api.errors import ApiError, ErrorType, as_api_error
from judou.monitoring import metrics
from judou.monitoring.logs import choose_request_id, log, trace_of

QUIET_ROUTES = frozenset({"/healthz", "/readyz", "/metrics"})
LOGGED_STATUS = "judou.logged_status"
"""In the scope of a stream that an error has ended."""

_REQUEST_ID = "judou.request_id"


class RequestLogger:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        began = perf_counter()
        request_id = scope[_REQUEST_ID] = choose_request_id(scope["headers"])
        status = 500 if scope["type"] == "http" else 403  # No route took the WebSocket.

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] in ("http.response.start", "websocket.accept"):
                status = message.get("status", 101)
                message["headers"] = [*message["headers"], (b"x-request-id", request_id.encode())]
            await send(message)

        try:
            await self._app(scope, receive, send_with_id)
        finally:
            route = getattr(scope.get("route"), "path", "other")
            _record(request_id, route, scope.get(LOGGED_STATUS, status), perf_counter() - began)


def report_error(scope: Scope, error: Exception) -> ApiError:
    """Count an error, and log it if it is the service's own."""
    api_error = as_api_error(error)
    metrics.refusals(api_error.type.slug).inc()
    if api_error.type is ErrorType.INTERNAL_ERROR:
        log(logging.ERROR, "request failed", request_id=scope[_REQUEST_ID], trace=trace_of(error))
    return api_error


def _record(request_id: str, route: str, status: int, seconds: float) -> None:
    metrics.requests(route, status).inc()
    if route in QUIET_ROUTES:
        return
    if status == 200:
        metrics.request_seconds(route).observe(seconds)
    ms = round(seconds * 1000, 2)
    log(logging.INFO, "request", request_id=request_id, route=route, status=status, ms=ms)
