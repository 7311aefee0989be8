"""Live text over a WebSocket. Each message gets one answer, and an error ends the stream."""

import asyncio
from contextlib import suppress
from time import perf_counter
from typing import Any
from urllib.parse import unquote

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import TypeAdapter
from starlette.datastructures import QueryParams

from judou.api import limits
from judou.api.auth import check_key
from judou.api.bodies import check_size, parse_object, run_by_size
from judou.api.errors import ApiError, ErrorType
from judou.api.middleware import LOGGED_STATUS, report_error
from judou.api.openapi import SECURITY, problems
from judou.api.service import Service, StreamStep, ValidRequest
from judou.monitoring import metrics
from judou.punctuation.streaming import CONTEXT, LOOKAHEAD, StreamState
from judou.requests import StreamMessage, StreamOptions
from judou.results import StreamUpdate
from judou.runtime.queue import OverloadedError
from judou.settings import Settings

PATH = "/punctuate/stream"
SERVICE_RESTART = 1012

_SUBPROTOCOL, _KEY_PREFIX = "judou", "key."  # a browser can set no other header
_POLICY_VIOLATION = 1008
_CLOSE_CODES = {413: 1009, 429: 1013, 500: 1011, 503: SERVICE_RESTART}
_SIZE_OF_CONTEXT = CONTEXT + LOOKAHEAD  # earlier speech that is scored again with each message
_SERIALIZER = TypeAdapter(StreamUpdate).serializer

router = APIRouter(tags=["text"])


@router.get(
    PATH,
    operation_id="punctuateStream",
    summary="Punctuate live text over a WebSocket",
    status_code=101,
    responses=problems(426),
    openapi_extra=SECURITY,
)
async def describe_stream() -> None:
    """The query parameters are `mode` and `restore`. Send `{"text"}`, `{"words"}`, `{"partial"}`
    or `{"final": true}`. Each message is answered with `{"committed", "tentative"}`."""
    detail = "connect with a WebSocket client; a proxy must pass the Upgrade header on"
    raise ApiError(ErrorType.UPGRADE_REQUIRED, detail)


@router.websocket(PATH)
async def stream(socket: WebSocket) -> None:
    service: Service = socket.app.state.service
    # Even a stream that will be refused is accepted first, or a browser could not read why.
    await socket.accept(_SUBPROTOCOL if _SUBPROTOCOL in socket.scope["subprotocols"] else None)
    service.open_streams += 1
    try:
        await _Stream(socket, service).run()
    except WebSocketDisconnect:
        pass
    except Exception as error:
        await _close_with(report_error(socket.scope, error), socket, service.settings.deadline)
    finally:
        service.open_streams -= 1


class _Stream:
    def __init__(self, socket: WebSocket, service: Service) -> None:
        self._socket = socket
        self._service = service
        self._settings = service.settings
        check_key(self._settings.api_key, socket, _offered_key(socket))
        self._options = _read_options(socket.query_params, self._settings)
        service.deployment.engine.check(self._options)
        if service.open_streams > self._settings.max_streams:
            raise OverloadedError(f"{self._settings.max_streams} streams are open, the limit")
        if service.room_for_turns() <= 0:
            raise OverloadedError("the queue is full")
        self._state = StreamState(self._options)

    async def run(self) -> None:
        while True:
            body = await self._receive()
            began = perf_counter()
            answer = await self._service.answer_stream(await run_by_size(self._validate, body))
            await self._send(answer)
            metrics.stream_message_seconds.observe(perf_counter() - began)

    async def _receive(self) -> bytes:
        seconds = self._settings.stream_timeout
        try:
            async with asyncio.timeout(seconds):
                message = await self._socket.receive()
        except TimeoutError:
            detail = f"no message came for {seconds:g} seconds"
            raise ApiError(ErrorType.REQUEST_TIMEOUT, detail) from None
        if message["type"] == "websocket.receive":
            return message.get("bytes") or (message.get("text") or "").encode()
        if self._service.draining and message["code"] == SERVICE_RESTART:
            raise ApiError(ErrorType.NOT_READY, "the service is stopping; connect again")
        raise WebSocketDisconnect

    async def _send(self, answer: bytes) -> None:
        try:
            async with asyncio.timeout(self._settings.deadline):
                await self._socket.send_text(answer.decode())
        except TimeoutError:
            raise ApiError(ErrorType.REQUEST_TIMEOUT, "the answers are not being read") from None

    def _validate(self, body: bytes) -> ValidRequest:
        check_size(len(body), self._settings)
        fields = parse_object(body, self._settings)
        limits.check_fields(fields, self._settings)
        message = StreamMessage.model_validate(fields)
        size = limits.check_contents(message, self._settings)
        self._service.deployment.engine.check(self._options)  # a reload may have taken a head away
        step = StreamStep(self._state, message)
        return ValidRequest([step], size + _SIZE_OF_CONTEXT, self._render)

    def _render(self, results: list[tuple[StreamState, StreamUpdate]]) -> bytes:
        ((self._state, update),) = results
        return _SERIALIZER.to_json(update)


def _offered_key(socket: WebSocket) -> str | None:
    keys = (each for each in socket.scope["subprotocols"] if each.startswith(_KEY_PREFIX))
    return next((unquote(key.removeprefix(_KEY_PREFIX)) for key in keys), None)


def _read_options(query: QueryParams, settings: Settings) -> StreamOptions:
    """`restore` may be repeated, or have commas between its names."""
    fields: dict[str, Any] = dict(query)
    fields["restore"] = [name for name in ",".join(query.getlist("restore")).split(",") if name]
    limits.check_fields(fields, settings)
    return StreamOptions.model_validate(fields)


async def _close_with(error: ApiError, socket: WebSocket, seconds: float) -> None:
    if error.type is not ErrorType.NOT_READY:  # a release is no reason for an alert
        socket.scope[LOGGED_STATUS] = error.type.status
    with suppress(TimeoutError, WebSocketDisconnect):
        async with asyncio.timeout(seconds):
            await socket.send_text(error.problem().model_dump_json())
            await socket.close(_CLOSE_CODES.get(error.type.status, _POLICY_VIOLATION))
