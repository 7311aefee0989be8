"""JSON documents and JSON Lines."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from math import isinf
from typing import Any

import regex
from pydantic import ValidationError

from judou.transcripts.readers.json_records import TURN_TEXT, is_partial, is_word_list, read_record
from judou.transcripts.readers.layouts import select
from judou.transcripts.transcript import (
    BadRecord,
    Record,
    TranscriptError,
    TranscriptFile,
    Verbatim,
)

_FILLED = regex.compile(r"\S")
_INDENT = regex.compile(r"\s*+[\[{][^\n]*+\s*?\n([ \t]{1,16})\S")
_UNDECODED = regex.compile(r"[\udc80-\udcff]")


def _finite(number: str) -> float:
    if isinf(value := float(number)):  # it would be written back as Infinity, which is not JSON
        raise OverflowError
    return value


_DECODER = json.JSONDecoder(parse_float=_finite)
_UNREADABLE = (ValueError, OverflowError, RecursionError)


def read_json_lines(lines: Iterable[str]) -> TranscriptFile:
    return TranscriptFile(
        _read_line(line, f"line {number}") for number, line in enumerate(lines, 1) if line.strip()
    )


def read_json(lines: Iterable[str]) -> TranscriptFile:
    """Read results in lists of any depth, or one after another as Vosk prints them."""
    text = "\n".join(lines)
    if _UNDECODED.search(text) and not _only_tokens_split_characters(text):
        raise UnicodeError
    try:
        documents = list(_documents(text))
        values = [document for _, document in documents]
        found = [each for line, document in documents for each in _leaves(document, f"line {line}")]
        if is_word_list(values):  # a word a line
            found = [(found[0][0], values)]
    except _UNREADABLE as error:
        place = f"line {error.lineno}: " if isinstance(error, json.JSONDecodeError) else ""
        raise TranscriptError(place + _explain(error)) from None
    indent = indented[1] if (indented := _INDENT.match(text)) else None
    return TranscriptFile(
        (_read(value, place, str, "") for place, value in found),
        ending=lambda: "".join(dump(value, indent) for value in values),
        has_turns=any(isinstance(value, dict) and TURN_TEXT in value for _, value in found),
    )


def dump(value: Any, indent: str | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent) + "\n"


def _read_line(line: str, place: str) -> Record:
    try:
        value = _DECODER.decode(line)
    except _UNREADABLE as error:
        return BadRecord(place, _explain(error), f"{line}\n")
    if isinstance(value, list):
        return BadRecord(place, "expected a JSON object; read lists with --from json", f"{line}\n")
    return _read(value, place, partial(dump, value), f"{line}\n")


def _read(value: Any, place: str, write: Callable[[], str], original: str) -> Record:
    if is_partial(value):
        return Verbatim(original)
    try:
        return read_record(value, place, write, original)
    except (TranscriptError, ValidationError) as error:
        return BadRecord.from_error(error, place, original)


def _only_tokens_split_characters(text: str) -> bool:
    """whisper.cpp prints its tokens' bytes as they are, even half a character."""
    with suppress(*_UNREADABLE):
        segments = select(_DECODER.decode(text), "transcription.*")
        return bool(select(segments, "*.tokens")) and not any(
            _UNDECODED.search(str(each)) for each in select(segments, "*.text")
        )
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
