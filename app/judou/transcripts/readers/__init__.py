"""The formats that can be read, by name and by extension."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import regex

from judou.transcripts.options import InputFormat
from judou.transcripts.readers.ctm import read_ctm
from judou.transcripts.readers.json_files import read_json, read_json_lines
from judou.transcripts.readers.lines import read_kaldi, read_text, read_wrapped
from judou.transcripts.readers.subtitles import read_subtitles
from judou.transcripts.sources import check_encoding
from judou.transcripts.transcript import TranscriptError, TranscriptFile

BY_EXTENSION: dict[str, InputFormat] = {
    "": "text",
    ".txt": "text",
    ".text": "text",
    ".lrc": "text",
    ".kaldi": "kaldi",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".srt": "srt",
    ".vtt": "vtt",
    ".ass": "ass",
    ".ssa": "ass",
    ".ctm": "ctm",
    ".json": "json",
}
_OPENINGS = regex.compile(
    r'\s*+(?:(?P<json>[\[\s]*+\{\s*+(?:"[^"]*+"\s*+:|$)|\[\s*+$)'
    r"|(?P<vtt>WEBVTT(?:\s*+$|\s++[!-~]))|(?P<ass>\[Script Info\]\s*+$)"
    r"|(?P<srt>\d+:\d\d:\d\d,\d+\s*+-->))"
)


def format_of(file: Path) -> InputFormat:
    if file.name == "text":  # Every Kaldi data folder has one.
        return "kaldi"
    if (extension := file.suffix.lower()) not in BY_EXTENSION:
        raise TranscriptError(f"unknown extension {extension}; name the format with --from")
    return BY_EXTENSION[extension]


def refuse_other_formats(lines: Iterable[str]) -> Iterator[str]:
    """Pass on lines that were only assumed to be plain text, unless they open as something else."""
    may_open = True
    for line in lines:
        if may_open and (found := _OPENINGS.match(line)):
            name = found.lastgroup
            raise TranscriptError(f"this looks like {name}; use --from {name}, or else --from text")
        may_open = may_open and line.strip() in ("", "0", "1")  # A number starts an SRT.
        yield line


def read(
    input_format: InputFormat,
    lines: Iterable[str],
    text_field: str | None = None,
    *,
    may_wait: bool,
) -> TranscriptFile:
    """Read lines that have no line ends. With `may_wait`, a record may wait for later lines."""
    if text_field and input_format not in ("json", "jsonl", "json-text"):
        raise TranscriptError(f"--text-field needs --from json or jsonl, not {input_format}")
    match input_format:
        case "text":
            return read_text(check_encoding(lines))
        case "wrapped":
            return read_wrapped(check_encoding(lines))
        case "kaldi":
            return read_kaldi(check_encoding(lines))
        case "ctm":
            return read_ctm(check_encoding(lines))
        case "srt" | "vtt" | "ass":
            return read_subtitles(check_encoding(lines), input_format)
        case "jsonl":
            return read_json_lines(lines, input_format, text_field, may_wait=may_wait)
        case _:
            return read_json(lines, input_format, text_field)
