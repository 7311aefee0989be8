"""From a request's bytes to JSON, within the limits of size and time."""

import asyncio
import json
from collections.abc import Callable
from typing import Any, TypeVar

from starlette.requests import Request

from judou.api.errors import ApiError, ErrorType
from judou.api.limits import check_containers
from judou.runtime.queue import AbandonedError
from judou.settings import Settings

ARRIVED = "judou.arrived"
"""In a request's scope once all of its body is in."""

_LARGEST_READ_IN_PLACE = 8192  # bytes

_Result = TypeVar("_Result")


async def read_body(request: Request, settings: Settings) -> bytes:
    """Refuse a body once it is known to be too large: by its header, or else as it arrives."""
    if ARRIVED in request.scope:  # as nearly always, so there is no wait to put a limit on
        return await _receive(request, settings)
    check_size(int(request.headers.get("content-length", 0)), settings)
    try:
        async with asyncio.timeout(settings.deadline):
            return await _receive(request, settings)
    except TimeoutError:
        detail = f"the body took more than {settings.deadline:g} seconds to arrive"
        raise ApiError(ErrorType.REQUEST_TIMEOUT, detail) from None


async def run_by_size(read: Callable[..., _Result], body: bytes, *arguments: object) -> _Result:
    """Read a large body on a thread, where it does not hold up the event loop."""
    if len(body) <= _LARGEST_READ_IN_PLACE:
        return read(body, *arguments)
    return await asyncio.to_thread(read, body, *arguments)


def parse_object(body: bytes, settings: Settings) -> dict[str, Any]:
    """Unlike pydantic's, this parser lets a lone surrogate by, so its field can be named."""
    check_containers(body, settings)
    try:
        fields = json.loads(body.decode().removeprefix("\ufeff"))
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


async def _receive(request: Request, settings: Settings) -> bytes:
    body = bytearray()
    while (message := await request.receive())["type"] == "http.request":
        body += message.get("body", b"")
        check_size(len(body), settings)
        if not message.get("more_body"):
            return bytes(body)
    raise AbandonedError


def check_size(size: int, settings: Settings) -> None:
    if size > settings.max_body_bytes:
        detail = f"the body is larger than the limit of {settings.max_body_bytes} bytes"
        raise ApiError(ErrorType.TOO_LARGE, detail)
