"""One file's way through the pipeline: read its records, answer them in batches, write them."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from pydantic import ValidationError

from judou.errors import JudouError
from judou.pipeline import Pipeline
from judou.results import Punctuated
from judou.text.modes import Mode
from judou.transcripts.readers import InputFormat, format_of, read
from judou.transcripts.streams import STANDARD_STREAM, open_source, write_out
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

_BATCH_RECORDS = 64
_BATCH_CHARACTERS = 4096
_SUBTITLES: dict[str, OutputFormat] = {".srt": "srt", ".vtt": "vtt"}

_RunPipeline: TypeAlias = Callable[[Sequence[Transcript]], Sequence[Punctuated]]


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
    output_format: OutputFormat | None = None
    domain: str | None = None
    _all_good: bool = field(default=True, init=False)

    def run(self) -> bool:
        """Return whether every record was good. The others are named on standard error."""
        self._run_pipeline([Transcript("", "", str)])  # an unknown domain is no record's fault
        # Results that scroll by on the terminal show progress, and a bar would garble them.
        watched = self.output == STANDARD_STREAM and sys.stdout.isatty()
        progress = sys.stderr.isatty() and not watched
        try:
            with open_source(self.file, self.encoding, progress=progress) as source:
                input_format = self.input_format or format_of(self.file)
                file = read(input_format, source.lines, tidied=self.tidy)
                answered = answer(file.records, self._run_pipeline, one_by_one=source.is_pipe)
                output_format = self._output_format(input_format, file)
                chunks = write(file, self._report(answered), output_format, tidied=self.tidy)
                write_out(chunks, self.output)
        except TranscriptError as error:
            raise TranscriptError(f"{self._name}: {error}") from None
        return self._all_good

    @property
    def _name(self) -> str:
        return "standard input" if self.file == STANDARD_STREAM else str(self.file)

    def _run_pipeline(self, transcripts: Sequence[Transcript]) -> Sequence[Punctuated]:
        fields = {"mode": self.mode, "tidy": self.tidy}
        if self.domain is None:
            return self.pipeline.punctuate([each.request for each in transcripts], **fields)
        requests = [
            {**each.request, **{name: each.labels.get(name) for name in ("hints", "expect")}}
            for each in transcripts
        ]
        return self.pipeline.understand(requests, domain=self.domain, **fields)

    def _output_format(self, read_as: InputFormat, file: TranscriptFile) -> OutputFormat | None:
        """None stands for the format that was read."""
        if self.domain is not None:
            return None if file.has_turns else "json"
        named = _SUBTITLES.get(self.output.suffix.lower())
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


def _answer_batch(batch: list[Record], run: _RunPipeline) -> list[AnsweredRecord]:
    transcripts = [record for record in batch if isinstance(record, Transcript)]
    try:
        results = iter(run(transcripts) if transcripts else ())
    except (JudouError, ValidationError) as error:
        if len(batch) == 1:
            return [BadRecord.from_error(error, transcripts[0].place, transcripts[0].original)]
        return [answered for record in batch for answered in _answer_batch([record], run)]
    return [Answer(each, next(results)) if isinstance(each, Transcript) else each for each in batch]
