"""Word lists: files of one value a line, and the other files that get mistaken for them."""

import csv
from collections.abc import Iterator
from pathlib import Path

import regex

from judou.errors import OntologyError

_NOT_A_VALUE = regex.compile(r"#\s|sep=|```")
# Names have commas too (Tower 1, Lippo Centre), so only an id after one shows a second column.
_ID = r"[a-z]+(?:[-_]\w+)+|[a-z]+[0-9]+|[A-Z]+[-_]?[0-9]{2,}"
_SECOND_COLUMN = regex.compile(
    rf"(?:[,，;；|] ?(?:{_ID})|(?<=\p{{Han}})[,，;；|] ?[0-9.]+|(?<=[a-zA-Z])[,;|][0-9.]+)"
    r"(?:[,，;；|]|$)",
    regex.V1,
)
_SEPARATOR = regex.compile(r"[,;|]\S")
_YAML = regex.compile(r"^(?:- |---$)|:$|: [\[{]|: \S+\.(?:txt|csv|json)$")
_TITLE = regex.compile(
    r"(?:名[称稱]|列表|清[单單]|名[单單]|一[览覽]表?|：| list)$|^list of "
    r"|^(?:地[点點]|地名|地址|名字|姓名|[词詞][语語]?|值|目的地)$"
    r"|^(?:\w+[ _])?(?:name|value)s?$|^(?:word|place|location|title|text|poi|entry|entity)s?$",
    regex.IGNORECASE,
)
_FEWEST_ROWS_OF_A_TABLE = 3

_COLUMNS = "but a word list has one value a line; give ids and aliases in JSON"


def read_word_list(text: str, path: Path) -> list[str]:
    """Return the values of a word list, or raise an error that names its first faulty line."""
    lines = dict(_values(text, path))
    first = next(iter(lines), 0)
    # In a CSV file, a separator that is left inside a value was quoted on purpose.
    may_be_table = path.suffix.lower() != ".csv"
    is_table = len(lines) >= _FEWEST_ROWS_OF_A_TABLE and all(map(_SEPARATOR.search, lines.values()))
    is_yaml = path.suffix.lower() in (".yml", ".yaml")
    for number, value in lines.items():
        if _YAML.search(value) or (is_yaml and ": " in value):
            fault = "looks like YAML, but an ontology is JSON or a list of one value a line"
        elif may_be_table and (is_table or _SECOND_COLUMN.search(value)):
            fault = f"looks like several columns, {_COLUMNS}"
        elif number == first and _TITLE.search(value):
            fault = "looks like a title; put '# ' before it, or move it down if it is a value"
        else:
            continue
        raise OntologyError(f"{path}, line {number}: {value[:60]!r} {fault}")
    return list(lines.values())


def _values(text: str, path: Path) -> Iterator[tuple[int, str]]:
    """Yield each value with its line. A spreadsheet quotes some, and pads rows with empty cells."""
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
            raise OntologyError(f"{path}, line {number}: {len(values)} columns, {_COLUMNS}")
        yield number, values[0]
