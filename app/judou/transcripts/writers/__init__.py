"""Results as a file: in the format that was read, or as text, JSON Lines or new subtitles."""

from collections.abc import Iterable, Iterator
from typing import Literal, TypeAlias

from pydantic import TypeAdapter

from judou.results import Punctuated, Understood
from judou.transcripts.readers.json_files import dump
from judou.transcripts.transcript import Answer, AnsweredRecord, BadRecord, TranscriptFile
from judou.transcripts.writers.line_breaks import CueSize
from judou.transcripts.writers.subtitles import write_subtitles
from judou.transcripts.writers.text import write_lines, write_paragraphs

OutputFormat: TypeAlias = Literal["text", "paragraphs", "json", "srt", "vtt"]

_ADAPTERS = {kind: TypeAdapter(kind) for kind in (Punctuated, Understood)}


def write(
    file: TranscriptFile,
    records: Iterable[AnsweredRecord],
    output_format: OutputFormat | None,
    cue_size: CueSize,
    *,
    name_speakers: bool,
) -> Iterator[str]:
    answers = (record for record in records if isinstance(record, Answer))
    match output_format:
        case None:
            return _write_back(file, records)
        case "text":
            return write_lines(answers)
        case "paragraphs":
            return write_paragraphs(answers, named=name_speakers)
        case "json":
            return _write_json_lines(records)
        case "srt" | "vtt":
            return write_subtitles(
                answers, cue_size, webvtt=output_format == "vtt", named=name_speakers
            )


def _write_back(file: TranscriptFile, records: Iterable[AnsweredRecord]) -> Iterator[str]:
    for each in records:
        yield each.transcript.write_back(each) if isinstance(each, Answer) else each.original
    yield file.ending()


def _write_json_lines(records: Iterable[AnsweredRecord]) -> Iterator[str]:
    for each in records:
        if isinstance(each, Answer):
            reply = _ADAPTERS[type(each.result)].dump_python(each.result)
            yield dump({**each.transcript.labels, **reply})
        elif isinstance(each, BadRecord):
            kept = {"input": each.original.removesuffix("\n")} if each.original else {}
            yield dump({"error": f"{each.place}: {each.message}", **kept})
