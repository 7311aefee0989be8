"""An ontology: the values that a domain's slots are known to take."""

from dataclasses import dataclass
from pathlib import Path

from judou.requests import Entry
from judou.understanding.ontology_files import OntologyReader


@dataclass(frozen=True)
class Ontology:
    lexicons: dict[str, list[str | Entry]]
    complete: bool
    checksum: str
    files: list[Path]


def load_ontology(path: Path, *, complete: bool = False, encoding: str = "utf-8") -> Ontology:
    reader = OntologyReader(encoding)
    lexicons = {}
    for slots, entries in reader.listings(path):
        lexicons.update(dict.fromkeys(slots, list(entries)))
    return Ontology(lexicons, complete, reader.digest.hexdigest()[:8], reader.files)
