"""uvicorn's WebSocket protocol, with a limit on read-ahead, and a stop that loses no answer.

Like connections.py, this reaches into uvicorn's internals. tests/server/test_streams.py covers it.
"""

from collections import deque
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from judou.api.stream import SERVICE_RESTART

MAX_FRAMES = 4096  # pings, pongs and fragments, from one message to the next

_PIECE = 8 * 1024  # bytes parsed at a time, since tiny frames would hold up the event loop


class StreamConnection(WebSocketsSansIOProtocol):
    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._unparsed: deque[bytes] = deque()
        self._frames = 0

    def data_received(self, data: bytes) -> None:
        self._unparsed += (data[at : at + _PIECE] for at in range(0, len(data), _PIECE))
        self._parse_until_message()

    def handle_events(self) -> None:
        self._frames += len(self.conn.events)
        if self._frames > MAX_FRAMES:
            self.transport.abort()
        else:
            super().handle_events()

    async def receive(self) -> Any:
        message = await self.queue.get()
        self._frames = 0
        self._parse_until_message()
        if self.read_paused and self.queue.empty() and not self.transport.is_closing():
            self.read_paused = False
            self.transport.resume_reading()
        return message

    def shutdown(self) -> None:
        """Leave the closing to the application, which first answers what it has received."""
        if self.close_sent:
            super().shutdown()
        else:
            self.queue.put_nowait({"type": "websocket.disconnect", "code": SERVICE_RESTART})
            self.read_paused = True
            self.transport.pause_reading()

    def _parse_until_message(self) -> None:
        while self._unparsed and not self.transport.is_closing():
            if not (self.queue.empty() or self.close_sent):
                return
            super().data_received(self._unparsed.popleft())
