"""Domain files: what a tagger's data cannot say. docs/own-domain.md describes the fields."""

import hashlib
from pathlib import Path
from typing import Annotated

import regex
from pydantic import BaseModel, Field, ValidationError

from judou.errors import describe
from judou.runtime.manifest import ClosedValue, CorpusCredit
from judou.values.typed import ValueType
from judou_export.recipe import RecipeError
from judou_export.recipe_draft import read_toml

BUILT_IN_DOMAINS = Path(__file__).parents[1] / "domains"

_CHOICE = regex.compile(r"\(([^()]*)\)")
_MOST_EXPANDED = 1_000_000  # characters, in all the steps of one pattern


class _Section(BaseModel, frozen=True, extra="forbid"):
    pass


class Borrowing(_Section):
    """How a corpus with other labels serves this domain. Its other intents are left out."""

    intents: dict[str, list[str]] = {}
    """Its intents, under ours."""
    unsorted: list[str] = []
    """Its intents for everything else, which is treated as small talk."""
    slots: dict[str, str] = {}
    """Ours, by its name. A value of any other slot is plain text."""
    bare_slot: str | None = None
    """The slot of a value that is a whole turn."""


class DomainFile(_Section):
    include: list[str] = []
    """Files, relative to this one, that hold more phrases."""
    types: dict[str, ValueType] = {}
    closed: dict[str, dict[str, list[str]]] = {}
    """Patterns by slot and canonical value. A canonical value of digits is a number."""
    templates: list[str] = []
    intents: dict[str, Annotated[list[str], Field(min_length=1)]] = {}
    """Templates by intent."""
    written: str | None = None
    """A corpus of turns to draw on in place of templates."""
    phrases: dict[str, list[str]] = {}
    default_intent: str | None = None
    """Of a turn that has triples, and no intent of its own."""
    command_words: list[str] = []
    """A sentence with any of these is not taken for small talk."""
    borrowed: dict[str, Borrowing] = {}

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

    def credited(self, source: str) -> CorpusCredit:
        """Its checksum also keeps a run from being resumed with other templates."""
        digest = hashlib.sha256(self.model_dump_json().encode()).hexdigest()
        ours = is_built_in(source)
        return CorpusCredit(
            name=Path(source).with_suffix(".toml").name,
            source=f"sha256:{digest}",
            licence="Apache-2.0" if ours else "not recorded",
            credit="Model-labelled templates" if ours else "",
        )


def load_domain(source: str | None) -> DomainFile:
    """Read a built-in domain by its name, or any other by its path."""
    if not source:
        return DomainFile()
    domain = _read(source)
    folder = BUILT_IN_DOMAINS if is_built_in(source) else Path(source).parent
    phrases: dict[str, list[str]] = {}
    for file in domain.include:
        phrases |= _read(str(folder / file)).phrases
    return domain.model_copy(update={"phrases": phrases | domain.phrases})


def built_in_phrases(name: str) -> dict[str, list[str]]:
    return _read(str(BUILT_IN_DOMAINS / "phrases" / f"{name}.toml")).phrases


def is_built_in(source: str | None) -> bool:
    return source in {file.stem for file in BUILT_IN_DOMAINS.glob("*.toml")}


def _read(source: str) -> DomainFile:
    try:
        return DomainFile.model_validate(read_toml(source, BUILT_IN_DOMAINS))
    except ValidationError as error:
        raise RecipeError(f"{source}: {describe(error)}") from error


def _expand(pattern: str) -> list[str]:
    pending = [pattern]
    wordings: dict[str, None] = {}
    expanded = 0
    while pending:
        text = pending.pop()
        if choice := _CHOICE.search(text):
            before, after = text[: choice.start()], text[choice.end() :]
            options = choice[1].split("|")
            expanded += len(text) * len(options)
            if expanded > _MOST_EXPANDED:
                raise RecipeError(f"the closed pattern {pattern[:60]!r} has too many wordings")
            pending += [before + option + after for option in reversed(options)]
        else:
            wordings[text] = None
    return list(wordings)
