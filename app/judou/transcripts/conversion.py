"""One file's way through the pipeline: read its records, answer them in batches, write them."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import ValidationError

from judou.errors import JudouError
from judou.pipeline import Pipeline
from judou.requests import PunctuateRequest, Restoration, UnderstandRequest
from judou.results import Punctuated
from judou.text.modes import Mode
from judou.transcripts.readers import JSON_DOCUMENTS, InputFormat, format_of, read
from judou.transcripts.streams import STANDARD_STREAM, open_source, shows_progress, write_out
from judou.transcripts.transcript import (
    Answer,
    AnsweredRecord,
    BadRecord,
    Record,
    Transcript,
    TranscriptError,
    TranscriptFile,
)
from judou.transcripts.writers import OutputFormat, write
from judou.transcripts.writers.line_breaks import CueSize

_BATCH_RECORDS = 64
_BATCH_CHARACTERS = 4096
_DIALOGUE_FIELDS = UnderstandRequest.model_fields.keys() - {
    *PunctuateRequest.model_fields,
    "domain",
}
_SUBTITLES: dict[str, OutputFormat] = {".srt": "srt", ".vtt": "vtt"}

_RunPipeline: TypeAlias = Callable[[Sequence[Transcript]], Sequence[Answer]]


@dataclass(kw_only=True)
class Conversion:
    """Punctuates a file or, given a domain, understands it."""

    pipeline: Pipeline
    file: Path
    output: Path
    input_format: InputFormat | None
    encoding: str
    mode: Mode
    tidy: bool
    restore: Sequence[Restoration] = ()
    output_format: OutputFormat | None = None
    cue_size: CueSize = field(default_factory=CueSize)
    name_speakers: bool = True
    domain: str | None = None
    now: datetime | None = None
    _all_good: bool = field(default=True, init=False)

    def run(self) -> bool:
        """Return whether every record was good. The others are named on standard error."""
        self._run_pipeline([Transcript("", "", str)])  # a bad option is no record's fault
        try:
            input_format = self.input_format or format_of(self.file)
            with open_source(
                self.file,
                self.encoding,
                progress=shows_progress(self.output),
                keep_bad_bytes=input_format in JSON_DOCUMENTS,
            ) as source:
                file = read(input_format, source.lines)
                answered = answer(file.records, self._run_pipeline, one_by_one=source.is_pipe)
                chunks = write(
                    file,
                    self._report(answered),
                    self._output_format(input_format, file),
                    self.cue_size,
                    name_speakers=self.name_speakers,
                )
                write_out(chunks, self.output)
        except TranscriptError as error:
            raise TranscriptError(f"{self._name}: {error}") from None
        except RecursionError:  # writing JSON takes a deeper stack than reading it did
            raise TranscriptError(f"{self._name}: the JSON is nested too deeply") from None
        return self._all_good

    @property
    def _name(self) -> str:
        return "standard input" if self.file == STANDARD_STREAM else str(self.file)

    def _run_pipeline(self, transcripts: Sequence[Transcript]) -> list[Answer]:
        fields = {"mode": self.mode, "tidy": self.tidy, "restore": self.restore}
        results: Sequence[Punctuated]
        if self.domain is None:
            results = self.pipeline.punctuate([each.request for each in transcripts], **fields)
        else:
            requests = [{**each.request, **_dialogue_fields(each)} for each in transcripts]
            results = self.pipeline.understand(requests, domain=self.domain, now=self.now, **fields)
        return [Answer(*pair, tidied=self.tidy) for pair in zip(transcripts, results, strict=True)]

    def _output_format(self, read_as: InputFormat, file: TranscriptFile) -> OutputFormat | None:
        """None stands for the format that was read."""
        if self.domain is not None:
            return None if file.has_turns else "json"
        extension = self.output.suffix.lower()
        if extension in (".ass", ".ssa") and read_as != "ass":
            raise TranscriptError(f"new subtitles can be .srt or .vtt, but not {extension}")
        named = _SUBTITLES.get(extension)
        return self.output_format or (None if named == read_as else named)

    def _report(self, records: Iterable[AnsweredRecord]) -> Iterator[AnsweredRecord]:
        for record in records:
            if isinstance(record, BadRecord):
                print(f"judou: {self._name}: {record.place}: {record.message}", file=sys.stderr)
                self._all_good = False
            yield record


def answer(
    records: Iterable[Record], run: _RunPipeline, *, one_by_one: bool = False
) -> Iterator[AnsweredRecord]:
    """A pipe is answered `one_by_one`, since its next record may wait for this answer."""
    batch: list[Record] = []
    characters = 0
    for record in records:
        batch.append(record)
        characters += len(record.text) if isinstance(record, Transcript) else 0
        if one_by_one or len(batch) >= _BATCH_RECORDS or characters >= _BATCH_CHARACTERS:
            yield from _answer_batch(batch, run)
            batch, characters = [], 0
    yield from _answer_batch(batch, run)


def _dialogue_fields(transcript: Transcript) -> dict[str, Any]:
    labels = transcript.labels
    return {name: labels[name] for name in _DIALOGUE_FIELDS if labels.get(name) is not None}


def _answer_batch(batch: list[Record], run: _RunPipeline) -> list[AnsweredRecord]:
    transcripts = [record for record in batch if isinstance(record, Transcript)]
    try:
        answers = iter(run(transcripts) if transcripts else ())
    except (JudouError, ValidationError) as error:
        if len(batch) == 1:
            return [BadRecord.from_error(error, transcripts[0].place, transcripts[0].original)]
        return [answered for record in batch for answered in _answer_batch([record], run)]
    return [next(answers) if isinstance(each, Transcript) else each for each in batch]
