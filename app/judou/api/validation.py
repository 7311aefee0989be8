"""Validate a request body and check its limits."""

from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter, ValidationError

from judou.api.errors import ApiError, ErrorType, as_api_error
from judou.api.schemas import BatchRequest, Failure
from judou.api.service import Service, ValidRequest
from judou.errors import JudouError
from judou.requests import PunctuateRequest, UnderstandRequest
from judou.results import Punctuated, Understood

_SERIALIZERS = {kind: TypeAdapter(kind).serializer for kind in (Punctuated, Understood)}
_SIZE_OF_NOTHING = 4  # even an empty text costs about as much as this many characters


def validate_single(
    kind: type[PunctuateRequest], fields: dict[str, Any], service: Service
) -> ValidRequest:
    request = kind.model_validate(fields)
    return ValidRequest([request], check_limits(request, service), _render_one)


def validate_batch(
    kind: type[PunctuateRequest], fields: dict[str, Any], service: Service
) -> ValidRequest:
    items = BatchRequest.model_validate(fields).items
    _check_limit("items", len(items), "items", service.settings.max_items)
    requests, failures, size = [], {}, 0
    for index, item in enumerate(items):
        try:
            request = kind.model_validate(item)
            size += check_limits(request, service)
            requests.append(request)
        except (ValidationError, JudouError, ApiError) as error:
            failures[index] = (
                Failure(error=as_api_error(error).problem()).model_dump_json().encode()
            )
    characters = sum(map(_count_characters, requests))
    _check_limit("items", characters, "characters in all", service.settings.max_characters)
    count = len(items)

    def render(results: list[Punctuated]) -> bytes:
        answers = map(_to_json, results)
        parts = [failures.get(index) or next(answers) for index in range(count)]
        return b'{"results":[%b]}' % b",".join(parts)

    return ValidRequest(requests, size, render)


def check_limits(request: PunctuateRequest, service: Service) -> int:
    """Refuse what cannot be served, and return its size for the queue."""
    settings = service.settings
    size = _count_characters(request)
    field = "text" if request.words is None else "words"
    _check_limit(field, size, "characters", settings.max_characters)
    if isinstance(request, UnderstandRequest):
        service.deployment.engine.check(request)
        if request.hints:
            spellings = list(_hinted_spellings(request))
            _check_limit("hints", len(spellings), "values and aliases", settings.max_hints)
            hinted = sum(map(len, spellings))
            _check_limit("hints", hinted, "characters", settings.max_characters)
            size += hinted
    return size + _SIZE_OF_NOTHING


def _count_characters(request: PunctuateRequest) -> int:
    if request.words is None:
        return len(request.text or "")
    return sum(len(word.word) for word in request.words)


def _hinted_spellings(request: UnderstandRequest) -> Iterator[str]:
    for entries in (request.hints or {}).values():
        for entry in entries:
            yield from [entry] if isinstance(entry, str) else [entry.value, *entry.aliases]


def _check_limit(field: str, count: int, things: str, limit: int) -> None:
    if count > limit:
        raise ApiError(ErrorType.TOO_LARGE, f"{field}: {count} {things}, but the limit is {limit}")


def _render_one(results: list[Punctuated]) -> bytes:
    return _to_json(results[0])


def _to_json(result: Punctuated) -> bytes:
    return _SERIALIZERS[type(result)].to_json(result)
