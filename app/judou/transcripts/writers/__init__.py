"""Results as a file: in the format that was read, or as text, JSON Lines or new subtitles."""

from collections.abc import Iterable, Iterator
from typing import Literal, TypeAlias

from pydantic import TypeAdapter

from judou.results import Punctuated, Understood
from judou.transcripts.readers.documents import dump
from judou.transcripts.transcript import Answer, AnsweredRecord, BadRecord, TranscriptFile
from judou.transcripts.writers.subtitles import write_subtitles

OutputFormat: TypeAlias = Literal["text", "json", "srt", "vtt"]

_ADAPTERS = {kind: TypeAdapter(kind) for kind in (Punctuated, Understood)}


def write(
    file: TranscriptFile,
    records: Iterable[AnsweredRecord],
    output_format: OutputFormat | None,
    *,
    tidied: bool,
) -> Iterator[str]:
    answers = (record for record in records if isinstance(record, Answer))
    match output_format:
        case None:
            return _write_back(file, records)
        case "text":
            return _write_text(answers)
        case "json":
            return _write_json_lines(records)
        case "srt" | "vtt":
            return write_subtitles(answers, webvtt=output_format == "vtt", tidied=tidied)


def _write_back(file: TranscriptFile, records: Iterable[AnsweredRecord]) -> Iterator[str]:
    for each in records:
        yield each.transcript.write_back(each) if isinstance(each, Answer) else each.original
    yield file.ending()


def _write_text(answers: Iterable[Answer]) -> Iterator[str]:
    """A line for each utterance, or for each sentence of timed speech."""
    for answer in answers:
        if "words" in answer.transcript.request:
            yield "".join(f"{sentence.text}\n" for sentence in answer.result.sentences)
        else:
            yield " ".join(answer.result.text.split("\n")) + "\n"


def _write_json_lines(records: Iterable[AnsweredRecord]) -> Iterator[str]:
    for each in records:
        if isinstance(each, Answer):
            reply = _ADAPTERS[type(each.result)].dump_python(each.result)
            yield dump({**each.transcript.labels, **reply})
        elif isinstance(each, BadRecord):
            kept = {"input": each.original.removesuffix("\n")} if each.original else {}
            yield dump({"error": f"{each.place}: {each.message}", **kept})
