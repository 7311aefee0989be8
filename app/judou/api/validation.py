"""Validate a request body and check its limits."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import QueryParams

from judou.api import limits
from judou.api.errors import ApiError, as_api_error
from judou.api.schemas import BatchRequest, Failure
from judou.api.service import Service
from judou.errors import JudouError
from judou.requests import PunctuateRequest
from judou.results import Punctuated, Understood
from judou.scheduling.jobs import Job
from judou.settings import Settings

_SERIALIZERS = {kind: TypeAdapter(kind).serializer for kind in (Punctuated, Understood)}
_COMMA = re.compile(r"(?<!\d)[,，]|[,，](?!\d)|、")  # The comma of 1,3-丁二烯 parts nothing.
_SIZE_OF_NOTHING = 4  # Even an empty text costs about as much as this many characters.

_Item = TypeVar("_Item", bound=PunctuateRequest)


def validate_single(
    kind: type[PunctuateRequest], fields: dict[str, Any], service: Service
) -> Job[bytes]:
    item, size = validate_item(kind, fields, service)
    return Job([item], size, partial(_render_single, service))


def validate_batch(
    kind: type[PunctuateRequest], fields: dict[str, Any], service: Service
) -> Job[bytes]:
    settings = service.settings
    limits.check_fields(fields, settings)
    given = BatchRequest.model_validate(fields).items
    items, failures, size, characters, count = [], {}, 0, 0, len(given)
    for index, item_fields in enumerate(given):
        try:
            item, item_size = validate_item(kind, item_fields, service)
        except (ValidationError, JudouError, ApiError) as error:
            failure = Failure(error=as_api_error(error).problem())
            failures[index] = failure.model_dump_json().encode()
            continue
        items.append(item)
        size += item_size
        characters += limits.count_characters(item)
    limits.check_limit("items", characters, "characters in all", settings.max_characters)
    limits.check_lines(items, characters, settings)

    def render(results: list[Punctuated]) -> bytes:
        limits.check_reply(results, settings)
        answers = map(_to_json, results)
        parts = [failures.get(index) or next(answers) for index in range(count)]
        return b'{"results":[%b]}' % b",".join(parts)

    return Job(items, size, render)


def validate_item(kind: type[_Item], fields: object, service: Service) -> tuple[_Item, int]:
    """Return one text's request, which the engine can serve, and the size of its work."""
    limits.check_fields(fields, service.settings)
    item = kind.model_validate(fields)
    size = limits.check_contents(item, service.settings)
    service.deployment.engine.check(item)
    return item, size + _SIZE_OF_NOTHING


def read_query(query: QueryParams, settings: Settings, lists: Iterable[str]) -> dict[str, Any]:
    """Return a query's fields. Those in `lists` may be repeated, or have commas between items."""
    fields: dict[str, Any] = dict(query)
    for name in fields.keys() & lists:
        given = query.getlist(name)
        if name != "speaker":  # A person's name may have a comma.
            given = [part.strip() for each in given for part in _COMMA.split(each)]
        fields[name] = [*filter(None, given)]
    limits.check_fields(fields, settings)
    return fields


def _render_single(service: Service, results: list[Punctuated]) -> bytes:
    limits.check_reply(results, service.settings)
    return _to_json(results[0])


def _to_json(result: Punctuated) -> bytes:
    return _SERIALIZERS[type(result)].to_json(result)
