"""Live text over a WebSocket.

Each message gets one answer. An error ends the stream, which first commits what it holds.
"""

import asyncio
from contextlib import suppress
from operator import itemgetter
from time import perf_counter
from urllib.parse import unquote

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from pydantic import TypeAdapter
from starlette.datastructures import QueryParams
from starlette.types import Message

from judou.api import limits
from judou.api.auth import check_key
from judou.api.bodies import check_size, parse_object
from judou.api.errors import ApiError, ErrorType
from judou.api.middleware import LOGGED_STATUS, report_error
from judou.api.openapi import SECURITY, problems
from judou.api.service import Service
from judou.api.validation import read_query
from judou.monitoring import metrics
from judou.punctuation.settling import LOOKAHEAD
from judou.punctuation.streaming import CONTEXT, StreamState
from judou.requests import StreamMessage, StreamOptions
from judou.results import StreamUpdate
from judou.scheduling.errors import AbandonedError, OverloadedError
from judou.scheduling.jobs import Job, StreamStep
from judou.settings import Settings

PATH = "/punctuate/stream"
ENDING = "judou.ending"
"""The server ends a stream by delivering a message that has an error under this key."""

_SUBPROTOCOL, _KEY_PREFIX = "judou", "key."  # A browser can set no other header.
_POLICY_VIOLATION = 1008
_CLOSE_CODES = {413: 1009, 429: 1013, 500: 1011, 503: 1012}
_SIZE_OF_CONTEXT = CONTEXT + LOOKAHEAD  # This much is scored again with each message.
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
    """The query parameters are `mode`, `restore`, `punctuator`, `terms`, `fluent`, `tidy`,
    `script` and `redo_marks`. Send `{"text"}`, `{"words"}`, `{"partial"}`, `{"pause"}` or
    `{"final": true}`. Each message is answered with `{"committed", "tentative", "sentences"}`."""
    detail = "connect with a WebSocket client; a proxy must pass the Upgrade header on"
    raise ApiError(ErrorType.UPGRADE_REQUIRED, detail)


@router.websocket(PATH)
async def serve_stream(socket: WebSocket) -> None:
    service: Service = socket.app.state.service
    # Even a stream that will be refused is accepted first, or a browser could not read why.
    await socket.accept(_SUBPROTOCOL if _SUBPROTOCOL in socket.scope["subprotocols"] else None)
    service.open_streams += 1
    try:
        await _Conversation(socket, service).run()
    except WebSocketDisconnect:
        pass
    except AbandonedError:
        metrics.refusals("abandoned").inc()
    except Exception as error:
        await _close_with(report_error(socket.scope, error), socket, service.settings.deadline)
    finally:
        service.open_streams -= 1


class _Conversation:
    """The messages and answers of one stream's socket."""

    def __init__(self, socket: WebSocket, service: Service) -> None:
        self._socket = socket
        self._service = service
        self._settings = service.settings
        check_key(self._settings.api_key, socket, _offered_key(socket))
        self._options = _read_options(socket.query_params, self._settings)
        service.deployment.engine.check(self._options)
        if service.open_streams > self._settings.max_streams:
            raise OverloadedError(f"{self._settings.max_streams} streams are open, the limit")
        if service.scheduler.room_for_turns() <= 0:
            raise OverloadedError("too many requests are waiting")
        self._state = StreamState(self._options)
        self._read_ahead: Message | None = None

    async def run(self) -> None:
        try:
            while True:
                await self._answer(await self._receive())
        except (WebSocketDisconnect, AbandonedError):
            raise
        except Exception:
            with suppress(Exception):  # The first error is the one that the client needs to hear.
                await self._commit_the_rest()
            raise

    async def _answer(self, body: bytes) -> None:
        began = perf_counter()
        check_size(len(body), self._settings.max_body_bytes)
        with self._service.admission.ticket() as ticket:
            ticket.hold(len(body))
            update = await self._advance(*await self._service.parsing.run(self._validate, body))
        await self._send(update)
        metrics.stream_message_seconds.observe(perf_counter() - began)

    async def _commit_the_rest(self) -> None:
        update = await self._advance(StreamMessage(final=True), 0)
        if update.committed or update.sentences:
            await self._send(update)

    def _validate(self, body: bytes) -> tuple[StreamMessage, int]:
        fields = parse_object(body, self._settings)
        limits.check_fields(fields, self._settings)
        message = StreamMessage.model_validate(fields)
        self._service.deployment.engine.check(self._options)  # A reload may have removed a head.
        return message, limits.check_contents(message, self._settings)

    async def _advance(self, message: StreamMessage, size: int) -> StreamUpdate:
        """The state moves on only with an answer, so a message that fails loses no speech."""
        job: Job[tuple[StreamState, StreamUpdate]]
        job = Job([StreamStep(self._state, message)], size + _SIZE_OF_CONTEXT, itemgetter(0))
        # A stream has one job at most, so a full lane need not end it.
        self._state, update = await self._service.answer(job, self._hang_up, even_if_full=True)
        return update

    async def _hang_up(self) -> None:
        """Return if the client has gone. Anything else that comes is kept for `_receive`."""
        message = self._read_ahead = self._read_ahead or await self._socket.receive()
        if message["type"] != "websocket.disconnect":
            await asyncio.Event().wait()

    async def _receive(self) -> bytes:
        seconds = self._settings.stream_timeout
        try:
            async with asyncio.timeout(seconds):
                message = self._read_ahead or await self._socket.receive()
        except TimeoutError:
            detail = f"no message came for {seconds:g} seconds"
            raise ApiError(ErrorType.REQUEST_TIMEOUT, detail) from None
        self._read_ahead = None
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        if ENDING in message:
            raise message[ENDING]
        return message.get("bytes") or (message.get("text") or "").encode()

    async def _send(self, update: StreamUpdate) -> None:
        try:
            async with asyncio.timeout(self._settings.deadline):
                await self._socket.send_text(_SERIALIZER.to_json(update).decode())
        except TimeoutError:
            raise ApiError(ErrorType.REQUEST_TIMEOUT, "the answers are not being read") from None


def _offered_key(socket: WebSocket) -> str | None:
    keys = (each for each in socket.scope["subprotocols"] if each.startswith(_KEY_PREFIX))
    return next((unquote(key.removeprefix(_KEY_PREFIX)) for key in keys), None)


def _read_options(query: QueryParams, settings: Settings) -> StreamOptions:
    fields = read_query(query, settings, lists=("restore", "terms"))
    return StreamOptions.model_validate(fields, strict=False)


async def _close_with(error: ApiError, socket: WebSocket, seconds: float) -> None:
    if error.type is not ErrorType.NOT_READY:  # A release is no reason for an alert.
        socket.scope[LOGGED_STATUS] = error.type.status
    with suppress(TimeoutError, WebSocketDisconnect):
        async with asyncio.timeout(seconds):
            await socket.send_text(error.problem().model_dump_json())
            await socket.close(_CLOSE_CODES.get(error.type.status, _POLICY_VIOLATION))
