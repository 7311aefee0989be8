"""JSON documents and JSON Lines."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from math import isinf
from typing import Any, NamedTuple

import regex

from judou.text.word_times import Pace
from judou.transcripts.options import InputFormat
from judou.transcripts.readers.json_records import (
    TURN_TEXT,
    JsonRecord,
    UnknownLayoutError,
    is_fragment,
    is_one_recording,
)
from judou.transcripts.readers.paths import get, select
from judou.transcripts.readers.times import pace_of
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
_TOKENS_A_PART = 16_384
_AT_ONCE = 16
_FEWEST_FOREIGN = 3  # If a file starts with so many unknown records, the fault is the file's.
_GOOGLE_FILE = "inlineResult|inline_result|transcript|error"


class _Value(NamedTuple):
    """A JSON value that is to become a record."""

    value: Any
    place: str
    write: Callable[[], str]
    original: Callable[[], str]
    """Spelling a long recording out would double its memory, so that waits for a fault."""


def _finite(number: str) -> float:
    if isinf(value := float(number)):  # It would be written back as Infinity, which is not JSON.
        raise OverflowError
    return value


_DECODER = json.JSONDecoder(parse_float=_finite)
_UNREADABLE = (ValueError, OverflowError, RecursionError)


def read_json_lines(
    lines: Iterable[str],
    input_format: InputFormat,
    text_field: str | None,
    *,
    may_wait: bool = True,
) -> TranscriptFile:
    numbered = enumerate(check_encoding(lines), 1)
    entries = (_parse_line(line, f"line {number}") for number, line in numbered if line.strip())
    return TranscriptFile(_records(entries, input_format, text_field, _AT_ONCE if may_wait else 1))


def read_json(
    lines: Iterable[str], input_format: InputFormat, text_field: str | None
) -> TranscriptFile:
    """Read results in lists of any depth, or one after another as Vosk prints them."""
    text = "\n".join(lines)
    try:
        values, entries = _parse_documents(text, has_records=bool(text_field))
    except TranscriptError:
        if _starts_as_json_lines(text):  # A bad line then spares the others.
            return read_json_lines(text.split("\n"), input_format, text_field)
        raise
    indent = indented[1] if (indented := _INDENT.match(text)) else None
    return TranscriptFile(
        _records(entries, input_format, text_field),
        whole=partial(_dump_in_parts, values, indent),
        has_turns=any(isinstance(each.value, dict) and TURN_TEXT in each.value for each in entries),
    )


def dump(value: Any) -> str:
    return _escape_surrogates(json.dumps(value, ensure_ascii=False)) + "\n"


def _dump_in_parts(values: list[Any], indent: str | None) -> Iterator[str]:
    """Spelling a recording out at once takes several times its size in memory."""
    for value in values:
        tokens = json.JSONEncoder(ensure_ascii=False, indent=indent).iterencode(value)
        while part := "".join(islice(tokens, _TOKENS_A_PART)):
            yield _escape_surrogates(part)
        yield "\n"


def _escape_surrogates(text: str) -> str:
    """JSON is written with its text legible, but UTF-8 lacks a lone surrogate."""
    return text.encode(errors="backslashreplace").decode()


def _records(
    values: Iterable[_Value | BadRecord],
    input_format: InputFormat,
    text_field: str | None,
    at_once: int = _AT_ONCE,
) -> Iterator[Record]:
    """Read a few records at once, so that a short one takes its unit of time from the others."""
    remaining, pace, unknown, has_read = iter(values), None, 0, False
    while batch := list(islice(remaining, at_once)):
        opened = [_open(value, input_format, text_field) for value in batch]
        records = [each for each in opened if isinstance(each, JsonRecord)]
        faults = [each for each in opened if isinstance(each, UnknownLayoutError)]
        unknown, has_read = unknown + len(faults), has_read or bool(records)
        if unknown >= _FEWEST_FOREIGN and not has_read:
            raise faults[0]
        latest = pace_of(each.speech.segments for each in records if not each.layout.unit)
        pace = latest if latest and (latest.is_sure or not (pace and pace.is_sure)) else pace
        for value, record in zip(batch, opened, strict=True):
            yield _finish(value, record, pace)


def _open(
    value: _Value | BadRecord, input_format: InputFormat, text_field: str | None
) -> JsonRecord | Exception | None:
    if isinstance(value, BadRecord) or is_fragment(value.value):
        return None
    try:
        return JsonRecord(value.value, input_format, text_field)
    except TranscriptError as error:
        return error


def _finish(
    value: _Value | BadRecord, record: JsonRecord | Exception | None, pace: Pace | None
) -> Record:
    if isinstance(value, BadRecord):
        return value
    if record is None:
        return Verbatim(value.original())
    if isinstance(record, Exception):
        return BadRecord.from_error(record, value.place, value.original())
    try:
        return record.transcript(pace, value.place, value.write, value.original)
    except TranscriptError as error:
        return BadRecord.from_error(error, value.place, value.original())


def _parse_line(line: str, place: str) -> _Value | BadRecord:
    if is_damaged(line):
        return BadRecord(place, DAMAGED, f"{line}\n")
    try:
        value = _DECODER.decode(line)
    except _UNREADABLE as error:
        return BadRecord(place, _explain(error), f"{line}\n")
    if isinstance(value, list):
        return BadRecord(place, "expected a JSON object; read lists with --from json", f"{line}\n")
    return _Value(value, place, partial(dump, value), lambda: f"{line}\n")


def _parse_documents(text: str, *, has_records: bool) -> tuple[list[Any], list[_Value]]:
    if is_damaged(text) and not _only_tokens_split_characters(text):
        is_cut = not is_damaged(text[:-3])
        raise TranscriptError(f"at its end, {DAMAGED}") if is_cut else wrong_encoding()
    try:
        documents = list(_documents(text))
        values = [document for _, document in documents]
        found = [
            leaf
            for line, document in documents
            for leaf in _leaves(document, f"line {line}", has_records=has_records)
        ]
        if not has_records and is_one_recording(values):  # There is a word on each line.
            found = [(found[0][0], values)]
        return values, [_Value(value, place, str, partial(dump, value)) for place, value in found]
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


def _leaves(
    value: Any, place: str, path: str = "", *, has_records: bool
) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list) and (has_records or not is_one_recording(value)):
        for index, item in enumerate(value):
            yield from _leaves(item, place, f"{path}[{index}]", has_records=has_records)
    elif files := _google_batch(value):
        yield from ((f"file {name[:200]!r}", result) for name, result in files.items())
    else:
        yield f"item {path}" if path else place, value


def _google_batch(value: Any) -> dict[str, Any]:
    """Google's batch has a result for each recording, under the recording's address."""
    files = get(value, "response.results or results")
    is_batch = isinstance(files, dict) and all(get(each, _GOOGLE_FILE) for each in files.values())
    return files if is_batch else {}


def _explain(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not JSON at column {error.colno}: {error.msg}"
    if isinstance(error, RecursionError):
        return "the JSON is nested too deeply"
    return f"a number in the JSON is too {'large' if isinstance(error, OverflowError) else 'long'}"
