"""A user's own training file."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from judou.runtime.manifest import CorpusCredit
from judou_export.corpora.registry import CorpusError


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
