"""uvicorn's HTTP protocol, with the limits that an application cannot set from inside a request.

This reaches into uvicorn's internals, so pyproject.toml bounds its version, and
tests/server/test_connections.py covers each override on a real socket.
"""

import asyncio
import math
from collections import deque
from time import monotonic
from typing import Any

import httptools
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from judou.api import stream
from judou.api.bodies import ARRIVED
from judou.api.errors import ApiError, ErrorType
from judou.server.load_shedding import LoadShedder, RawResponse

MAX_HEADER_BYTES = 64 * 1024

_PIECE = 8 * 1024  # So many bytes are parsed at a time, which bounds how far a client pipelines.
_HEADERS_TOO_LARGE = RawResponse(
    ApiError(ErrorType.HEADERS_TOO_LARGE, f"the limit on headers is {MAX_HEADER_BYTES} bytes")
)


class Connection(HttpToolsProtocol):
    def __init__(self, *, load_shedder: LoadShedder, deadline: float, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._load_shedder = load_shedder
        self._arrival_seconds = deadline
        self._shortest_wait = min(deadline, self.timeout_keep_alive)
        self._unparsed: deque[memoryview] = deque()
        self._header_bytes = 0  # Trailers count too: this is all since the last of a body.
        self._receiving = True  # A request has begun to arrive, or is owed on a new connection.
        self._serving = False  # The application has a request, and keeps the time itself.
        self._ignored = False  # The application is not to see the request that is arriving.
        self._expires = monotonic() + deadline

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.flow = _FlowControl(transport, self.pipeline)
        self._timer = self.loop.call_later(self._shortest_wait, self._close_if_expired)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if not self._receiving:
            self._receiving = True
            self._restart_clock()
        if len(data) <= _PIECE and not self.pipeline:
            self._parse(data)
        else:
            view = memoryview(data)
            self._unparsed += (view[at : at + _PIECE] for at in range(0, len(data), _PIECE))
        self._parse_until_pipelined()
        if len(data) > _PIECE and self._receiving and not self._serving:
            self.flow.pause_reading()  # The request has had its answer, so this is a refused body.
            self.loop.call_later(self._load_shedder.rest_after(len(data)), self._read_on)

    def on_headers_complete(self) -> None:
        self._header_bytes = 0
        if self.parser.should_upgrade():
            self.scope["method"] = self.parser.get_method().decode()
            self._ignored = True
        elif self._can_answer_now() and (
            reply := self._load_shedder.reject(self.url, self.headers)
        ):
            self._send(reply)
            self._ignored = True
        else:
            self._ignored = False
            super().on_headers_complete()
            self._serving, self._expires = True, math.inf
            if self.scope["method"] == "POST" and not self.expect_100_continue:
                self.cycle.transport = _JoinedWrites(self.transport)  # type: ignore[assignment]

    def on_body(self, body: bytes) -> None:
        self._header_bytes = 0
        if not self._ignored:
            super().on_body(body)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        if not self._receiving:
            self._receiving = True
            self._restart_clock()

    def on_message_complete(self) -> None:
        self._header_bytes, self._receiving = 0, False
        self._restart_clock()
        if not self._ignored:
            self.scope[ARRIVED] = True  # type: ignore[literal-required]
            super().on_message_complete()

    def on_response_complete(self) -> None:
        if self.transport.is_closing():
            return
        if self.pipeline:
            self._start_asgi_task(*self.pipeline.pop())
        else:
            self._serving = False
            self._restart_clock()
        self._parse_until_pipelined()
        self.flow.resume_reading()

    def _read_on(self) -> None:
        if not self.transport.is_closing():
            self.flow.resume_reading()

    def _parse_until_pipelined(self) -> None:
        while self._unparsed and not self.pipeline and not self.transport.is_closing():
            self._parse(self._unparsed.popleft())

    def _parse(self, piece: bytes | memoryview) -> None:
        self._header_bytes += len(piece)
        try:
            self.parser.feed_data(piece)
        except httptools.HttpParserError:
            self.send_400_response("Invalid HTTP request received.")
        except httptools.HttpParserUpgrade as upgrade:
            self._handle_upgrade(bytes(piece[upgrade.args[0] :]))
        else:
            if self._header_bytes > MAX_HEADER_BYTES:
                if not self._serving:
                    self._send(_HEADERS_TOO_LARGE)
                self.transport.close()

    def _handle_upgrade(self, rest: bytes) -> None:
        if self._opens_stream():
            self._timer.cancel()
            self._unparsed.clear()
            self.handle_websocket_upgrade()
            return
        kept = [header for header in self.headers if header[0] != b"upgrade"]
        if len(kept) == len(self.headers):
            self.send_400_response("CONNECT is not supported.")
            return
        # httptools has skipped the body, as for Java's client, which offers HTTP/2 every time.
        # So the request is parsed again without the offer.
        version = self.parser.get_http_version().encode()
        lines = [b"%b %b HTTP/%b" % (self.parser.get_method(), self.url, version)]
        lines += map(b": ".join, kept)
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
        self._unparsed.appendleft(memoryview(b"\r\n".join([*lines, b"", rest])))

    def _opens_stream(self) -> bool:
        asked = self.scope["method"], self.url.partition(b"?")[0], self._get_upgrade()
        return not self._serving and asked == ("GET", stream.PATH.encode(), b"websocket")

    def _can_answer_now(self) -> bool:
        """Say whether a reply can go out at once, and leave the connection ready for the next."""
        return (
            not (self._serving or self.expect_100_continue or self.flow.write_paused)
            and self.parser.get_method() == b"POST"
            and self.parser.get_http_version() == "1.1"
            and self.parser.should_keep_alive()
        )

    def _send(self, response: RawResponse) -> None:
        self.transport.write(response.encode(self.headers, self.server_state.default_headers))

    def _restart_clock(self) -> None:
        if not self._serving:
            seconds = self._arrival_seconds if self._receiving else self.timeout_keep_alive
            self._expires = monotonic() + seconds

    def _close_if_expired(self) -> None:
        """One timer that looks now and then costs less than one set for every request."""
        left = self._expires - monotonic()
        if left <= 0:
            self.transport.close()
        else:
            soonest = min(left, self._shortest_wait)
            self._timer = self.loop.call_later(soonest, self._close_if_expired)


class _JoinedWrites:
    """Holds a reply's head until its body comes. Writing them apart costs 4% of a short request."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport = transport
        self._head: bytes | None = None
        self.close, self.is_closing = transport.close, transport.is_closing

    def write(self, data: bytes) -> None:
        if self._head is None:
            self._head = data
        else:
            self._transport.writelines((self._head, data))
            self._head = b""


class _FlowControl(FlowControl):
    """uvicorn reads on after each response, however many pipelined requests are still waiting."""

    def __init__(self, transport: asyncio.Transport, pipeline: deque[Any]) -> None:
        super().__init__(transport)
        self._pipeline = pipeline

    def resume_reading(self) -> None:
        if self.read_paused and not self._pipeline:
            super().resume_reading()
