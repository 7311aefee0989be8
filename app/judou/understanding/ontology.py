"""An ontology: the values that a domain's slots are known to take, and its files."""

import hashlib
import json
import logging
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from judou.errors import OntologyError, describe
from judou.files import read_list
from judou.requests import Entry
from judou.understanding.matching.lexicon import Lexicon
from judou.understanding.word_lists import read_word_list

OPEN_SLOTS = ""

_ENTRY = TypeAdapter(Entry)
_JSON_START = re.compile(r'\s*(\{|\[\s*["{])')

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Ontology:
    lexicons: Mapping[str, Lexicon]
    """The entries of each slot. A list that names no slot is under `OPEN_SLOTS`."""
    complete: bool
    """Whether every valid value is listed."""
    checksum: str
    files: list[Path]

    def lexicon(self, slot: str, *, closed: bool) -> Lexicon | None:
        return self.lexicons.get(slot, None if closed else self.lexicons.get(OPEN_SLOTS))

    def check_fit(self, slots: Sequence[str]) -> None:
        """Warn of slots that the tagger lacks, and refuse an ontology that has no others."""
        if unknown := [slot for slot in self.lexicons if slot not in (*slots, OPEN_SLOTS)]:
            message = f"{self.files[0]} lists slots that the tagger lacks: {', '.join(unknown)}"
            if len(unknown) == len(self.lexicons):
                raise OntologyError(f"{message}; the known ones are: {', '.join(slots)}")
            logger.warning(message)


def load_ontology(path: Path, *, complete: bool = False, encoding: str = "utf-8") -> Ontology:
    reader = _Reader(encoding)
    lexicons = {}
    for slots, entries in reader.listings(path):
        lexicons.update(dict.fromkeys(slots, Lexicon(entries)))
    return Ontology(lexicons, complete, reader.digest.hexdigest()[:8], reader.files)


class _Listing(NamedTuple):
    """Entries, read as they are asked for, and the slots that share them."""

    slots: list[str]
    entries: Iterator[str | Entry]


class _Reader:
    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        self.files: list[Path] = []
        self.digest = hashlib.sha256()

    def listings(self, path: Path) -> list[_Listing]:
        content = self._parse(path)
        if isinstance(content, list):
            return [_Listing([OPEN_SLOTS], _entries(content, str(path)))]
        slots = content.get("slots", content) if isinstance(content, dict) else None
        if not isinstance(slots, dict) or not slots:
            raise OntologyError(f'{path} must be a list of entries or an object with "slots"')
        listings = []
        sharing: dict[Path, list[str]] = {}
        for slot, source in slots.items():
            if isinstance(source, str):
                sharing.setdefault(path.parent / source.replace("\\", "/"), []).append(slot)
            else:
                listings.append(_Listing([slot], _entries(source, f"{path}, slot {slot!r}")))
        return listings + [
            _Listing(names, _entries(self._parse(file), str(file)))
            for file, names in sharing.items()
        ]

    def _parse(self, path: Path) -> Any:
        text = self._read(path)
        if path.suffix.lower() != ".json" and not _JSON_START.match(text):
            content: Any = list(read_word_list(text, path))
        else:
            content = _parse_json(text, path)
        # An empty file is a mistake, or half written, and must not replace a list that works.
        if content == []:
            raise OntologyError(f"{path} has no entries")
        return content

    def _read(self, path: Path) -> str:
        text = read_list(path, self._encoding, OntologyError)
        self.files.append(path)
        self.digest.update(hashlib.sha256(text.encode()).digest())
        return text


def _parse_json(text: str, path: Path) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise OntologyError(f"{path} is not valid JSON: {error}") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):  # the last would silently win
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise ValueError(f"{key!r} is given twice in one object")
    return fields


def _entries(items: Any, place: str) -> Iterator[str | Entry]:
    if not isinstance(items, list):
        raise OntologyError(f"{place} must be a list of entries")
    for number, item in enumerate(items, 1):
        try:
            yield item if isinstance(item, str) else _ENTRY.validate_python(item)
        except ValidationError as error:
            raise OntologyError(f"{place}, entry {number}: {describe(error)}") from error
