"""An ontology: the values that a domain's slots are known to take."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from judou.errors import OntologyError
from judou.understanding.matching.lexicon import Lexicon
from judou.understanding.ontology_files import OPEN_SLOTS, OntologyReader

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Ontology:
    lexicons: Mapping[str, Lexicon]
    """By slot. A bare list is under `OPEN_SLOTS`."""
    complete: bool
    """Whether every valid value is listed."""
    checksum: str
    files: list[Path]

    def lexicon(self, slot: str, *, closed: bool) -> Lexicon | None:
        return self.lexicons.get(slot, None if closed else self.lexicons.get(OPEN_SLOTS))

    def check_fit(self, slots: Sequence[str]) -> None:
        """Some unknown slots are no fault: a tagger lacks those that its corpus never used."""
        if unknown := [slot for slot in self.lexicons if slot not in (*slots, OPEN_SLOTS)]:
            message = f"{self.files[0]} lists slots that the tagger lacks: {', '.join(unknown)}"
            if len(unknown) == len(self.lexicons):
                raise OntologyError(f"{message}; the known ones are: {', '.join(slots)}")
            logger.warning(message)


def load_ontology(path: Path, *, complete: bool = False, encoding: str = "utf-8") -> Ontology:
    reader = OntologyReader(encoding)
    lexicons = {}
    for slots, entries in reader.listings(path):
        shared = Lexicon(entries)
        if slots == [OPEN_SLOTS] and not shared:  # surely a mistake, or a file half written
            raise OntologyError(f"{path} has no entries")
        lexicons.update(dict.fromkeys(slots, shared))
    return Ontology(lexicons, complete, reader.digest.hexdigest()[:8], reader.files)
