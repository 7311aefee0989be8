"""JSON documents and JSON Lines."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import regex
from pydantic import ValidationError

from judou.transcripts.readers.objects import TURN_TEXT, read_object
from judou.transcripts.transcript import (
    BadRecord,
    Record,
    TranscriptError,
    TranscriptFile,
    Verbatim,
)

_FILLED = regex.compile(r"\S")
_INDENT = regex.compile(r"\s*+[\[{][^\n]*+\s*?\n([ \t]+)\S")
_TOO_DEEP = "the JSON is nested too deeply"


def read_json_lines(lines: Iterable[str], *, tidied: bool = False) -> TranscriptFile:
    return TranscriptFile(
        _read_line(line, f"line {number}", tidied)
        for number, line in enumerate(lines, 1)
        if line.strip()
    )


def read_json(lines: Iterable[str], *, tidied: bool = False) -> TranscriptFile:
    """Read results in lists of any depth, or one after another as Vosk prints them."""
    text = "\n".join(lines)
    try:
        documents = list(_documents(text))
        found = [each for line, document in documents for each in _leaves(document, f"line {line}")]
    except (ValueError, RecursionError) as error:
        place = f"line {error.lineno}: " if isinstance(error, json.JSONDecodeError) else ""
        raise TranscriptError(place + _explain(error)) from None
    indent = indented[1] if (indented := _INDENT.match(text)) else None
    return TranscriptFile(
        (_read(value, place, str, "", tidied) for place, value in found),
        ending=lambda: "".join(dump(document, indent) for _, document in documents),
        has_turns=any(isinstance(value, dict) and TURN_TEXT in value for _, value in found),
    )


def dump(value: Any, indent: str | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent) + "\n"


def _read_line(line: str, place: str, tidied: bool) -> Record:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError) as error:
        return BadRecord(place, _explain(error), f"{line}\n")
    if isinstance(value, list):
        return BadRecord(place, "expected a JSON object; read lists with --from json", f"{line}\n")
    return _read(value, place, partial(dump, value), f"{line}\n", tidied)


def _read(value: Any, place: str, write: Callable[[], str], original: str, tidied: bool) -> Record:
    if isinstance(value, dict) and "partial" in value and "text" not in value:
        return Verbatim(original)  # Vosk's guess so far, which a later result replaces
    try:
        return read_object(value, place, write, original, tidied=tidied)
    except (TranscriptError, ValidationError) as error:
        return BadRecord.from_error(error, place, original)


def _documents(text: str) -> Iterator[tuple[int, Any]]:
    """Yield each top-level value with the line that it starts on."""
    decoder = json.JSONDecoder()
    line, counted, end = 1, 0, 0
    while filled := _FILLED.search(text, end):
        line, counted = line + text.count("\n", counted, filled.start()), filled.start()
        document, end = decoder.raw_decode(text, counted)
        yield line, document


def _leaves(value: Any, place: str, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _leaves(item, place, f"{path}[{index}]")
    else:
        yield f"item {path}" if path else place, value


def _explain(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not JSON at column {error.colno}: {error.msg}"
    return _TOO_DEEP if isinstance(error, RecursionError) else "a number in the JSON is too long"
