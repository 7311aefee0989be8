"""Results as a file: in the format that was read, or as text, JSON Lines or new subtitles."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

from pydantic import TypeAdapter

from judou.punctuation.review import Reviewed
from judou.results import Doubt
from judou.text.terms import Terms
from judou.transcripts.options import OutputFormat, TranscriptOptions
from judou.transcripts.readers.json_files import dump
from judou.transcripts.readers.paths import Json
from judou.transcripts.transcript import (
    Answer,
    AnsweredRecord,
    BadRecord,
    TranscriptError,
    TranscriptFile,
)
from judou.transcripts.writers.speakers import given_name
from judou.transcripts.writers.subtitles import write_subtitles
from judou.transcripts.writers.text import write_lines, write_paragraphs

# Building one is slow, and most outputs need none.
_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def write(
    file: TranscriptFile,
    records: Iterable[AnsweredRecord],
    output_format: OutputFormat | None,
    options: TranscriptOptions,
    terms: Sequence[Terms],
) -> Iterator[str]:
    """Write records in a format or, given None, in the one that they were read from."""
    if options.speaker and output_format in (None, "text", "review"):
        raise TranscriptError("--speaker needs --to srt, vtt, paragraphs or json")
    answers = (record for record in records if isinstance(record, Answer))
    match output_format:
        case None:
            return _write_back(file, records)
        case "text":
            return write_lines(answers)
        case "paragraphs":
            return write_paragraphs(answers, options)
        case "json":
            return _write_json_lines(records)
        case "review":
            return _write_review(answers)
        case "srt" | "vtt":
            return write_subtitles(answers, options, terms, webvtt=output_format == "vtt")


def _write_back(file: TranscriptFile, records: Iterable[AnsweredRecord]) -> Iterator[str]:
    texts = (
        each.transcript.write_back(each) if isinstance(each, Answer) else each.original
        for each in records
    )
    if file.whole:
        deque(texts, maxlen=0)  # This lets the answers go before the whole file is spelt out.
        yield from file.whole()
    else:
        yield from texts


def _write_json_lines(records: Iterable[AnsweredRecord]) -> Iterator[str]:
    for each in records:
        if isinstance(each, Answer):
            yield dump(_beside(each.transcript.labels, _reply(each)))
        elif isinstance(each, BadRecord):
            original = each.original.removesuffix("\n")
            yield dump({"error": f"{each.place}: {each.message}", "input": original})


def _write_review(answers: Iterable[Answer]) -> Iterator[str]:
    """Write the doubts of all the records, the most doubtful first."""
    doubts = [
        _adapter(Doubt).dump_python(doubt) | {"record": answer.transcript.place}
        for answer in answers
        if isinstance(answer.result, Reviewed)
        for doubt in answer.result.doubts
    ]
    yield "".join(map(dump, sorted(doubts, key=itemgetter("confidence"))))


def _reply(answer: Answer) -> Json:
    reply: Json = _adapter(type(answer.result)).dump_python(answer.result)
    for sentence in reply["sentences"]:
        if name := given_name(sentence.get("speaker"), answer.options):
            sentence["speaker"] = name
    return reply


def _beside(labels: Mapping[str, Any], reply: Json) -> Json:
    """Merge a record's fields with its reply's. Its own `intent`, say, becomes `input_intent`."""
    kept = {}
    for key, field in labels.items():
        if key != "text" and reply.get(key, field) != field:
            while key in labels or key in kept:
                key = f"input_{key}"
        kept[key] = field
    return kept | reply
