"""A spreadsheet of turns, with the columns `text` and `intent`."""

import csv
import re
from io import StringIO
from itertools import islice

from judou.text.folding import fold_word
from judou_export.corpora.registry import CorpusError
from judou_export.corpora.turn_readers.rasa import marked_turn
from judou_export.corpora.turns import Dataset

_COLUMNS = {"text", "intent"}
_DELIMITERS = ",;\t|"
_MOST_TITLE_LINES = 20


def has_header(text: str) -> bool:
    return _header(text) is not None


def read_table(text: str) -> Dataset:
    header_line, delimiter = _header(text) or (1, ",")
    lines = islice(StringIO(text), header_line - 1, None)
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    dataset, line = Dataset(), header_line
    try:
        names = _folded(next(rows))
        if repeated := [name for name in _COLUMNS if names.count(name) > 1]:
            raise CorpusError(f"line {line}: two columns are named {repeated[0]}")
        for row in rows:
            line = header_line - 1 + rows.line_num
            cells = [cell.strip() for cell in row]
            if any(cells[len(names) :]):
                raise CorpusError(f"line {line}: too many cells; quote a text with {delimiter!r}")
            if not any(cells) or _folded(cells) == names:
                continue
            fields = dict(zip(names, cells, strict=False))
            if missing := [name for name in sorted(_COLUMNS) if not fields.get(name)]:
                raise CorpusError(f"line {line}: no {missing[0]}")
            turn = marked_turn(fields["text"], fields["intent"], line, dataset.synonyms)
            dataset.dialogues.append([turn])
    except csv.Error as error:
        raise CorpusError(f"after line {line}: not CSV: {error}") from error
    return dataset


def _header(text: str) -> tuple[int, str] | None:
    """The header's line, which may be under a title, and its delimiter."""
    for number, line in enumerate(islice(StringIO(text), _MOST_TITLE_LINES), 1):
        for delimiter in _DELIMITERS:
            if set(_folded(line.split(delimiter))) >= _COLUMNS:
                return number, delimiter
    return None


def _folded(names: list[str]) -> list[str]:
    return [re.sub(r'[\s"]', "", fold_word(name)) for name in names]
