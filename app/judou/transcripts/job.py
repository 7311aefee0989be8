"""One file's way through the pipeline: lines, records, answers, output."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from judou.pipeline import Pipeline
from judou.results import Punctuated
from judou.text.modes import Mode
from judou.transcripts.answers import Outcome, answer
from judou.transcripts.formats import Format, format_of, read
from judou.transcripts.records import Fault, Record, Transcript, TranscriptError
from judou.transcripts.streams import STANDARD_STREAM, open_source, write_out
from judou.transcripts.writers import Target, write

_SUBTITLES: dict[str, Target] = {".srt": "srt", ".vtt": "vtt"}


@dataclass(kw_only=True)
class Job:
    """Punctuates a file or, given a domain, understands it."""

    pipeline: Pipeline
    file: Path
    output: Path
    kind: Format | None
    encoding: str
    mode: Mode
    tidy: bool
    target: Target | None = None
    domain: str | None = None
    _clean: bool = field(default=True, init=False)

    def run(self) -> bool:
        """Return whether every record was good. The others are named on standard error."""
        self._task([Record("", {"text": ""}, str)])  # an unknown domain is no record's fault
        # Results that scroll by on the terminal show progress, and a bar would garble them.
        watched = self.output == STANDARD_STREAM and sys.stdout.isatty()
        progress = sys.stderr.isatty() and not watched
        try:
            with open_source(self.file, self.encoding, progress=progress) as source:
                kind = self.kind or format_of(self.file)
                transcript = read(kind, source.lines, tidied=self.tidy)
                outcomes = self._report(answer(transcript.parts, self._task, live=source.live))
                target = self._target(kind, transcript)
                write_out(write(transcript, outcomes, target, tidied=self.tidy), self.output)
        except TranscriptError as error:
            raise TranscriptError(f"{self._name}: {error}") from None
        return self._clean

    @property
    def _name(self) -> str:
        return "standard input" if self.file == STANDARD_STREAM else str(self.file)

    def _task(self, records: Sequence[Record]) -> Sequence[Punctuated]:
        fields = {"mode": self.mode, "tidy": self.tidy}
        if self.domain is None:
            return self.pipeline.punctuate([record.request for record in records], **fields)
        requests = [
            {**record.request, **{name: record.labels.get(name) for name in ("hints", "expect")}}
            for record in records
        ]
        return self.pipeline.understand(requests, domain=self.domain, **fields)

    def _target(self, kind: Format, transcript: Transcript) -> Target | None:
        """None stands for the format that was read."""
        if self.domain is not None:
            return None if transcript.has_turns else "json"
        named = _SUBTITLES.get(self.output.suffix.lower())
        return self.target or (None if named == kind else named)

    def _report(self, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
        for outcome in outcomes:
            if isinstance(outcome, Fault):
                print(f"judou: {self._name}: {outcome.place}: {outcome.message}", file=sys.stderr)
                self._clean = False
            yield outcome
