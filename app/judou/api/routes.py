"""The routes that run the models."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from fastapi.routing import APIRoute
from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from judou.api.auth import check_key
from judou.api.bodies import parse_object, read_body
from judou.api.middleware import report_error
from judou.api.openapi import describe_body
from judou.api.rasa import RasaRequest, RasaResult, validate_parse
from judou.api.schemas import PunctuateBatch, PunctuatedBatch, UnderstandBatch, UnderstoodBatch
from judou.api.service import Service
from judou.api.validation import validate_batch, validate_single
from judou.monitoring import metrics
from judou.requests import PunctuateRequest, UnderstandRequest
from judou.results import Punctuated, Understood
from judou.scheduling.errors import AbandonedError
from judou.scheduling.jobs import Job

_CLIENT_HUNG_UP = 499  # This is nginx's code. Only the log and the metrics see it.


@dataclass(frozen=True, kw_only=True)
class Operation:
    id: str
    path: str
    summary: str
    body: type[BaseModel]
    result: type
    validate: Callable[[dict[str, Any], Service], Job[bytes]]
    key_in_body: bool = False


class BodyReadingRoute(APIRoute):
    """A route that reads its own body, which FastAPI would parse before any limit was checked."""

    def __init__(self, path: str, service: Service, **description: Any) -> None:
        super().__init__(path, self.respond, methods=["POST"], tags=["text"], **description)
        self.app = self._serve  # There are no dependencies for FastAPI to solve.
        self.service = service

    async def respond(self, request: Request) -> Response:
        raise NotImplementedError

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self.respond(Request(scope, receive))
        except AbandonedError:
            metrics.refusals("abandoned").inc()
            response = Response(status_code=_CLIENT_HUNG_UP)
        except Exception as error:
            response = report_error(scope, error).response()
        await response(scope, receive, send)


class OperationRoute(BodyReadingRoute):
    """A route whose request and reply are JSON."""

    def __init__(self, operation: Operation, service: Service) -> None:
        super().__init__(
            operation.path,
            service,
            operation_id=operation.id,
            summary=operation.summary,
            response_model=operation.result,
            **describe_body(operation.body),
        )
        self._operation = operation

    async def respond(self, request: Request) -> Response:
        settings = self.service.settings
        if not self._operation.key_in_body:
            check_key(settings.api_key, request)
        with self.service.admission.ticket() as ticket:
            body = await read_body(request, ticket, settings.max_body_bytes, settings.deadline)
            job = await self.service.parsing.run(self._validate, body, request)
            del body  # It is not needed while the job waits.
            # Once the body is in, all that is left to receive is word that the client has gone.
            answer = await self.service.answer(job, hang_up=request.receive)
        return Response(answer, media_type="application/json")

    def _validate(self, body: bytes, request: Request) -> Job[bytes]:
        fields = parse_object(body, self.service.settings)
        if self._operation.key_in_body:
            check_key(self.service.settings.api_key, request, fields.get("token"))
        return self._operation.validate(fields, self.service)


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
