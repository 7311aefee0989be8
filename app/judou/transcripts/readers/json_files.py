"""JSON documents and JSON Lines."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from math import isinf
from typing import Any, NamedTuple

import regex

from judou.transcripts.options import InputFormat
from judou.transcripts.readers.json_records import (
    TURN_TEXT,
    RecordReader,
    is_fragment,
    is_word_list,
)
from judou.transcripts.readers.paths import select
from judou.transcripts.sources import DAMAGED, check_encoding, is_damaged, wrong_encoding
from judou.transcripts.transcript import (
    BadRecord,
    Record,
    TranscriptError,
    TranscriptFile,
    Verbatim,
)

_FILLED = regex.compile(r"\S")
_INDENT = regex.compile(r"\s*+[\[{][^\n]*+\s*?\n([ \t]{1,16})\S")
_SURROGATE = regex.compile(r"[\ud800-\udfff]")
_MOST_HELD = 16  # records that wait for a later one to show what unit their times are in


class _Entry(NamedTuple):
    """A JSON value that is to become a record."""

    value: Any
    place: str
    write: Callable[[], str]
    original: str


def _finite(number: str) -> float:
    if isinf(value := float(number)):  # it would be written back as Infinity, which is not JSON
        raise OverflowError
    return value


_DECODER = json.JSONDecoder(parse_float=_finite)
_UNREADABLE = (ValueError, OverflowError, RecursionError)


def read_json_lines(
    lines: Iterable[str], input_format: InputFormat, *, may_wait: bool = True
) -> TranscriptFile:
    numbered = enumerate(check_encoding(lines), 1)
    entries = (_parse_line(line, f"line {number}") for number, line in numbered if line.strip())
    reader = RecordReader(input_format)
    return TranscriptFile(
        _records(entries, reader) if may_wait else (_read(each, reader) for each in entries)
    )


def read_json(lines: Iterable[str], input_format: InputFormat) -> TranscriptFile:
    """Read results in lists of any depth, or one after another as Vosk prints them."""
    text = "\n".join(lines)
    try:
        values, entries = _parse_documents(text)
    except TranscriptError:
        if _starts_as_json_lines(text):  # so that a bad line spares the others
            return read_json_lines(text.split("\n"), input_format)
        raise
    indent = indented[1] if (indented := _INDENT.match(text)) else None
    return TranscriptFile(
        _records(entries, RecordReader(input_format)),
        whole=lambda: "".join(dump(value, indent) for value in values),
        has_turns=any(isinstance(each.value, dict) and TURN_TEXT in each.value for each in entries),
    )


def dump(value: Any, indent: str | None = None) -> str:
    """Write JSON with its text legible. Only a lone surrogate, which UTF-8 lacks, is escaped."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return _SURROGATE.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + "\n"


def _records(entries: Iterable[_Entry | BadRecord], reader: RecordReader) -> Iterator[Record]:
    """Read a record again, once a later one has shown what unit its times are in."""
    held: list[_Entry | BadRecord] = []
    for entry in entries:
        record = _read(entry, reader)
        if reader.clock.is_in_doubt and len(held) < _MOST_HELD:
            held.append(entry)
            continue
        yield from [_read(each, reader) for each in held]
        held = []
        yield record
    yield from (_read(each, reader) for each in held)


def _read(entry: _Entry | BadRecord, reader: RecordReader) -> Record:
    reader.clock.is_in_doubt = False
    if isinstance(entry, BadRecord):
        return entry
    if is_fragment(entry.value):
        return Verbatim(entry.original)
    try:
        return reader.read(*entry)
    except TranscriptError as error:
        return BadRecord(entry.place, str(error), entry.original)


def _parse_line(line: str, place: str) -> _Entry | BadRecord:
    if is_damaged(line):
        return BadRecord(place, DAMAGED, f"{line}\n")
    try:
        value = _DECODER.decode(line)
    except _UNREADABLE as error:
        return BadRecord(place, _explain(error), f"{line}\n")
    if isinstance(value, list):
        return BadRecord(place, "expected a JSON object; read lists with --from json", f"{line}\n")
    return _Entry(value, place, partial(dump, value), f"{line}\n")


def _parse_documents(text: str) -> tuple[list[Any], list[_Entry]]:
    if is_damaged(text) and not _only_tokens_split_characters(text):
        is_cut = not is_damaged(text[:-3])
        raise TranscriptError(f"at its end, {DAMAGED}") if is_cut else wrong_encoding()
    try:
        documents = list(_documents(text))
        values = [document for _, document in documents]
        found = [each for line, document in documents for each in _leaves(document, f"line {line}")]
        if is_word_list(values):  # a word a line
            found = [(found[0][0], values)]
        return values, [_Entry(value, place, str, dump(value)) for place, value in found]
    except _UNREADABLE as error:
        place = f"line {error.lineno}: " if isinstance(error, json.JSONDecodeError) else ""
        raise TranscriptError(place + _explain(error)) from None


def _starts_as_json_lines(text: str) -> bool:
    first, _, rest = text.lstrip().partition("\n")
    with suppress(*_UNREADABLE):
        return bool(rest.strip()) and isinstance(_DECODER.decode(first), dict)
    return False


def _only_tokens_split_characters(text: str) -> bool:
    """whisper.cpp prints its tokens' bytes as they are, even half a character."""
    with suppress(*_UNREADABLE):
        segments = select(_DECODER.decode(text), "transcription.*")
        texts = map(str, select(segments, "*.text"))
        return bool(select(segments, "*.tokens")) and not any(map(is_damaged, texts))
    return False


def _documents(text: str) -> Iterator[tuple[int, Any]]:
    """Yield each top-level value with the line that it starts on."""
    line, counted, end = 1, 0, 0
    while filled := _FILLED.search(text, end):
        line, counted = line + text.count("\n", counted, filled.start()), filled.start()
        document, end = _DECODER.raw_decode(text, counted)
        yield line, document


def _leaves(value: Any, place: str, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, list) and not is_word_list(value):
        for index, item in enumerate(value):
            yield from _leaves(item, place, f"{path}[{index}]")
    else:
        yield f"item {path}" if path else place, value


def _explain(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not JSON at column {error.colno}: {error.msg}"
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    return f"a number in the JSON is too {'large' if isinstance(error, OverflowError) else 'long'}"
