"""Rasa's `nlu.yml`, and its way of marking values: 訂[四](party)位."""

import logging
import re
from collections.abc import Iterator, Sequence
from typing import Annotated

import yaml
from pydantic import BaseModel, StringConstraints, TypeAdapter, ValidationError

from judou.errors import describe
from judou_export.corpora.registry import CorpusError
from judou_export.corpora.turns import DEFAULT_ACTION, Dataset, Triple, Turn

# A Chinese keyboard types the brackets at full width.
_MARKED = re.compile(
    r"[\[［【](?P<text>[^\[\]［］【】]++)[\]］】]\s*+"
    r"(?:[(（](?P<name>[^()（）]++)[)）]|(?P<json>\{[^{}]*+\}|\[\s*+\{[^\[\]]*+\]))"
)
_HALF_MARKED = re.compile(r"[\]］】][(（{]")
_DENY = "deny"
_KINDS = ("intent", "synonym", "lookup", "regex")

logger = logging.getLogger(__name__)


class Entity(BaseModel, coerce_numbers_to_str=True):
    entity: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    role: str | None = None
    value: str | bool | None = None
    start: int = 0
    end: int = 0


_ENTITIES = TypeAdapter(list[Entity])


def read_rasa_yaml(text: str) -> Dataset:
    dataset = Dataset()
    for item in _items(text):
        fields = _fields(item)
        kind = next((kind for kind in _KINDS if kind in fields), None)
        if not kind or "examples" not in fields or not (name := _text(fields[kind])):
            raise _fault(item, "expected an intent, synonym, lookup or regex, and its examples")
        examples = list(_examples(fields["examples"]))
        if kind == "intent":
            turns = (marked_turn(each, name, line, dataset.synonyms) for line, each in examples)
            dataset.dialogues.extend([turn] for turn in turns)
        elif kind == "synonym":
            dataset.synonyms.update((each, name) for _, each in examples)
        elif kind == "lookup":
            dataset.lookups.setdefault(name, []).extend(each for _, each in examples)
        else:
            logger.warning("line %d: the regex %r is not used", item.start_mark.line + 1, name)
    return dataset


def marked_turn(marked: str, intent: str, line: int, synonyms: dict[str, str]) -> Turn:
    """Read a text whose values are marked. Those that name a canonical value join `synonyms`."""
    text, copied, entities = "", 0, []
    for match in _MARKED.finditer(marked):
        text += marked[copied : match.start()]
        entity = _entity(match, line)
        entity.start, entity.end = len(text), len(text) + len(match["text"])
        entities.append(entity)
        text += match["text"]
        copied = match.end()
    text += marked[copied:]
    if _HALF_MARKED.search(text):
        raise CorpusError(f"line {line}: a bracket is not closed; mark a value as [value](slot)")
    return rasa_turn(text, entities, intent, line, synonyms)


def rasa_turn(
    text: str, entities: Sequence[Entity], intent: str | None, line: int, synonyms: dict[str, str]
) -> Turn:
    """An entity with a role fills the slot `entity.role`, unless the role is `deny`."""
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
            triples.append(Triple(DEFAULT_ACTION, slot, wording))
        offsets.append((entity.start, end))
        if isinstance(entity.value, str) and entity.value not in ("", wording):
            synonyms[wording] = entity.value
    return Turn(text, triples, offsets=offsets, intent=intent, line=line)


def _entity(match: re.Match[str], line: int) -> Entity:
    try:
        if not (listed := match["json"]):
            name, _, value = match["name"].replace("：", ":").partition(":")
            return Entity(entity=name, value=value.strip())
        # Of several entities for the same words, a tagger can learn one.
        return _ENTITIES.validate_json(listed if listed[0] == "[" else f"[{listed}]")[0]
    except ValidationError as error:
        raise CorpusError(f"line {line}: {match[0][:60]}: {describe(error)}") from error


def _items(text: str) -> list[yaml.Node]:
    """Nodes, not values: they know their lines, and leave an intent named `no` as text."""
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise CorpusError(f"line {line}: not YAML: {error.problem}") from error
    except yaml.YAMLError as error:
        raise CorpusError(f"not YAML: {error}") from error
    items = _fields(root).get("nlu") if root else None
    if not isinstance(items, yaml.SequenceNode):
        raise CorpusError("expected Rasa's training data: a list under the key nlu")
    return list(dict.fromkeys(items.value))  # an alias repeats a node


def _examples(node: yaml.Node) -> Iterator[tuple[int, str]]:
    if isinstance(node, yaml.SequenceNode):
        for each in node.value:
            text = _fields(each).get("text", each) if isinstance(each, yaml.MappingNode) else each
            yield each.start_mark.line + 1, _text(text)
        return
    if not isinstance(node, yaml.ScalarNode) or (node.style != "|" and node.value.count("- ") > 1):
        raise _fault(node, "expected `examples: |`, then an example a line")
    for number, line in enumerate(node.value.split("\n"), node.start_mark.line + 2):
        if line.strip()[:1] not in ("", "#", "-"):
            raise CorpusError(f"line {number}: an example starts with '- '")
        if line.strip().startswith("-") and (example := line.strip()[1:].strip()):
            yield number, example


def _fields(node: yaml.Node) -> dict[str, yaml.Node]:
    if not isinstance(node, yaml.MappingNode):
        raise _fault(node, "expected keys and values")
    fields: dict[str, yaml.Node] = {}
    for key, value in node.value:
        if fields.setdefault(_text(key), value) is not value:  # the last would silently win
            raise _fault(key, f"{_text(key)} is given twice")
    return fields


def _text(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _fault(node, "expected text")
    return str(node.value).strip()


def _fault(node: yaml.Node, message: str) -> CorpusError:
    return CorpusError(f"line {node.start_mark.line + 1}: {message}")
