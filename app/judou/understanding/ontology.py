"""An ontology: the values that a domain's slots are known to take."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from judou.understanding.matching.lexicon import Lexicon
from judou.understanding.ontology_files import OPEN_SLOTS, OntologyReader


@dataclass(frozen=True)
class Ontology:
    lexicons: Mapping[str, Lexicon]
    """By slot. A bare list is under `OPEN_SLOTS`."""
    complete: bool
    """Whether every valid value is listed."""
    checksum: str
    files: list[Path]

    def lexicon(self, slot: str, *, closed: bool) -> Lexicon | None:
        return self.lexicons.get(slot) or (None if closed else self.lexicons.get(OPEN_SLOTS))


def load_ontology(path: Path, *, complete: bool = False, encoding: str = "utf-8") -> Ontology:
    reader = OntologyReader(encoding)
    lexicons = {}
    for slots, entries in reader.listings(path):
        shared = Lexicon(entries)
        lexicons.update(dict.fromkeys(slots, shared))
    return Ontology(lexicons, complete, reader.digest.hexdigest()[:8], reader.files)
