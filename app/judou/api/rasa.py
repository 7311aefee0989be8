"""Rasa's protocol for an external NLU server."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field, JsonValue
from pydantic_core import from_json

from judou.api import limits
from judou.api.service import Service, ValidRequest
from judou.api.validation import validate_item
from judou.requests import DEFAULT_DOMAIN, Text, UnderstandRequest
from judou.results import Triple, Understood
from judou.values.typed import TypedValue

_DENY = "deny"
_PAYLOAD = re.compile(
    r"/(?P<intent>[^{@]++)(?:@(?P<confidence>\d++(?:\.\d++)?))?\s*+(?P<entities>\{.*)?", re.DOTALL
)


class RasaRequest(BaseModel):
    """Other keys, such as `message_id`, are ignored."""

    text: Text
    now: str | None = Field(None, description="As for /understand. Rasa itself does not send it.")
    token: Text | None = Field(None, description="The API key.")


class RasaIntent(BaseModel):
    name: str
    confidence: float


class RasaEntity(BaseModel):
    entity: str
    value: JsonValue = Field(description="The triple's canonical value, or else its value.")
    start: int
    end: int
    confidence_entity: float = 1.0
    role: str | None = Field(None, exclude_if=lambda role: role is None, examples=[_DENY])
    additional_info: TypedValue | None = Field(None, exclude_if=lambda typed: typed is None)
    extractor: str = "judou"


class RasaResult(BaseModel):
    text: str = Field(description="As submitted, so that the entities' offsets index it.")
    intent: RasaIntent
    intent_ranking: list[RasaIntent] = Field([], exclude_if=lambda ranking: not ranking)
    entities: list[RasaEntity]


def validate_parse(fields: dict[str, Any], service: Service) -> ValidRequest:
    message, settings = RasaRequest.model_validate(fields), service.settings
    asked = {"text": message.text, "domain": settings.rasa_domain, "now": message.now}
    request, size = validate_item(UnderstandRequest, asked, service)
    if pressed := read_payload(message.text):
        return ValidRequest([], 0, lambda _: pressed.model_dump_json().encode())

    def render(results: list[Understood]) -> bytes:
        limits.check_reply(results, settings)
        parsed = to_rasa(message.text, results[0], request.domain, settings.rasa_intent_slot)
        return parsed.model_dump_json().encode()

    return ValidRequest([request], size, render)


def to_rasa(text: str, result: Understood, domain: str, intent_slot: str) -> RasaResult:
    # Assistants are written against navigation's intents and values as the triples give them.
    is_navigation = domain == DEFAULT_DOMAIN
    own_intents = [] if is_navigation else result.intent_ranking
    ranking = [RasaIntent(name=each.name, confidence=each.confidence) for each in own_intents]
    return RasaResult(
        text=text,
        intent=ranking[0] if ranking else choose_intent(result.semantics, intent_slot),
        intent_ranking=ranking,
        entities=[
            _entity(triple, typed=not is_navigation, roles=bool(ranking))
            for triple in result.semantics
        ],
    )


def choose_intent(triples: Sequence[Triple], intent_slot: str) -> RasaIntent:
    if not triples:
        return RasaIntent(name="nlu_fallback", confidence=1.0)
    affirmed = [triple for triple in triples if triple.action != _DENY]
    commands = [t for t in affirmed if t.slot == intent_slot and t.canonical is not None]
    chosen = (commands or affirmed or triples)[0]
    name = str(chosen.canonical) if commands else chosen.action
    return RasaIntent(name=name, confidence=chosen.confidence)


def read_payload(text: str) -> RasaResult | None:
    """Rasa leaves a button's `/intent@confidence{"entity": value}` to its NLU server."""
    payload = _PAYLOAD.fullmatch(text.rstrip())
    if not payload:
        return None
    try:
        given = from_json(payload["entities"] or "{}", allow_inf_nan=False)
    except ValueError:
        given = {}  # as Rasa does, keep the intent
    lists = {name: each if isinstance(each, list) else [each] for name, each in given.items()}
    limits.check_limit("text", sum(map(len, lists.values())), "entities", limits.MAX_LIST)
    longest = max(map(len, lists), default=0)
    limits.check_limit("text", longest, "characters in an entity's name", limits.MAX_STRING)
    start, end = payload.span("entities")
    return RasaResult(
        text=text,
        intent=RasaIntent(
            name=payload["intent"].strip(), confidence=min(float(payload["confidence"] or 1), 1)
        ),
        entities=[
            RasaEntity(entity=name, value=value, start=start, end=end)
            for name, values in lists.items()
            for value in values
        ],
    )


def _entity(triple: Triple, *, typed: bool, roles: bool) -> RasaEntity:
    name, _, role = triple.slot.rpartition(".")
    if not (roles and name):
        name, role = triple.slot, ""
    value = triple.value if triple.canonical is None else triple.canonical
    return RasaEntity(
        entity=name,
        value=triple.typed.value if typed and triple.typed else value,
        start=triple.start,
        end=triple.end,
        confidence_entity=triple.confidence,
        role=_DENY if triple.action == _DENY else role or None,
        additional_info=triple.typed if typed else None,
    )
