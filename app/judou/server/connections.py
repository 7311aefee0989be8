"""uvicorn's HTTP parser, with what cannot be done from inside an application."""

import re

from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from judou.api.bodies import ARRIVED
from judou.server.load_shedding import LoadShedder

_OFFERS_HTTP_2 = re.compile(rb"\r\nupgrade:\s*h2c\r\n", re.IGNORECASE)


class Connection(HttpToolsProtocol):
    load_shedder: LoadShedder
    _rejected = False

    def data_received(self, data: bytes) -> None:
        """httptools drops the body of a request that offers HTTP/2, as Java's client does."""
        if self.scope is None and _OFFERS_HTTP_2.search(data):
            self.connections.discard(self)
            successor = _WithoutUpgrades(self.config, self.server_state, self.app_state)
            self.transport.set_protocol(successor)
            successor.connection_made(self.transport)
            successor.data_received(data)
        else:
            super().data_received(data)

    def on_headers_complete(self) -> None:
        """Refuse a flood here. Starting a task for each refusal would leave no time for work."""
        refusal = None
        if self._is_plain_post():
            refusal = self.load_shedder.reject(self.url, self.headers)
        self._rejected = refusal is not None
        if refusal is None:
            super().on_headers_complete()
        else:
            self.transport.write(refusal)
            self.on_response_complete()

    def on_body(self, body: bytes) -> None:
        if not self._rejected:
            super().on_body(body)

    def on_message_complete(self) -> None:
        if not self._rejected:
            self.scope[ARRIVED] = True  # type: ignore[literal-required]
            super().on_message_complete()

    def _is_plain_post(self) -> bool:
        """Whether an answer can go out now, and leave the connection ready for the next."""
        return (
            self.parser.get_method() == b"POST"
            and self.parser.get_http_version() == "1.1"
            and self.parser.should_keep_alive()
            and not self.expect_100_continue
            and (self.cycle is None or self.cycle.response_complete)
        )


class _WithoutUpgrades(H11Protocol):
    def _should_upgrade(self) -> bool:
        return False  # without the two warnings that uvicorn would log for each request
