"""Word lists: files of one value a line."""

import csv
from collections.abc import Iterator
from pathlib import Path

import regex

from judou.errors import OntologyError

_NOT_A_VALUE = regex.compile(r"#\s|sep=|```")


def read_word_list(text: str, path: Path) -> Iterator[str]:
    """Yield each value. A spreadsheet quotes some, and pads its rows with empty cells."""
    is_csv = path.suffix.lower() == ".csv"
    for number, line in enumerate(text.splitlines(), 1):
        delimiter = ";" if ";" in line and "," not in line else ","
        try:
            cells = next(csv.reader([line], delimiter=delimiter)) if is_csv else line.split("\t")
        except csv.Error as error:
            raise OntologyError(f"{path}, line {number} is not valid CSV: {error}") from error
        values = [value for cell in cells if (value := cell.strip())]
        if not values or _NOT_A_VALUE.match(values[0]):
            continue
        if len(values) > 1:
            raise OntologyError(
                f"{path}, line {number}: {len(values)} columns, but a word list has one value "
                "a line; give ids and aliases in JSON"
            )
        yield values[0]
