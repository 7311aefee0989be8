"""Turns in JSON: dialogues, a turn a line, FewJoint's layout and Rasa's."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from pydantic import (
    AliasChoices,
    AliasPath,
    AwareDatetime,
    BaseModel,
    Field,
    ValidationError,
    model_validator,
)

from judou.errors import describe
from judou.understanding.tags import INFORM
from judou_export.corpora.registry import CorpusError
from judou_export.corpora.turn_readers.entities import Entity, turn_with_entities
from judou_export.corpora.turn_readers.omissions import Omissions
from judou_export.corpora.turns import Dataset, Triple, Turn

_Model = TypeVar("_Model", bound=BaseModel)
_STRING_OR_BRACE = re.compile(r'"(?:[^"\\]|\\.)*+"?|[{}\n]')


class _Object(dict[str, Any]):
    line: int


class _JsonTriple(BaseModel, str_strip_whitespace=True, coerce_numbers_to_str=True):
    """It may be written as the service gives it, or as a list of its fields."""

    action: str = Field(pattern=r"^[^-]+$")  # A hyphen ends the action in a tag.
    slot: str = Field(min_length=1)
    value: str = Field(min_length=1)
    canonical: str | None = Field(
        None, validation_alias=AliasChoices(AliasPath("typed", "value"), "canonical")
    )

    @model_validator(mode="before")
    @classmethod
    def _name_fields(cls, given: Any) -> Any:
        is_row = isinstance(given, list) and len(given) <= len(cls.model_fields)
        return dict(zip(cls.model_fields, given, strict=False)) if is_row else given


class _JsonTurn(BaseModel, str_strip_whitespace=True):
    text: str = Field(validation_alias=AliasChoices("text", "asr_1best"))
    now: AwareDatetime | None = None
    semantic: list[_JsonTriple] | None = Field(
        None, validation_alias=AliasChoices("semantic", "semantics")
    )
    manual_transcript: str | None = None
    intent: str | None = Field(None, coerce_numbers_to_str=True)


class _FewJointSlots(BaseModel, str_strip_whitespace=True):
    slots: dict[str, str | list[str]] = {}


class _RasaExample(BaseModel):
    text: str
    intent: str | None = None
    entities: list[Entity] = []


class _RasaSynonyms(BaseModel, coerce_numbers_to_str=True):
    value: str
    synonyms: list[str]


class _RasaLookup(BaseModel, coerce_numbers_to_str=True):
    name: str
    elements: list[str]


class _RasaRegex(BaseModel, coerce_numbers_to_str=True):
    name: str = ""


class _RasaData(BaseModel):
    common_examples: list[Any] = []
    entity_synonyms: list[Any] = []
    lookup_tables: list[Any] = []
    regex_features: list[Any] = []


def read_json(text: str, omissions: Omissions) -> Dataset:
    content = _parse(text, first_line=1)
    if isinstance(content, dict) and "rasa_nlu_data" in content:
        data = _validated(_RasaData, content["rasa_nlu_data"], "rasa_nlu_data")
        return _rasa_dataset(data, omissions)
    if not isinstance(content, list):
        raise CorpusError("expected a list of dialogues; for a turn a line, name the file .jsonl")
    dataset = Dataset()
    for number, dialogue in enumerate(content, 1):
        turns = enumerate(dialogue if isinstance(dialogue, list) else [dialogue], 1)
        dataset.dialogues.append(
            [
                _turn(fields, f"dialogue {number}, turn {at}", dataset.synonyms, omissions)
                for at, fields in turns
            ]
        )
    return dataset


def read_json_lines(text: str, omissions: Omissions) -> Dataset:
    dataset = Dataset()
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            turn = _turn(_parse(line, number), f"line {number}", dataset.synonyms, omissions)
            dataset.dialogues.append([turn])
    return dataset


def _turn(fields: Any, place: str, synonyms: dict[str, str], omissions: Omissions) -> Turn:
    turn = _validated(_JsonTurn, fields, place)
    triples = [Triple(each.action, each.slot, each.value) for each in turn.semantic or ()]
    if turn.semantic is None:
        if not turn.intent:
            raise CorpusError(f"{_located(fields, place)}: semantic or intent is required")
        if fields.get("entities"):
            return _rasa_turn(fields, place, synonyms, omissions)
        triples = [
            Triple(INFORM, slot, value)
            for slot, values in _validated(_FewJointSlots, fields, place).slots.items()
            for value in ([values] if isinstance(values, str) else values)
        ]
    canonicals = [each.canonical for each in turn.semantic or ()]
    return Turn(
        turn.text,
        triples,
        turn.manual_transcript,
        intent=turn.intent or None,
        line=fields.line,
        canonicals=canonicals if any(canonicals) else None,
        now=turn.now,
    )


def _rasa_dataset(data: _RasaData, omissions: Omissions) -> Dataset:
    dataset = Dataset()
    for fields in data.common_examples:
        turn = _rasa_turn(fields, "common_examples", dataset.synonyms, omissions)
        dataset.dialogues.append([turn])
    for fields in data.entity_synonyms:
        entry = _validated(_RasaSynonyms, fields, "entity_synonyms")
        dataset.synonyms.update(dict.fromkeys(entry.synonyms, entry.value))
    for fields in data.lookup_tables:
        table = _validated(_RasaLookup, fields, "lookup_tables")
        dataset.lookups.setdefault(table.name, []).extend(table.elements)
    for fields in data.regex_features:
        name = _validated(_RasaRegex, fields, "regex_features").name
        omissions.add(fields.line, f"the regex {name!r}", "is not used")
    return dataset


def _rasa_turn(fields: Any, place: str, synonyms: dict[str, str], omissions: Omissions) -> Turn:
    example = _validated(_RasaExample, fields, place)
    intent = (example.intent or "").strip() or None
    return turn_with_entities(
        example.text, example.entities, intent, fields.line, synonyms=synonyms, omissions=omissions
    )


def _validated(model: type[_Model], fields: Any, place: str) -> _Model:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise CorpusError(f"{_located(fields, place)}: {describe(error)}") from error


def _located(fields: Any, place: str) -> str:
    has_line = isinstance(fields, _Object) and not place.startswith("line")
    return f"line {fields.line}, {place}" if has_line else place


def _parse(text: str, first_line: int) -> Any:
    lines = _object_lines(text, first_line)

    def with_line(fields: dict[str, Any]) -> _Object:
        found = _Object(fields)
        found.line = next(lines)
        return found

    try:
        return json.loads(text, object_hook=with_line)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise CorpusError(f"line {line}: not JSON: {error.msg}") from error
    except ValueError as error:  # a number of thousands of digits
        raise CorpusError(f"from line {first_line}: {error}") from error


def _object_lines(text: str, line: int) -> Iterator[int]:
    """Yield the line on which each object opens, in the order that they close."""
    opened = []
    for token in _STRING_OR_BRACE.finditer(text):
        if token[0] == "\n":
            line += 1
        elif token[0] == "{":
            opened.append(line)
        elif token[0] == "}":
            yield opened.pop()
