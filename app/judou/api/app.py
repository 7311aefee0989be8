"""The ASGI application."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from judou.api import status, stream
from judou.api.errors import ApiError, ErrorType
from judou.api.middleware import QUIET_ROUTES, RequestLogger, report_error
from judou.api.openapi import DESCRIPTION, complete_document
from judou.api.routes import OPERATIONS, OperationRoute
from judou.api.service import Service
from judou.api.transcripts import TranscriptsRoute
from judou.errors import JudouError

_STATIC = Path(__file__).with_name("static")
_TRACING_VARIABLES = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


def create_app(service: Service) -> ASGIApp:
    tracing = _is_tracing()
    app: FastAPI = FastAPIOffline(
        title="judou",
        version=version("judou"),
        description=DESCRIPTION,
        servers=[{"url": "./"}],  # The address is relative, so a proxy may add a path prefix.
        docs_url=None,
        redoc_url=None,
        static_url="/docs/static",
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
            "logs": False,  # They would quote errors' messages, and so perhaps users' text.
        },
    )
    app.state.service = service
    bodies = [operation.body for operation in OPERATIONS]
    app.openapi = partial(complete_document, app, bodies)  # type: ignore[method-assign]
    operations = [OperationRoute(operation, service) for operation in OPERATIONS]
    app.routes[:0] = [*operations, TranscriptsRoute(service)]  # Routes are tried in order.
    app.include_router(stream.router)
    app.include_router(status.router)
    app.get("/", include_in_schema=False)(_demo_page)
    app.get("/docs", include_in_schema=False)(_docs_page)
    app.mount("/static", StaticFiles(directory=_STATIC))
    return RequestLogger(app)


def _is_tracing() -> bool:
    wanted = any(map(os.environ.get, _TRACING_VARIABLES))
    if wanted and not find_spec("opentelemetry.exporter"):
        raise JudouError("an OTLP endpoint is set, but judou is installed without [tracing]")
    return wanted


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    monitor = asyncio.create_task(app.state.service.monitor())
    yield
    monitor.cancel()


async def _demo_page() -> FileResponse:
    return FileResponse(_STATIC / "index.html")


async def _docs_page() -> Response:
    """Its addresses are relative, so that it loads behind a path prefix."""
    return get_swagger_ui_html(
        title="judou API",
        openapi_url="openapi.json",
        swagger_js_url="docs/static/swagger-ui-bundle.js",
        swagger_css_url="docs/static/swagger-ui.css",
        swagger_favicon_url="static/icon.svg",
        swagger_ui_parameters={"validatorUrl": None},
    )


async def _handle_error(request: Request, error: Exception) -> Response:
    return report_error(request.scope, error).response()


async def _handle_routing_error(request: Request, error: HTTPException) -> Response:
    error_type = ErrorType.METHOD_NOT_ALLOWED if error.status_code == 405 else ErrorType.NOT_FOUND
    detail = f"nothing answers {request.method} at this path; /docs lists the routes"
    response = await _handle_error(request, ApiError(error_type, detail))
    response.headers.update(error.headers or {})
    return response
