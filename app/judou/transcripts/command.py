"""A conversion as the command runs it: between paths, with messages and progress on the side."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from judou.pipeline import Engine
from judou.transcripts.conversion import Conversion, Understanding
from judou.transcripts.options import InputFormat, OutputFormat, TranscriptOptions
from judou.transcripts.readers import BY_EXTENSION, format_of
from judou.transcripts.sources import STANDARD_IO, Source, open_source
from judou.transcripts.targets import write_result
from judou.transcripts.transcript import TranscriptError

if TYPE_CHECKING:
    from rich.progress import Progress

_WRITTEN_AS: dict[InputFormat, OutputFormat] = {
    "text": "text",
    "json": "json",
    "jsonl": "json",
    "srt": "srt",
    "vtt": "vtt",
}


def convert_file(
    file: Path,
    output: Path,
    options: TranscriptOptions,
    engine: Engine,
    other_inputs: Sequence[Path] = (),
    understanding: Understanding | None = None,
) -> bool:
    """Return whether every record was good. The others are named on standard error."""
    with open_source(file) as source, closing(_ProgressBar(source, output)) as bar:

        def warn(message: str) -> None:
            print(f"judou: {source.name}: {message}", file=sys.stderr)

        read_as = options.input_format or format_of(file)
        conversion = Conversion(
            engine,
            options if understanding else _implied_by_name(output, file, read_as, options),
            source.binary,
            assumed_format=read_as,
            understanding=understanding,
            is_pipe=source.is_pipe,
            on_bad_record=lambda record: warn(f"{record.place}: {record.message}"),
            warn=warn,
            on_progress=bar.advance,
        )
        chunks = bar.make_way_for(conversion.chunks())
        write_result(chunks, conversion, output, source, other_inputs)
    return conversion.is_complete


def _implied_by_name(
    output: Path, file: Path, read_as: InputFormat, options: TranscriptOptions
) -> TranscriptOptions:
    """Without `--to`, an extension that does not suit the input's format chooses another."""
    extension = output.suffix.lower()
    named = BY_EXTENSION.get(extension) if extension else None
    if not named or extension == file.suffix.lower() or named in _suitable_names(read_as):
        return options
    if named not in _WRITTEN_AS:
        raise TranscriptError(f"new files can be .txt, .json, .srt or .vtt, but not {extension}")
    return options.model_copy(update={"output_format": options.output_format or _WRITTEN_AS[named]})


def _suitable_names(read_as: InputFormat) -> tuple[InputFormat, ...]:
    if read_as in ("wrapped", "kaldi"):
        return read_as, "text"
    return (read_as,) if read_as in ("text", "srt", "vtt", "ass", "ctm") else (read_as, "json")


class _ProgressBar:
    """Shows on a terminal how much of the input has been answered."""

    def __init__(self, source: Source, output: Path) -> None:
        self._source = source
        self._is_wanted = sys.stderr is not None and sys.stderr.isatty()
        self._shares_screen = output == STANDARD_IO and bool(sys.stdout and sys.stdout.isatty())
        self._bar: Progress | None = None
        self._answered = 0.0

    def advance(self, share: float) -> None:
        """Note that a share of what has been read since the last answer is done."""
        size = self._source.status.st_size
        read = 1 if self._source.is_pipe or not size else self._source.binary.tell() / size
        done = self._answered + (read - self._answered) * share
        if share >= 1:
            self._answered = 0 if self._source.is_pipe else read
        is_quick = share >= 1 and (self._shares_screen or self._source.is_pipe)
        if self._is_wanted and (self._bar or not is_quick):
            bar = self._bar = self._bar or self._open()
            bar.update(bar.task_ids[0], completed=done)

    def make_way_for(self, chunks: Iterable[str]) -> Iterator[str]:
        """Take the bar away before each result that goes to the same screen."""
        for chunk in chunks:
            if self._shares_screen:
                self.close()
            yield chunk

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
            self._bar = None

    def _open(self) -> "Progress":
        from rich.console import Console  # It is slow to import, and seldom needed.
        from rich.progress import Progress

        bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        bar.add_task("Punctuating", total=1)
        bar.start()
        return bar
