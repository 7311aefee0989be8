"""Domain files: a tagger's closed value lists, and templates for what its corpus lacks.

Patterns offer choices as `(a|b|)`. Templates can also draw a phrase as `<name>`, and label a
value as `[slot value]` or `[action:slot value]`.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

import regex
from pydantic import BaseModel, ValidationError

from judou.errors import describe
from judou.runtime.manifest import ClosedValue
from judou.text.units import unit_keys
from judou.understanding.tags import Span
from judou_export.recipe import RecipeError, read_toml
from judou_export.understanding.alignment import Tagged

_BUILT_IN = Path(__file__).parents[1] / "domains"
_CHOICE = regex.compile(r"\(([^()]*)\)")
_CHOICE_OR_PHRASE = regex.compile(r"\(([^()]*)\)|<([^<>()]+)>")
_LABELLED = regex.compile(r"\[(?:([^\s:\]]+):)?([^\s\]]+) ([^\]]+)\]|([^\[]+)")
_MOST_STEPS = 500


class DomainFile(BaseModel, frozen=True, extra="forbid"):
    templates: list[str] = []
    command_words: list[str] = []
    """A sentence with any of these is not taken for small talk."""
    closed: dict[str, dict[str, list[str]]] = {}
    """Patterns by slot and canonical value. A canonical value of digits is a number."""
    phrases: dict[str, list[str]] = {}

    def closed_values(self) -> dict[str, list[ClosedValue]]:
        return {
            slot: [
                ClosedValue(
                    canonical=int(canonical) if canonical.isdecimal() else canonical,
                    wordings=[wording for pattern in patterns for wording in _expand(pattern)],
                )
                for canonical, patterns in meanings.items()
            ]
            for slot, meanings in self.closed.items()
        }


class Templates:
    """Draws on the file's phrases, its closed lists (`<slot>`, `<slot.canonical>`) and `values`."""

    def __init__(self, domain: DomainFile, values: Mapping[str, Sequence[str]]) -> None:
        self._templates = domain.templates
        self._phrases = {**values, **domain.phrases}
        for slot, meanings in domain.closed.items():
            self._phrases |= {f"{slot}.{name}": patterns for name, patterns in meanings.items()}
            self._phrases[slot] = [f"<{slot}.{name}>" for name in meanings]

    def draw(self, random: Random) -> Tagged:
        keys: list[str] = []
        spans = []
        for action, slot, value, plain in _LABELLED.findall(self._write(random)):
            first = len(keys)
            keys += unit_keys(value or plain)
            if slot and len(keys) > first:
                spans.append(Span(action or "inform", slot, first, len(keys) - 1))
        return Tagged(tuple(keys), tuple(spans))

    def _write(self, random: Random) -> str:
        def choose(match: regex.Match[str]) -> str:
            if match[2] is None:
                return random.choice(match[1].split("|"))
            if not self._phrases.get(match[2]):
                raise RecipeError(f"a template draws on {match[0]}, which has no phrases")
            return random.choice(self._phrases[match[2]])

        text = template = random.choice(self._templates)
        for _ in range(_MOST_STEPS):
            text, replaced = _CHOICE_OR_PHRASE.subn(choose, text)
            if not replaced:
                return text
        raise RecipeError(f"the phrases of template {template!r} refer to each other without end")


def load_domain(source: str | None) -> DomainFile:
    try:
        return DomainFile.model_validate(read_toml(source, _BUILT_IN) if source else {})
    except ValidationError as error:
        raise RecipeError(f"{source}: {describe(error)}") from error


def _expand(pattern: str) -> list[str]:
    if not (choice := _CHOICE.search(pattern)):
        return [pattern]
    before, after = pattern[: choice.start()], pattern[choice.end() :]
    options = choice[1].split("|")
    return list(dict.fromkeys(w for option in options for w in _expand(before + option + after)))
