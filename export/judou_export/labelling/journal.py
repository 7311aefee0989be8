"""Every verdict so far, kept on disk so that a killed run asks for none of them again."""

import json
import sqlite3
from enum import StrEnum
from pathlib import Path
from typing import TypeAlias

from judou.errors import JudouError


class Drop(StrEnum):
    CHANGED = "changed words"
    MALFORMED = "no JSON output"
    FILTERED = "content filter"
    CUT_SHORT = "cut short by the token limit"


Verdict: TypeAlias = list[int] | Drop
"""The `MarkKind` after each unit, or why there is none."""


class Journal:
    """Keyed by text rather than by line, so the input may be edited or grow between runs."""

    def __init__(self, file: Path | None, model: str) -> None:
        self._model = model
        try:
            self._database = sqlite3.connect(file or ":memory:", isolation_level=None)
            self._database.execute(
                "CREATE TABLE IF NOT EXISTS verdicts "
                "(model TEXT, speech TEXT, verdict TEXT, PRIMARY KEY (model, speech))"
            )
        except sqlite3.Error as error:
            raise JudouError(f"cannot use the journal {file}: {error}") from error

    def close(self) -> None:
        self._database.close()

    def get(self, speech: str) -> Verdict | None:
        query = "SELECT verdict FROM verdicts WHERE model = ? AND speech = ?"
        row = self._database.execute(query, (self._model, speech)).fetchone()
        verdict: list[int] | str | None = json.loads(row[0]) if row else None
        return Drop[verdict] if isinstance(verdict, str) else verdict

    def put(self, speech: str, verdict: Verdict) -> None:
        saved = json.dumps(verdict.name if isinstance(verdict, Drop) else verdict)
        row = self._model, speech, saved
        self._database.execute("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?)", row)
