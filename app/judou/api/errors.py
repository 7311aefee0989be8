"""Errors become RFC 9457 problem documents here, and nowhere else."""

from enum import Enum

from pydantic import BaseModel, Field, ValidationError
from starlette.responses import Response

from judou.errors import JudouError, UnknownDomainError, describe
from judou.scheduling.errors import OverloadedError, TooSlowError

MEDIA_TYPE = "application/problem+json"

_LONGEST_DETAIL = 1000  # it may quote a field's name, which the client chose
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    408: {"Connection": "close"},
    426: {"Upgrade": "websocket", "Connection": "Upgrade"},
    429: {"Retry-After": "1"},
    431: {"Connection": "close"},
}


class ErrorType(Enum):
    MALFORMED_BODY = 400, "The body is not UTF-8 JSON"
    UNAUTHORIZED = 401, "The API key is missing or wrong"
    UNKNOWN_DOMAIN = 404, "There is no such domain"
    NOT_FOUND = 404, "There is no such route"
    METHOD_NOT_ALLOWED = 405, "The route does not take this method"
    REQUEST_TIMEOUT = 408, "The body did not arrive in time"
    TOO_LARGE = 413, "The request is past a limit"
    TOO_SLOW = 413, "The request cannot be finished within the deadline"
    INVALID_REQUEST = 422, "A field is missing, unknown or invalid"
    UPGRADE_REQUIRED = 426, "The route is a WebSocket"
    OVERLOADED = 429, "The service is overloaded"
    HEADERS_TOO_LARGE = 431, "The headers are too large"
    INTERNAL_ERROR = 500, "The service has a fault"
    NOT_READY = 503, "The service is not ready"

    def __init__(self, status: int, title: str) -> None:
        self.status = status
        self.title = title
        self.slug = self.name.lower().replace("_", "-")


class Problem(BaseModel):
    type: str = Field(description="Stable: switch on this.")
    title: str
    status: int
    detail: str = Field(description="The cause, and the field at fault. The wording may change.")


class ApiError(Exception):
    def __init__(self, error_type: ErrorType, detail: str) -> None:
        self.type = error_type
        self.detail = detail[:_LONGEST_DETAIL].encode(errors="backslashreplace").decode()

    def problem(self) -> Problem:
        return Problem(
            type=f"urn:judou:{self.type.slug}",
            title=self.type.title,
            status=self.type.status,
            detail=self.detail,
        )

    def response(self) -> Response:
        status = self.type.status
        return Response(self.problem().model_dump_json(), status, _HEADERS.get(status), MEDIA_TYPE)


def as_api_error(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case OverloadedError():
            return ApiError(ErrorType.OVERLOADED, str(error))
        case TooSlowError():
            return ApiError(ErrorType.TOO_SLOW, str(error))
        case UnknownDomainError():
            return ApiError(ErrorType.UNKNOWN_DOMAIN, str(error))
        case ValidationError():
            return ApiError(ErrorType.INVALID_REQUEST, describe(error))
        case JudouError():
            return ApiError(ErrorType.INVALID_REQUEST, str(error))
    return ApiError(
        ErrorType.INTERNAL_ERROR, "the log has more, under this response's X-Request-ID"
    )
