"""A request's bytes are read and parsed here, within the limits of size, memory and time."""

import asyncio
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from starlette.requests import Request

from judou.api.errors import ApiError, ErrorType
from judou.api.limits import check_containers
from judou.scheduling.admission import SMALL_BODY, Ticket
from judou.scheduling.errors import AbandonedError
from judou.settings import Settings

ARRIVED = "judou.arrived"
"""This key is in a request's scope once all of its body is in."""

_LARGEST_MEDIUM_BODY = 128 * 1024

_Result = TypeVar("_Result")


async def read_body(request: Request, ticket: Ticket, limit: int, seconds: float) -> bytes:
    """Refuse a body once it is known not to fit: by its header, or else as it arrives."""
    if ARRIVED in request.scope:  # This is nearly always so, and leaves no wait to put a limit on.
        return await _receive(request, ticket, limit)
    announced = int(request.headers.get("content-length", 0))
    check_size(announced, limit)
    ticket.hold(0, announced)
    try:
        async with asyncio.timeout(seconds):
            return await _receive(request, ticket, limit, announced)
    except TimeoutError:
        detail = f"the body took more than {seconds:g} seconds to arrive"
        raise ApiError(ErrorType.REQUEST_TIMEOUT, detail) from None


class ParsingThreads:
    """Parses a small body at once, and any other where it does not hold up the event loop.

    Parsing takes many times a body's size in memory, and holds the interpreter's lock. So large
    bodies take turns on one thread, and those that are quick to parse have another.
    """

    def __init__(self) -> None:
        self._medium = ThreadPoolExecutor(1, "judou-parse-medium")
        self._large = ThreadPoolExecutor(1, "judou-parse-large")

    async def run(self, parse: Callable[..., _Result], body: bytes, *arguments: object) -> _Result:
        if len(body) <= SMALL_BODY:
            return parse(body, *arguments)
        thread = self._medium if len(body) <= _LARGEST_MEDIUM_BODY else self._large
        return await asyncio.get_running_loop().run_in_executor(thread, parse, body, *arguments)


def parse_object(body: bytes, settings: Settings) -> dict[str, Any]:
    """Unlike pydantic's, this parser lets a lone surrogate by, so that its field can be named."""
    check_containers(body, settings)
    hook = _let_others_run if len(body) > _LARGEST_MEDIUM_BODY else None
    try:
        fields = json.loads(body.decode().removeprefix("\ufeff"), object_hook=hook)
    except UnicodeDecodeError as error:
        detail = f"the body is not UTF-8: {error.reason} at byte {error.start}"
        raise ApiError(ErrorType.MALFORMED_BODY, detail) from None
    except ValueError as error:
        raise ApiError(ErrorType.MALFORMED_BODY, f"the body is not JSON: {error}") from None
    except RecursionError:
        raise ApiError(ErrorType.MALFORMED_BODY, "the body is nested too deeply") from None
    if not isinstance(fields, dict):
        raise ApiError(ErrorType.INVALID_REQUEST, "the body must be a JSON object")
    return fields


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise too_large(limit)


def too_large(limit: int) -> ApiError:
    return ApiError(ErrorType.TOO_LARGE, f"the body is larger than the limit of {limit} bytes")


async def _receive(request: Request, ticket: Ticket, limit: int, announced: int = 0) -> bytes:
    body = bytearray()
    while (message := await request.receive())["type"] == "http.request":
        body += message.get("body", b"")
        check_size(len(body), limit)
        ticket.hold(len(body), announced)
        if not message.get("more_body"):
            return bytes(body)
    raise AbandonedError


def _let_others_run(parsed: dict[str, Any]) -> dict[str, Any]:
    """The parser is written in C, and other threads get a turn only when it calls Python."""
    return parsed
