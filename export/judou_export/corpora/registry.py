"""The corpora that recipes can name: public ones, and those written for this project."""

import hashlib
import tomllib
from pathlib import Path
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel

from judou.errors import JudouError
from judou.runtime.manifest import CorpusCredit

Feature: TypeAlias = Literal["enumeration", "exclamation", "capitals"]

WRITTEN = Path(__file__).parents[1] / "written"


class CorpusError(JudouError):
    """A corpus cannot be found, verified or read."""


class Corpus(BaseModel, frozen=True, extra="forbid"):
    name: str
    role: Literal["training", "validation", "test"]
    layout: str
    repository: str | None = None
    package: str | None = None
    written: str | None = None
    """A pattern for its files under `written/`, if it was written for this project."""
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
    single_turns: bool = False
    """Whether its lines are unrelated turns, which teach a punctuator where a turn ends."""
    copies_test_lines: bool = False

    def credited(self) -> CorpusCredit:
        home = f"https://github.com/{self.repository}" if self.repository else self.package
        source = f"{home}@{self.revision}"
        return CorpusCredit(name=self.name, source=source, licence=self.licence, credit=self.credit)


def _pinned(entry: dict[str, Any]) -> dict[str, Any]:
    """Complete an entry for written files. Their checksum keeps a run from resuming on others."""
    if "written" not in entry:
        return entry
    files = {
        file.relative_to(WRITTEN).as_posix(): hashlib.sha256(file.read_bytes()).hexdigest()
        for file in sorted(WRITTEN.glob(entry["written"]))
    }
    return entry | {
        "package": "judou",
        "revision": hashlib.sha256("".join(files.values()).encode()).hexdigest()[:12],
        "licence": "Apache-2.0",
        "open": True,
        "credit": "Model-written and model-labelled for this project",
        "files": files,
    }


_ENTRIES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
REGISTRY = {name: Corpus(name=name, **_pinned(entry)) for name, entry in _ENTRIES.items()}


def marks_cut_offs(name: str) -> bool:
    """Tell whether a corpus leaves a line without a sentence end only if its speaker is cut off."""
    return name in REGISTRY and REGISTRY[name].layout == "written-talk"
