"""Refusing requests from their headers alone, while the queue of turns is full."""

import logging
from time import monotonic

from judou.api.errors import ApiError, ErrorType
from judou.api.routes import OPERATIONS
from judou.api.service import Service
from judou.monitoring import metrics
from judou.monitoring.logs import choose_request_id, log

_PATHS = {operation.path.encode(): operation.path for operation in OPERATIONS}
_LARGEST_TURN = 1024  # bytes; a larger body may belong in a lane that has room
_REFUSAL = ApiError(ErrorType.OVERLOADED, "the queue is full").response()
_ON_THE_WIRE = b"HTTP/1.1 429 Too Many Requests\r\n%bx-request-id: %%b\r\n\r\n%b" % (
    b"".join(b"%b: %b\r\n" % header for header in _REFUSAL.raw_headers),
    bytes(_REFUSAL.body),
)


class LoadShedder:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._quiet_until = 0.0

    def reject(self, url: bytes, headers: list[tuple[bytes, bytes]]) -> bytes | None:
        """The whole response to a short POST during a flood, or None to let the request in."""
        if self._service.draining or self._service.room_for_turns() > self._service.just_admitted:
            self._service.just_admitted += 1
            return None
        path, length = _PATHS.get(url), dict(headers).get(b"content-length")
        if path is None or length is None or int(length) > _LARGEST_TURN:
            return None
        metrics.refusals(ErrorType.OVERLOADED.slug).inc()
        metrics.requests(path, ErrorType.OVERLOADED.status).inc()
        if (now := monotonic()) > self._quiet_until:  # a line for each would be a second flood
            self._quiet_until = now + 1
            log(logging.WARNING, "turning requests away")
        return _ON_THE_WIRE % choose_request_id(headers).encode()
