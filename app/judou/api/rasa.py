"""Rasa's protocol for an external NLU server."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field, JsonValue
from pydantic_core import from_json

from judou.api import limits
from judou.api.service import Service
from judou.api.validation import validate_item
from judou.requests import Text, UnderstandRequest
from judou.results import Triple, Understood
from judou.runtime.manifest import Manifest
from judou.scheduling.jobs import Job
from judou.scoring import INTENT
from judou.understanding.intents import OUT_OF_DOMAIN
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


def validate_parse(fields: dict[str, Any], service: Service) -> Job[bytes]:
    message, settings = RasaRequest.model_validate(fields), service.settings
    asked = {"text": message.text, "domain": settings.rasa_domain, "now": message.now}
    request, size = validate_item(UnderstandRequest, asked, service)
    if pressed := read_payload(message.text):
        return Job([], 0, lambda _: pressed.model_dump_json().encode())

    manifest = service.deployment.models[request.domain].bundle.manifest

    def render(results: list[Understood]) -> bytes:
        limits.check_reply(results, settings)
        (result,) = results
        intent, ranking = name_intents(result, request.domain, manifest, settings.rasa_intent_slot)
        entities = [to_entity(triple) for triple in result.semantics]
        parsed = RasaResult(
            text=message.text, intent=intent, intent_ranking=ranking, entities=entities
        )
        return parsed.model_dump_json().encode()

    return Job([request], size, render)


def name_intents(
    result: Understood, domain: str, manifest: Manifest, intent_slot: str
) -> tuple[RasaIntent, list[RasaIntent]]:
    """Return a turn's intent for Rasa, and the ranking that goes with it.

    A domain may have one catch-all intent of its own name, and a slot that says what the user
    wants done. Rasa's stories branch on intents, so there the slot's value takes that one's place.
    """
    ranking = [RasaIntent(name=i.name, confidence=i.confidence) for i in result.intent_ranking]
    if not ranking:
        return _intent_from_triples(result.semantics, intent_slot), []
    has_slot = any(label.endswith(f"-{intent_slot}") for label in manifest.labels)
    # `navigation-compact` is another model of the domain `navigation`.
    catch_all = {domain, manifest.recipe.get("domain")} & {*manifest.heads[INTENT].labels}
    if not (has_slot and catch_all):
        return ranking[0], ranking
    if ranking[0].name in (*catch_all, OUT_OF_DOMAIN):
        return _intent_from_triples(result.semantics, intent_slot), []
    return ranking[0], []


def _intent_from_triples(triples: Sequence[Triple], intent_slot: str) -> RasaIntent:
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
        given = {}  # Rasa keeps the intent too.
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


def to_entity(triple: Triple) -> RasaEntity:
    name, _, role = triple.slot.rpartition(".")
    if not name:
        name, role = triple.slot, ""
    value = triple.value if triple.canonical is None else triple.canonical
    return RasaEntity(
        entity=name,
        value=triple.typed.value if triple.typed else value,
        start=triple.start,
        end=triple.end,
        confidence_entity=triple.confidence,
        role=_DENY if triple.action == _DENY else role or None,
        additional_info=triple.typed,
    )
