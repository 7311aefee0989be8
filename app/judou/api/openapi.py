"""What the OpenAPI document says beyond what FastAPI can work out."""

import json
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from judou.api.errors import MEDIA_TYPE, ErrorType, Problem
from judou.api.routes import OPERATIONS, Operation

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


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {
        status: {
            "description": ". ".join(each.title for each in ErrorType if each.status == status),
            "content": {MEDIA_TYPE: {"schema": {"$ref": _REFERENCE.format(model="Problem")}}},
        }
        for status in statuses
    }


def describe_operation(operation: Operation) -> dict[str, Any]:
    """The arguments for its route. Operations read their own bodies, so FastAPI cannot tell."""
    body = {"schema": {"$ref": _REFERENCE.format(model=operation.body.__name__)}}
    return {
        "operation_id": operation.id,
        "summary": operation.summary,
        "tags": ["text"],
        "response_model": operation.result,
        "responses": problems(400, 401, 404, 408, 413, 422, 429),
        "openapi_extra": {
            "requestBody": {"required": True, "content": {"application/json": body}},
            **SECURITY,
        },
    }


def complete_document(app: FastAPI) -> dict[str, Any]:
    document = FastAPI.openapi(app)
    bodies: list[type[BaseModel]] = [Problem, *(operation.body for operation in OPERATIONS)]
    _, schemas = models_json_schema(
        [(body, "validation") for body in bodies], ref_template=_REFERENCE
    )
    document["components"]["schemas"].update(schemas["$defs"])
    document["components"]["securitySchemes"] = _SCHEMES
    _add_examples(document)
    return document


def _add_examples(document: dict[str, Any]) -> None:
    """Last, because FastAPI would drop their nulls."""
    for path, examples in json.loads(EXAMPLES_FILE.read_bytes()).items():
        route = document["paths"][path]["post"]
        places = {"request": route["requestBody"], "response": route["responses"]["200"]}
        for side, place in places.items():
            values = {name: {"value": example[side]} for name, example in examples.items()}
            place["content"]["application/json"]["examples"] = values
