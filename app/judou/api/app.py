"""The ASGI application."""

import asyncio
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles

from judou.api import status
from judou.api.errors import ApiError, ErrorType
from judou.api.middleware import QUIET_ROUTES, RequestLogger, error_response, respond
from judou.api.openapi import DESCRIPTION, complete_document, describe_operation
from judou.api.routes import OPERATIONS, Operation
from judou.api.service import Service
from judou.errors import JudouError

_STATIC = Path(__file__).with_name("static")
_TRACING_VARIABLES = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


def create_app(service: Service) -> RequestLogger:
    tracing = _is_tracing()
    app: FastAPI = FastAPIOffline(
        title="judou",
        version=version("judou"),
        description=DESCRIPTION,
        redoc_url=None,
        static_url="/docs/static",
        swagger_ui_parameters={"validatorUrl": None},
        lifespan=_lifespan,
        exception_handlers={
            ApiError: _handle_error,
            HTTPException: _handle_routing_error,
            Exception: _handle_error,
        },
        telemetry={
            "tracing": tracing,
            "auto_configure": tracing,
            "operation_spans": False,
            "exclude": lambda scope: scope["path"] in QUIET_ROUTES,
            "metrics": False,
            "logs": False,  # they would quote errors' messages, and so perhaps users' text
        },
    )
    app.state.service = service
    app.openapi = partial(complete_document, app)  # type: ignore[method-assign]
    for operation in OPERATIONS:
        app.post(operation.path, **describe_operation(operation))(_endpoint(operation, service))
    app.include_router(status.router)
    app.get("/", include_in_schema=False)(_demo_page)
    app.mount("/static", StaticFiles(directory=_STATIC))
    # FastAPI makes the spans, so traced requests must go the long way.
    return RequestLogger(app, service, {} if tracing else {each.path: each for each in OPERATIONS})


def _is_tracing() -> bool:
    wanted = any(map(os.environ.get, _TRACING_VARIABLES))
    if wanted and not find_spec("opentelemetry.exporter"):
        raise JudouError("an OTLP endpoint is set, but judou is installed without [tracing]")
    return wanted


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    service: Service = app.state.service
    sampler = asyncio.create_task(service.sample_queues())
    yield
    sampler.cancel()


def _endpoint(operation: Operation, service: Service) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        return await respond(operation, request, service)

    return endpoint


async def _demo_page() -> FileResponse:
    return FileResponse(_STATIC / "index.html")


async def _handle_error(request: Request, error: Exception) -> Response:
    return error_response(request, error)


async def _handle_routing_error(request: Request, error: HTTPException) -> Response:
    error_type = ErrorType.METHOD_NOT_ALLOWED if error.status_code == 405 else ErrorType.NOT_FOUND
    detail = f"nothing answers {request.method} at this path; /docs lists the routes"
    response = error_response(request, ApiError(error_type, detail))
    response.headers.update(error.headers or {})
    return response
