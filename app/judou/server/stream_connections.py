"""uvicorn's WebSocket protocol, with limits on what it reads, and endings that lose no speech.

Where uvicorn would close a stream by itself, this leaves the closing to the application, which
first commits what it holds. Like connections.py, it reaches into uvicorn's internals, and
tests/server/test_streams.py covers each override.
"""

from collections import deque
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame

from judou.api.bodies import too_large
from judou.api.errors import ApiError, ErrorType
from judou.api.stream import ENDING
from judou.scheduling.admission import Admission
from judou.scheduling.errors import OverloadedError

MAX_FRAMES = 4096  # This counts pings, pongs and fragments, from one message to the next.

_PIECE = 8 * 1024  # So many bytes are parsed at a time, or tiny frames would hold up the loop.


class StreamConnection(WebSocketsSansIOProtocol):
    def __init__(self, *, max_message_bytes: int, admission: Admission, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.conn.max_message_size = None  # The parser would close the stream without a word.
        self._max_message_bytes = max_message_bytes
        self._ticket = admission.ticket()  # It counts a message until the application takes it.
        self._unparsed: deque[bytes] = deque()
        self._frames = 0
        self._overflowed = False

    def connection_lost(self, exc: Exception | None) -> None:
        self._ticket.release()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if not self._overflowed:
            self._unparsed += (data[at : at + _PIECE] for at in range(0, len(data), _PIECE))
            self._parse_until_message()

    def handle_events(self) -> None:
        self._frames += len(self.conn.events)
        if self._frames > MAX_FRAMES:
            self.transport.abort()
        else:
            super().handle_events()

    def handle_text(self, event: Frame) -> None:
        """The application decodes the text itself, and says so if it is not UTF-8."""
        self.handle_bytes(event)

    async def receive(self) -> Any:
        message = await self.queue.get()
        self._frames = 0
        if not self._overflowed:
            self._ticket.release()
        self._parse_until_message()
        if self.read_paused and self.queue.empty() and not self.transport.is_closing():
            self.read_paused = False
            self.transport.resume_reading()
        return message

    async def send(self, message: Any) -> None:
        await super().send(message)
        if self._overflowed and self.close_sent and not self.transport.is_closing():
            self.transport.write_eof()  # The client's own close would never be parsed.

    def shutdown(self) -> None:
        if self.close_sent:
            super().shutdown()
        else:
            self._end(ApiError(ErrorType.NOT_READY, "the service is stopping; connect again"))

    def _parse_until_message(self) -> None:
        while self._unparsed and not self.transport.is_closing():
            if not (self.queue.empty() or self.close_sent):
                return
            super().data_received(self._unparsed.popleft())
            try:
                self._admit(len(self.conn.reader.buffer) + sum(map(len, self.frames)))
            except (ApiError, OverloadedError) as error:
                self._overflowed = True
                self._unparsed.clear()
                self._end(error)

    def _admit(self, unfinished: int) -> None:
        if unfinished > self._max_message_bytes + _PIECE:
            raise too_large(self._max_message_bytes)
        self._ticket.hold(unfinished)

    def _end(self, error: Exception) -> None:
        ending: Any = {"type": "websocket.receive", ENDING: error}
        self.queue.put_nowait(ending)
        self.read_paused = True
        self.transport.pause_reading()
