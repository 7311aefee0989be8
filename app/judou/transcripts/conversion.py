"""One file's way through the pipeline: read its records, answer them in batches, write them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from io import BytesIO
from typing import Any, BinaryIO, NamedTuple

from pydantic import ValidationError

from judou.errors import BundleError, DeviceError, JudouError, describe
from judou.pipeline import Engine
from judou.requests import PunctuateRequest, UnderstandRequest
from judou.results import Punctuated
from judou.text.hallucinations import find_hallucinations
from judou.text.markup import has_tags
from judou.transcripts.options import InputFormat, OutputFormat, TranscriptOptions
from judou.transcripts.partials import pass_partials, settle_partials
from judou.transcripts.readers import read, refuse_other_formats
from judou.transcripts.sources import DAMAGED, decode_lines, is_damaged, is_utf_8
from judou.transcripts.transcript import (
    Answer,
    AnsweredRecord,
    BadRecord,
    Record,
    Transcript,
    TranscriptError,
    TranscriptFile,
)
from judou.transcripts.writers import write

_LONGEST_QUOTE = 30
_BATCH_RECORDS = 512
_BATCH_CHARACTERS = 8192
_DIALOGUE_FIELDS = UnderstandRequest.model_fields.keys() - {
    *PunctuateRequest.model_fields,
    "domain",
}

_PLAIN_TEXT = ("text/plain; charset=utf-8", ".txt")
_JSON_LINES = ("application/x-ndjson", ".jsonl")
_FILE_TYPES = {
    **dict.fromkeys(("text", "paragraphs", "wrapped", "kaldi", "ctm"), _PLAIN_TEXT),
    "srt": ("application/x-subrip; charset=utf-8", ".srt"),
    "vtt": ("text/vtt; charset=utf-8", ".vtt"),
    "ass": ("text/x-ssa; charset=utf-8", ".ass"),
    **dict.fromkeys(("jsonl", "review"), _JSON_LINES),
}


class Converted(NamedTuple):
    text: str
    media_type: str
    extension: str


class Understanding(NamedTuple):
    """What `judou understand` adds to the options."""

    domain: str
    now: datetime | None


def read_transcripts(data: bytes, options: TranscriptOptions) -> Iterator[Transcript]:
    """Yield what `convert` would punctuate, so that it can be measured before any model runs."""
    file = _read(BytesIO(data), options, options.input_format or "text", may_wait=True)
    for record in settle_partials(file.records):
        if isinstance(record, BadRecord):
            _refuse(record)
        elif isinstance(record, Transcript):
            yield record


def convert(
    data: bytes,
    options: TranscriptOptions,
    engine: Engine,
    assumed_format: InputFormat = "text",
    warn: Callable[[str], object] | None = None,
) -> Converted:
    """Return the file that `judou punctuate` would write, or raise an error for a bad record."""
    conversion = Conversion(
        engine,
        options,
        BytesIO(data),
        on_bad_record=_refuse,
        warn=warn,
        assumed_format=assumed_format,
    )
    written_as = "jsonl" if options.output_format == "json" else options.output_format
    file_type = _FILE_TYPES.get(
        written_as or conversion.input_format, ("application/json", ".json")
    )
    return Converted("".join(conversion.chunks()), *file_type)


class Conversion:
    """Punctuates one file or, given a domain, understands it."""

    def __init__(
        self,
        engine: Engine,
        options: TranscriptOptions,
        binary: BinaryIO,
        *,
        on_bad_record: Callable[[BadRecord], None],
        warn: Callable[[str], object] | None = None,
        on_progress: Callable[[float], None] | None = None,
        assumed_format: InputFormat = "text",
        understanding: Understanding | None = None,
        is_pipe: bool = False,
    ) -> None:
        self._engine = engine
        self._options = options
        self._fields = options.request_fields | (understanding._asdict() if understanding else {})
        self._understanding = understanding
        self._is_pipe = is_pipe
        self._on_bad_record = on_bad_record
        self._warn = warn
        self._on_progress = on_progress
        self._blank_request = self._check_options()

        self.input_format = options.input_format or assumed_format
        # Whoever writes to a pipe may wait for each answer, but cues only come at the end anyway.
        may_wait = not is_pipe or options.output_format in ("srt", "vtt", "paragraphs", "review")
        self._file = _read(binary, options, self.input_format, may_wait=may_wait)
        self._output_format: OutputFormat | None = options.output_format
        if understanding:
            self._output_format = None if self._file.has_turns else "json"

        self.is_recoded = not is_utf_8(options.encoding)
        """Whether the result has another encoding than the input is said to have."""
        self.is_complete = True
        """Whether every record so far has been good."""
        self.is_empty = False
        """Whether the input has ended without any speech."""
        self._has_speech = False
        self.holds_input = _keeps_everything(self.input_format, self._output_format, options)
        """Whether the result keeps all the words, ids, times and markup of the records so far."""

    def chunks(self) -> Iterator[str]:
        """Yield the result in pieces, each as soon as it is known."""
        is_relayed = self._is_pipe and self._output_format is None
        records = (pass_partials if is_relayed else settle_partials)(self._file.records)
        answered = (each for batch in self._batches(records) for each in self._answer(batch))
        try:
            yield from write(
                self._file,
                map(self._note, answered),
                self._output_format,
                self._options,
                self._engine.terms_for(self._blank_request),
            )
        except RecursionError:  # Writing JSON takes a deeper stack than reading it did.
            raise TranscriptError("the JSON is nested too deeply") from None
        self.is_empty = not self._has_speech

    def _check_options(self) -> PunctuateRequest:
        """Try the options on an empty text, so that a bad one is not blamed on every record."""
        kind = UnderstandRequest if self._understanding else PunctuateRequest
        try:
            request = kind.model_validate(self._fields | {"text": ""})
        except ValidationError as error:
            raise JudouError(describe(error)) from None
        self._engine.check(request)
        return request

    def _batches(self, records: Iterable[Record]) -> Iterator[list[Record]]:
        """A pipe is answered record by record, since its next one may wait for this answer."""
        batch: list[Record] = []
        characters = 0
        for record in records:
            batch.append(record)
            characters += len(record.text) if isinstance(record, Transcript) else 0
            if self._is_pipe or len(batch) >= _BATCH_RECORDS or characters >= _BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
        yield batch

    def _answer(self, batch: list[Record]) -> list[AnsweredRecord]:
        """Answer a batch at once or, if that fails, each of its records alone."""
        transcripts = [record for record in batch if isinstance(record, Transcript)]
        try:
            results = iter(self._run(transcripts) if transcripts else ())
        except (BundleError, DeviceError):  # A model that fails to load is no record's fault.
            raise
        except (JudouError, ValidationError) as error:
            if len(batch) > 1:
                return [answered for record in batch for answered in self._answer([record])]
            [bad] = transcripts
            cause = TranscriptError(DAMAGED) if is_damaged(bad.original()) else error
            return [BadRecord.from_error(cause, bad.place, bad.original())]
        if self._on_progress:
            self._on_progress(1)
        return [
            Answer(each, next(results), self._options) if isinstance(each, Transcript) else each
            for each in batch
        ]

    def _run(self, transcripts: Sequence[Transcript]) -> Sequence[Punctuated]:
        asked = [self._fields | {"text": each.text, "final": each.is_final} for each in transcripts]
        speech = [transcript.speech for transcript in transcripts]
        if not self._understanding:
            requests = [*map(PunctuateRequest.model_validate, asked)]
            answer = (
                self._engine.review if self._output_format == "review" else self._engine.punctuate
            )
            return answer(requests, self._on_progress, speech)
        turns = [
            UnderstandRequest.model_validate(fields | _dialogue_fields(transcript))
            for fields, transcript in zip(asked, transcripts, strict=True)
        ]
        return self._engine.understand(turns, self._on_progress, speech)

    def _note(self, record: AnsweredRecord) -> AnsweredRecord:
        self._has_speech |= isinstance(record, Answer) and bool(record.result.text.strip())
        if isinstance(record, BadRecord):
            self.is_complete = False
            self._on_bad_record(record)
        elif self._output_format == "json":  # It keeps a plain record's fields, but no other's.
            self.holds_input &= isinstance(record, Answer) and record.transcript.is_utterance
        if self._options.tidy and isinstance(record, Answer):
            self.holds_input &= not has_tags(record.transcript.text)
        if self._warn and isinstance(record, Answer):
            for message in _name_hallucinations(record):
                self._warn(message)
        return record


def _name_hallucinations(answer: Answer) -> Iterator[str]:
    speech, fate = answer.transcript.speech, "dropped" if answer.options.fluent else "kept"
    for start, end, kind in find_hallucinations(speech):
        said = speech.span(start, end)
        when = f" at {said.start_time:.1f} s" if said else ""
        place, words = answer.transcript.place, speech.text[start:end][:_LONGEST_QUOTE]
        yield f"{place}: {fate} a {kind} of {end - start} characters{when}: {words!r}"


def _read(
    binary: BinaryIO, options: TranscriptOptions, input_format: InputFormat, *, may_wait: bool
) -> TranscriptFile:
    lines = decode_lines(binary, options.encoding)
    if input_format == "text" and not options.input_format:
        lines = refuse_other_formats(lines)
    return read(input_format, lines, options.text_field, may_wait=may_wait)


def _refuse(record: BadRecord) -> None:
    raise TranscriptError(f"{record.place}: {record.message}")


def _keeps_everything(
    read_as: InputFormat, written_as: OutputFormat | None, options: TranscriptOptions
) -> bool:
    if options.fluent or options.script or options.redo_marks:
        return False
    if written_as is None:
        return read_as != "ctm"  # Its words are written back as sentences.
    return (read_as, written_as) in (("text", "text"), ("jsonl", "json"))


def _dialogue_fields(transcript: Transcript) -> dict[str, Any]:
    labels = transcript.labels
    return {name: labels[name] for name in _DIALOGUE_FIELDS if labels.get(name) is not None}
