"""The formats that can be read, by name and by extension."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TypeAlias

from judou.transcripts.readers.ctm import read_ctm
from judou.transcripts.readers.json_files import read_json, read_json_lines
from judou.transcripts.readers.lines import read_kaldi, read_text, read_wrapped
from judou.transcripts.readers.subtitles import read_subtitles
from judou.transcripts.transcript import TranscriptError, TranscriptFile

InputFormat: TypeAlias = Literal[
    "text",
    "wrapped",
    "kaldi",
    "jsonl",
    "srt",
    "vtt",
    "ass",
    "ctm",
    "json",
    "whisper",
    "funasr",
    "sherpa-onnx",
    "vosk",
]

JSON_DOCUMENTS = ("json", "whisper", "funasr", "sherpa-onnx", "vosk")

_BY_EXTENSION: dict[str, InputFormat] = {
    "": "text",
    ".txt": "text",
    ".text": "text",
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


def format_of(file: Path) -> InputFormat:
    if file.name == "text":  # as in every Kaldi data folder
        return "kaldi"
    if (extension := file.suffix.lower()) not in _BY_EXTENSION:
        raise TranscriptError(f"unknown extension {extension}; name the format with --from")
    return _BY_EXTENSION[extension]


def read(input_format: InputFormat, lines: Iterable[str]) -> TranscriptFile:
    """`lines` have no line ends."""
    match input_format:
        case "text":
            return read_text(lines)
        case "wrapped":
            return read_wrapped(lines)
        case "kaldi":
            return read_kaldi(lines)
        case "ctm":
            return read_ctm(lines)
        case "srt" | "vtt" | "ass":
            return read_subtitles(lines, input_format)
        case "jsonl":
            return read_json_lines(lines)
        case _:
            return read_json(lines)
