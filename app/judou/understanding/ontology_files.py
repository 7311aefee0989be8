"""Reading an ontology: a JSON object of slots, or one list of entries for them all."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from judou.errors import OntologyError, describe
from judou.requests import Entry

OPEN_SLOTS = ""


class Listing(NamedTuple):
    """Entries, read as they are asked for, and the slots that share them."""

    slots: list[str]
    entries: Iterator[str | Entry]


class OntologyReader:
    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        self.files: list[Path] = []
        self.digest = hashlib.sha256()

    def listings(self, path: Path) -> list[Listing]:
        content = self._parse(path)
        if isinstance(content, list):
            return [Listing([OPEN_SLOTS], _entries(content, str(path)))]
        slots = content.get("slots") if isinstance(content, dict) else None
        if not isinstance(slots, dict):
            raise OntologyError(f'{path} must be a list of entries or an object with "slots"')
        listings = []
        sharing: dict[Path, list[str]] = {}
        for slot, source in slots.items():
            if isinstance(source, str):
                sharing.setdefault(path.parent / source.replace("\\", "/"), []).append(slot)
            else:
                listings.append(Listing([slot], _entries(source, f"{path}, slot {slot!r}")))
        return listings + [
            Listing(names, _entries(self._parse(file), str(file)))
            for file, names in sharing.items()
        ]

    def _parse(self, path: Path) -> Any:
        text = self._read(path)
        if path.suffix.lower() != ".json":
            return [value for line in text.splitlines() if (value := line.strip())]
        try:
            return json.loads(text)
        except ValueError as error:
            raise OntologyError(f"{path} is not valid JSON: {error}") from error

    def _read(self, path: Path) -> str:
        try:
            text = path.read_text(self._encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            message = f"{path} is not {self._encoding} text; name its encoding with --encoding"
            raise OntologyError(message) from error
        except (OSError, LookupError) as error:
            raise OntologyError(f"cannot read {path}: {error}") from error
        self.files.append(path)
        self.digest.update(hashlib.sha256(text.encode()).digest())
        return text


def _entries(items: Any, place: str) -> Iterator[str | Entry]:
    if not isinstance(items, list):
        raise OntologyError(f"{place} must be a list of entries")
    for number, item in enumerate(items, 1):
        try:
            yield item if isinstance(item, str) else Entry.model_validate(item)
        except ValidationError as error:
            raise OntologyError(f"{place}, entry {number}: {describe(error)}") from error
