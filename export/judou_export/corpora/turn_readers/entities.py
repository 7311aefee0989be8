"""Rasa's entities, which are given by offsets or marked in the text: 訂[四](party)位."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

from pydantic import BaseModel, StringConstraints, TypeAdapter, ValidationError

from judou.errors import describe
from judou.understanding.tags import INFORM
from judou_export.corpora.registry import CorpusError
from judou_export.corpora.turn_readers.omissions import Omissions
from judou_export.corpora.turns import Dataset, Triple, Turn

# A Chinese keyboard types the brackets at full width.
_VALUE = r"[\[［【](?P<text>[^\[\]［］【】]++)[\]］】]"
_NAME = r"[(（](?P<name>[^()（）]++)[)）]"
_MARKED = re.compile(rf"{_VALUE}\s*+(?:{_NAME}|(?P<json>\{{[^{{}}]*+\}}|\[\s*+\{{[^\[\]]*+\]))")
_IN_BRACKETS, _IN_PARENTHESES = re.compile(_VALUE), re.compile(_NAME)
_BRACKET = re.compile(r"[\[\]［］【】]")
_HALF_MARKED = re.compile(r"[\]］】][(（{｛]")
_STRAY_JSON = re.compile(r"[\"'“”]entity[\"'“”]")
_LIKE_A_SLOT = re.compile(r"[a-z][\w.-]*", re.ASCII)
_DENY = "deny"


class Entity(BaseModel, coerce_numbers_to_str=True, extra="allow"):
    entity: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    role: str | None = None
    group: str | None = None
    value: str | bool | None = None
    start: int = 0
    end: int = 0


_ENTITIES = TypeAdapter(list[Entity])


class MarkedExample(NamedTuple):
    text: str
    intent: str
    line: int


def turn_with_entities(
    text: str,
    entities: Sequence[Entity],
    intent: str | None,
    line: int,
    *,
    synonyms: dict[str, str],
    omissions: Omissions,
) -> Turn:
    """Return the turn, and add to `synonyms` each wording that names its canonical value.

    An entity with a role fills the slot `entity.role`, unless the role is `deny`.
    """
    triples, offsets = [], []
    end = 0
    for entity in sorted(entities, key=lambda entity: entity.start):
        if not end <= entity.start < entity.end <= len(text):
            raise CorpusError(f"line {line}: {entity.entity} overlaps or is outside the text")
        wording, end = text[entity.start : entity.end], entity.end
        if entity.role == _DENY:
            triples.append(Triple(_DENY, entity.entity, wording))
        else:
            slot = f"{entity.entity}.{entity.role}" if entity.role else entity.entity
            triples.append(Triple(INFORM, slot, wording))
        offsets.append((entity.start, end))
        if isinstance(entity.value, str) and entity.value not in ("", wording):
            synonyms[wording] = entity.value
        if entity.group:
            omissions.add(line, wording, "is learnt without its group; a role would be kept")
    return Turn(text, triples, offsets=offsets, intent=intent, line=line)


def add_marked_turns(
    dataset: Dataset, examples: Sequence[MarkedExample], omissions: Omissions
) -> None:
    """Read all of a file's examples together, since each shows what the others' slots may be."""
    slots = _find_slots(example.text for example in examples) | dataset.lookups.keys()
    for example in examples:
        text, entities = _read_marks(example, slots, omissions)
        turn = turn_with_entities(
            text,
            entities,
            example.intent,
            example.line,
            synonyms=dataset.synonyms,
            omissions=omissions,
        )
        dataset.dialogues.append([turn])


def _find_slots(texts: Iterable[str]) -> set[str]:
    """Return the names that are slots in these texts.

    【】 is also ordinary Chinese punctuation, as in 【紧急】(请尽快). So the name after it is a
    slot only if it is spelt like one, or follows [] elsewhere. In a file that never uses [], a
    name that labels several different values is a slot too.
    """
    certain: set[str] = set()
    values: dict[str, set[str]] = {}
    for match in (match for text in texts for match in _MARKED.finditer(text) if match["name"]):
        slot, _ = _slot_and_value(match["name"])
        if match[0].startswith("【"):
            values.setdefault(slot, set()).add(match["text"])
        else:
            certain.add(slot)
    repeated = {slot for slot, found in values.items() if len(found) > 1}
    return (certain or repeated) | {*filter(_LIKE_A_SLOT.fullmatch, values)}


def _read_marks(
    example: MarkedExample, slots: set[str], omissions: Omissions
) -> tuple[str, list[Entity]]:
    marked, line = example.text, example.line
    text, unmarked, copied, entities = "", "", 0, []
    for match in _MARKED.finditer(marked):
        before, copied = marked[copied : match.start()], match.end()
        text += before
        unmarked += f"{before} "
        if match["name"] and _slot_and_value(match["name"])[0] not in slots:
            omissions.add(line, match[0], "is read as text; to mark a value, write [value](slot)")
            text += match[0]
            continue
        entity = _entity(match, line, omissions)
        entity.start, entity.end = len(text), len(text) + len(match["text"])
        entities.append(entity)
        text += match["text"]
    _check_unmarked(unmarked + marked[copied:], line, slots, omissions)
    return text + marked[copied:], entities


def _check_unmarked(text: str, line: int, slots: set[str], omissions: Omissions) -> None:
    """Refuse what is left of a mistyped mark, which would teach that its value is no value."""
    advice = "mark a value as [value](slot)"
    if _HALF_MARKED.search(text):
        raise CorpusError(f"line {line}: a bracket is not closed; {advice}")
    if _STRAY_JSON.search(text):
        raise CorpusError(f"line {line}: an entity does not come right after its [value]")
    has_brackets = bool(_BRACKET.search(text))
    for match in _IN_PARENTHESES.finditer(text):
        name, _ = _slot_and_value(match["name"])
        if name in slots or (has_brackets and _LIKE_A_SLOT.fullmatch(name)):
            raise CorpusError(f"line {line}: {match[0][:60]} does not follow a value; {advice}")
    for match in _IN_BRACKETS.finditer(text):
        if not match[0].startswith("【"):
            omissions.add(line, match[0], "has no (slot) after it, so it is read as text")


def _slot_and_value(name: str) -> tuple[str, str]:
    slot, _, value = name.replace("：", ":").partition(":")
    return slot.strip(), value.strip()


def _entity(match: re.Match[str], line: int, omissions: Omissions) -> Entity:
    try:
        if not (listed := match["json"]):
            slot, value = _slot_and_value(match["name"])
            return Entity(entity=slot, value=value)
        first, *others = _ENTITIES.validate_json(listed if listed[0] == "[" else f"[{listed}]")
    except ValidationError as error:
        raise CorpusError(f"line {line}: {match[0][:60]}: {describe(error)}") from error
    if others:
        omissions.add(line, match["text"], "has several entities, and only the first is learnt")
    for key in first.model_extra or ():
        omissions.add(line, repr(key), "is not a key of an entity, so it is not used")
    return first
