"""The routes that run the models."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response

from judou.api.auth import check_key
from judou.api.bodies import parse_object, read_body
from judou.api.rasa import RasaRequest, RasaResult, validate_parse
from judou.api.schemas import PunctuateBatch, PunctuatedBatch, UnderstandBatch, UnderstoodBatch
from judou.api.service import Service, ValidRequest
from judou.api.validation import validate_batch, validate_single
from judou.requests import PunctuateRequest, UnderstandRequest
from judou.results import Punctuated, Understood

_LARGEST_READ_IN_PLACE = 8192  # bytes; checking more would hold up the event loop


@dataclass(frozen=True, kw_only=True)
class Operation:
    id: str
    path: str
    summary: str
    body: type[BaseModel]
    result: type
    validate: Callable[[dict[str, Any], Service], ValidRequest]
    key_in_body: bool = False

    async def respond(self, request: Request, service: Service) -> Response:
        if not self.key_in_body:
            check_key(service.settings.api_key, request)
        body = await read_body(request, service.settings)
        if len(body) <= _LARGEST_READ_IN_PLACE:
            valid = self._read(body, request, service)
        else:
            valid = await asyncio.to_thread(self._read, body, request, service)
        # Once the body is in, all that is left to receive is word that the client has gone.
        answer = await service.answer(valid, hang_up=request.receive)
        return Response(answer, media_type="application/json")

    def _read(self, body: bytes, request: Request, service: Service) -> ValidRequest:
        fields = parse_object(body)
        if self.key_in_body:
            check_key(service.settings.api_key, request, fields.get("token"))
        return self.validate(fields, service)


OPERATIONS = (
    Operation(
        id="punctuate",
        path="/punctuate",
        summary="Restore punctuation",
        body=PunctuateRequest,
        result=Punctuated,
        validate=partial(validate_single, PunctuateRequest),
    ),
    Operation(
        id="understand",
        path="/understand",
        summary="Restore punctuation and find action-slot-value triples",
        body=UnderstandRequest,
        result=Understood,
        validate=partial(validate_single, UnderstandRequest),
    ),
    Operation(
        id="punctuateBatch",
        path="/punctuate/batch",
        summary="Punctuate several texts",
        body=PunctuateBatch,
        result=PunctuatedBatch,
        validate=partial(validate_batch, PunctuateRequest),
    ),
    Operation(
        id="understandBatch",
        path="/understand/batch",
        summary="Understand several texts",
        body=UnderstandBatch,
        result=UnderstoodBatch,
        validate=partial(validate_batch, UnderstandRequest),
    ),
    Operation(
        id="parseForRasa",
        path="/model/parse",
        summary="Understand a message for Rasa",
        body=RasaRequest,
        result=RasaResult,
        validate=validate_parse,
        key_in_body=True,
    ),
)
