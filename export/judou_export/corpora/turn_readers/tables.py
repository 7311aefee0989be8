"""A spreadsheet of turns, with the columns `text` and `intent`."""

import csv
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from judou_export.corpora.registry import CorpusError
from judou_export.corpora.turn_readers.entities import MarkedExample, add_marked_turns
from judou_export.corpora.turn_readers.omissions import Omissions
from judou_export.corpora.turns import Dataset
from judou_export.corpora.user_files import column_names, find_header

_COLUMNS = {"text", "intent"}


def has_header(text: str) -> bool:
    return find_header(text, _COLUMNS) is not None


def read_table(text: str, omissions: Omissions) -> Dataset:
    dataset = Dataset()
    add_marked_turns(dataset, list(_examples(text)), omissions)
    return dataset


def _examples(text: str) -> Iterator[MarkedExample]:
    header_line, delimiter = find_header(text, _COLUMNS) or (1, ",")
    lines = islice(StringIO(text), header_line - 1, None)
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = header_line
    try:
        names = column_names(next(rows))
        if repeated := [name for name in _COLUMNS if names.count(name) > 1]:
            raise CorpusError(f"line {line}: two columns are named {repeated[0]}")
        for row in rows:
            line = header_line - 1 + rows.line_num
            cells = [cell.strip() for cell in row]
            if any(cells[len(names) :]):
                raise CorpusError(f"line {line}: too many cells; quote a text with {delimiter!r}")
            if not any(cells) or column_names(cells) == names:
                continue
            fields = dict(zip(names, cells, strict=False))
            if missing := [name for name in sorted(_COLUMNS) if not fields.get(name)]:
                raise CorpusError(f"line {line}: no {missing[0]}")
            yield MarkedExample(fields["text"], fields["intent"], line)
    except csv.Error as error:
        raise CorpusError(f"after line {line}: not CSV: {error}") from error
