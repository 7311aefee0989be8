"""The public corpora that recipes can name."""

import tomllib
from pathlib import Path
from typing import Literal, TypeAlias

from pydantic import BaseModel

from judou.errors import JudouError
from judou.runtime.manifest import CorpusCredit

Feature: TypeAlias = Literal["enumeration", "exclamation", "capitals"]


class CorpusError(JudouError):
    """A corpus cannot be found, verified or read."""


class Corpus(BaseModel, frozen=True, extra="forbid"):
    name: str
    role: Literal["training", "validation", "test"]
    layout: str
    repository: str | None = None
    package: str | None = None
    revision: str
    licence: str
    open: bool
    credit: str
    files: dict[str, str]
    members: str | None = None
    """A pattern for the paths to read, if the corpus is a whole repository's archive."""
    writes: list[Feature] = []
    """What its writers mark with care, beyond commas, full stops and question marks."""
    verbatim: bool = False
    """Whether it keeps speakers' fillers and repeats, without marking them."""
    copies_test_lines: bool = False

    def credited(self) -> CorpusCredit:
        home = f"https://github.com/{self.repository}" if self.repository else self.package
        source = f"{home}@{self.revision}"
        return CorpusCredit(name=self.name, source=source, licence=self.licence, credit=self.credit)


_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
REGISTRY = {name: Corpus(name=name, **entry) for name, entry in _ENTRIES.items()}
