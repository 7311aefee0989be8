"""What the OpenAPI document says beyond what FastAPI can work out."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from judou.api.errors import MEDIA_TYPE, ApiError, ErrorType, Problem
from judou.scheduling.errors import TooSlowError

DESCRIPTION = (
    "Punctuation and action-slot-value triples for Cantonese and Mandarin ASR text. Offsets count "
    "Unicode code points in the text as submitted, end exclusive. Errors are RFC 9457 problem "
    "documents. A key is needed only if the service was given one."
)
EXAMPLES_FILE = Path(__file__).with_name("examples.json")
SECURITY: dict[str, Any] = {"security": [{}, {"bearer": []}, {"header": []}]}

_REFERENCE = "#/components/schemas/{model}"
_SCHEMES = {
    "bearer": {"type": "http", "scheme": "bearer"},
    "header": {"type": "apiKey", "in": "header", "name": "X-API-Key"},
}
_EXAMPLE_DETAILS = {
    ErrorType.MALFORMED_BODY: "the body is not UTF-8: invalid start byte at byte 10",
    ErrorType.UNAUTHORIZED: "send the API key as 'Authorization: Bearer KEY'",
    ErrorType.UNKNOWN_DOMAIN: "unknown domain 'music'; the known ones are: navigation",
    ErrorType.REQUEST_TIMEOUT: "the body took more than 20 seconds to arrive",
    ErrorType.TOO_LARGE: "text: 100001 characters, but the limit is 100000",
    ErrorType.TOO_SLOW: str(TooSlowError(20)),
    ErrorType.INVALID_REQUEST: "give either text or words",
    ErrorType.UPGRADE_REQUIRED: "connect with a WebSocket client",
    ErrorType.OVERLOADED: "too many requests are waiting",
    ErrorType.NOT_READY: "the service is draining",
}


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: _describe_problems(status) for status in statuses}


def describe_body(body: type[BaseModel]) -> dict[str, Any]:
    """Return the arguments for a route that reads its own JSON, of which FastAPI knows nothing."""
    schema = {"schema": {"$ref": _REFERENCE.format(model=body.__name__)}}
    return {
        "responses": problems(400, 401, 404, 408, 413, 422, 429),
        "openapi_extra": {
            "requestBody": {"required": True, "content": {"application/json": schema}},
            **SECURITY,
        },
    }


def describe_upload(options: type[BaseModel]) -> dict[str, Any]:
    """Return the arguments for a route that takes and gives a file, with `options` as its query."""
    file = {"*/*": {"schema": {"type": "string", "format": "binary"}}}
    form = {"type": "object", "properties": {"file": file["*/*"]["schema"]}, "required": ["file"]}
    bodies = {"application/octet-stream": file["*/*"], "multipart/form-data": {"schema": form}}
    parameters = [
        {"name": name, "in": "query", "description": schema.pop("description"), "schema": schema}
        for name, schema in options.model_json_schema()["properties"].items()
    ]
    answer = {"description": "The file that `judou punctuate` would write", "content": file}
    return {
        "responses": {200: answer, **problems(401, 408, 413, 422, 429, 503)},
        "openapi_extra": {
            "parameters": parameters,
            "requestBody": {"required": True, "content": bodies},
            **SECURITY,
        },
    }


def complete_document(app: FastAPI, bodies: Iterable[type[BaseModel]]) -> dict[str, Any]:
    document = FastAPI.openapi(app)
    models: list[type[BaseModel]] = [Problem, *bodies]
    _, schemas = models_json_schema(
        [(model, "validation") for model in models], ref_template=_REFERENCE
    )
    document["components"]["schemas"].update(schemas["$defs"])
    document["components"]["securitySchemes"] = _SCHEMES
    _add_examples(document)
    return document


def _describe_problems(status: int) -> dict[str, Any]:
    types = [each for each in _EXAMPLE_DETAILS if each.status == status]
    examples = {
        each.slug: {"value": ApiError(each, _EXAMPLE_DETAILS[each]).problem().model_dump()}
        for each in types
    }
    schema = {"$ref": _REFERENCE.format(model="Problem")}
    return {
        "description": ". ".join(each.title for each in types),
        "content": {MEDIA_TYPE: {"schema": schema, "examples": examples}},
    }


def _add_examples(document: dict[str, Any]) -> None:
    """The examples are added last, because FastAPI would drop their nulls."""
    for path, examples in json.loads(EXAMPLES_FILE.read_bytes()).items():
        route = document["paths"][path]["post"]
        places = {"request": route["requestBody"], "response": route["responses"]["200"]}
        for side, place in places.items():
            values = {name: {"value": example[side]} for name, example in examples.items()}
            place["content"]["application/json"]["examples"] = values
