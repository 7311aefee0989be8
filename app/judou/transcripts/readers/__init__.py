"""The formats that can be read, by name and by extension."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TypeAlias

from judou.transcripts.readers.ctm import read_ctm
from judou.transcripts.readers.documents import read_json, read_json_lines
from judou.transcripts.readers.lines import read_kaldi, read_text
from judou.transcripts.readers.subtitles import read_subtitles
from judou.transcripts.transcript import TranscriptError, TranscriptFile

InputFormat: TypeAlias = Literal[
    "text",
    "kaldi",
    "jsonl",
    "srt",
    "vtt",
    "ctm",
    "json",
    "whisper",
    "funasr",
    "sherpa-onnx",
    "vosk",
]

_BY_EXTENSION: dict[str, InputFormat] = {
    "": "text",
    ".txt": "text",
    ".text": "text",
    ".kaldi": "kaldi",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".srt": "srt",
    ".vtt": "vtt",
    ".ctm": "ctm",
    ".json": "json",
}


def format_of(file: Path) -> InputFormat:
    if file.name == "text":  # as in every Kaldi data folder
        return "kaldi"
    if (extension := file.suffix.lower()) not in _BY_EXTENSION:
        raise TranscriptError(f"unknown extension {extension}; name the format with --from")
    return _BY_EXTENSION[extension]


def read(
    input_format: InputFormat, lines: Iterable[str], *, tidied: bool = False
) -> TranscriptFile:
    """`lines` have no line ends. `tidied` says that written-back text is to be tidied."""
    match input_format:
        case "text":
            return read_text(lines)
        case "kaldi":
            return read_kaldi(lines)
        case "ctm":
            return read_ctm(lines)
        case "srt" | "vtt":
            return read_subtitles(lines, webvtt=input_format == "vtt", tidied=tidied)
        case "jsonl":
            return read_json_lines(lines, tidied=tidied)
        case "json" | "whisper" | "funasr" | "sherpa-onnx" | "vosk":
            return read_json(lines, tidied=tidied)
