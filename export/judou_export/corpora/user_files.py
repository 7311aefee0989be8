"""A user's own training file, and the header of one that is a spreadsheet."""

import hashlib
import re
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from pathlib import Path

from judou.runtime.manifest import CorpusCredit
from judou.text.folding import fold_word
from judou_export.corpora.registry import CorpusError

_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 20


@dataclass(frozen=True)
class UserFile:
    path: Path
    encoding: str = "utf-8"

    def read(self) -> str:
        try:
            return self.path.read_text(self.encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            message = f"{self.path} is not {self.encoding} text; name its encoding with --encoding"
            raise CorpusError(message) from error
        except (OSError, LookupError) as error:
            raise CorpusError(f"cannot read {self.path}: {error}") from error

    def credited(self) -> CorpusCredit:
        source = f"sha256:{hashlib.sha256(self.read().encode()).hexdigest()}"
        return CorpusCredit(name=self.path.name, source=source, licence="not recorded", credit="")


def find_header(text: str, columns: set[str]) -> tuple[int, str] | None:
    """The header's line, which may be under a title, and its delimiter."""
    for number, line in enumerate(islice(StringIO(text), _MOST_TITLE_LINES), 1):
        for delimiter in _DELIMITERS:
            if set(column_names(line.split(delimiter))) >= columns:
                return number, delimiter
    return None


def column_names(cells: list[str]) -> list[str]:
    return [re.sub(r'[\s"]', "", fold_word(cell)) for cell in cells]
