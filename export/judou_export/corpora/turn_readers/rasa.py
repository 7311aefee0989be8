"""Rasa's `nlu.yml`."""

from collections.abc import Iterator

import yaml

from judou_export.corpora.registry import CorpusError
from judou_export.corpora.turn_readers.entities import MarkedExample, add_marked_turns
from judou_export.corpora.turn_readers.omissions import Omissions
from judou_export.corpora.turns import Dataset

_KINDS = ("intent", "synonym", "lookup", "regex")


def read_rasa_yaml(text: str, omissions: Omissions) -> Dataset:
    dataset = Dataset()
    marked: list[MarkedExample] = []
    for item in _items(text):
        fields = _fields(item)
        kind = next((kind for kind in _KINDS if kind in fields), None)
        if not kind or "examples" not in fields or not (name := _text(fields[kind])):
            raise _fault(item, "expected an intent, synonym, lookup or regex, and its examples")
        examples = list(_examples(fields["examples"]))
        if kind == "intent":
            marked += (MarkedExample(each, name, line) for line, each in examples)
        elif kind == "synonym":
            dataset.synonyms.update((each, name) for _, each in examples)
        elif kind == "lookup":
            dataset.lookups.setdefault(name, []).extend(each for _, each in examples)
        else:
            omissions.add(item.start_mark.line + 1, f"the regex {name!r}", "is not used")
    add_marked_turns(dataset, marked, omissions)
    return dataset


def _items(text: str) -> list[yaml.Node]:
    """Return YAML nodes, which know their lines and leave an intent named `no` as text."""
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
