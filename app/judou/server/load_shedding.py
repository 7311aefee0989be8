"""Load shedding keeps the requests that are refused from taking the time of those that are not.

Through the application a refusal costs a quarter as much as an answer, so while the lane for short
requests is full, they are refused from their headers alone. The `overload` benchmark measures the
service with and without this.
"""

import asyncio
import logging
from collections.abc import Iterable
from http import HTTPStatus
from time import monotonic
from typing import TypeAlias

from judou.api.errors import ApiError, ErrorType
from judou.api.routes import OPERATIONS
from judou.api.service import Service
from judou.monitoring import metrics
from judou.monitoring.logs import choose_request_id, log

Headers: TypeAlias = list[tuple[bytes, bytes]]

_PATHS = {operation.path.encode(): operation.path for operation in OPERATIONS}
_LARGEST_TURN = 1024  # A body of more bytes may belong in a lane that has room.
_DISCARDED_BYTES_A_SECOND = 100e6


class RawResponse:
    """An error as it goes on the wire, for a request that never reaches the application."""

    def __init__(self, error: ApiError) -> None:
        response, status = error.response(), HTTPStatus(error.type.status)
        status_line = f"HTTP/1.1 {status.value} {status.phrase}\r\n".encode()
        self._type = error.type
        self._head = status_line + _lines(response.raw_headers)
        self._body = bytes(response.body)

    def encode(self, request_headers: Headers, server_headers: Headers) -> bytes:
        metrics.refusals(self._type.slug).inc()
        request_id = choose_request_id(request_headers).encode()
        parts = self._head, _lines(server_headers), request_id, self._body
        return b"%b%bx-request-id: %b\r\n\r\n%b" % parts


class LoadShedder:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._overloaded = RawResponse(
            ApiError(ErrorType.OVERLOADED, "too many requests are waiting")
        )
        self._quiet_until = self._discarding_until = 0.0
        self._admitted = 0  # A burst is parsed whole before any of it reaches the lane.

    def reject(self, url: bytes, headers: Headers) -> RawResponse | None:
        """Return the response to a short POST during a flood, or None to let the request in."""
        if self._service.scheduler.room_for_turns() > self._admitted or self._service.draining:
            if not self._admitted:
                asyncio.get_running_loop().call_soon(self._end_burst)
            self._admitted += 1
            return None
        path, length = _PATHS.get(url), dict(headers).get(b"content-length")
        if path is None or length is None or int(length) > _LARGEST_TURN:
            return None
        metrics.requests(path, ErrorType.OVERLOADED.status).inc()
        if (now := monotonic()) > self._quiet_until:  # A line for each would be a second flood.
            self._quiet_until = now + 1
            log(logging.WARNING, "turning requests away")
        return self._overloaded

    def rest_after(self, discarded: int) -> float:
        """Return how many seconds a connection waits before more of a refused body is read.

        Most clients hear a refusal only once they have sent everything, so the body must be read.
        Reading many at full speed would hold up the event loop, so they share one pace.
        """
        now = monotonic()
        self._discarding_until = max(now, self._discarding_until)
        self._discarding_until += discarded / _DISCARDED_BYTES_A_SECOND
        return self._discarding_until - now

    def _end_burst(self) -> None:
        self._admitted = 0


def _lines(headers: Iterable[tuple[bytes, bytes]]) -> bytes:
    return b"".join([b"%b: %b\r\n" % header for header in headers])
