"""From a request's JSON to an order for the service, within the limits."""

from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter, ValidationError

from judou.api.problems import Fault, Refusal, as_refusal
from judou.api.schemas import Batch, Failure
from judou.api.service import Order, Service
from judou.errors import JudouError
from judou.requests import PunctuateRequest, UnderstandRequest
from judou.results import Punctuated, Understood

_SERIALIZERS = {kind: TypeAdapter(kind).serializer for kind in (Punctuated, Understood)}
_SIZE_OF_NOTHING = 4  # even an empty text costs about as much as this many characters


def order_one(kind: type[PunctuateRequest], fields: dict[str, Any], service: Service) -> Order:
    request = kind.model_validate(fields)
    return Order([request], admit(request, service), _render_one)


def order_batch(kind: type[PunctuateRequest], fields: dict[str, Any], service: Service) -> Order:
    items = Batch.model_validate(fields).items
    _check_limit("items", len(items), "items", service.settings.max_items)
    requests, failures, size = [], {}, 0
    for index, item in enumerate(items):
        try:
            request = kind.model_validate(item)
            size += admit(request, service)
            requests.append(request)
        except (ValidationError, JudouError, Refusal) as error:
            failures[index] = Failure(error=as_refusal(error).problem()).model_dump_json().encode()
    characters = sum(map(_count_characters, requests))
    _check_limit("items", characters, "characters in all", service.settings.max_characters)
    count = len(items)

    def render(results: list[Punctuated]) -> bytes:
        answers = map(_to_json, results)
        parts = [failures.get(index) or next(answers) for index in range(count)]
        return b'{"results":[%b]}' % b",".join(parts)

    return Order(requests, size, render)


def admit(request: PunctuateRequest, service: Service) -> int:
    """Refuse what cannot be served, and return the size of the job."""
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
        raise Refusal(Fault.TOO_LARGE, f"{field}: {count} {things}, but the limit is {limit}")


def _render_one(results: list[Punctuated]) -> bytes:
    return _to_json(results[0])


def _to_json(result: Punctuated) -> bytes:
    return _SERIALIZERS[type(result)].to_json(result)
