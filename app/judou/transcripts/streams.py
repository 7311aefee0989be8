"""Reading a file or standard input, and writing a file or standard output."""

import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO, NamedTuple

from judou.files import atomic_write
from judou.transcripts.transcript import TranscriptError

STANDARD_STREAM = Path("-")


class Source(NamedTuple):
    lines: Iterator[str]
    is_pipe: bool
    """Whether it is a pipe or a terminal, whose next line may not have been written yet."""


@contextmanager
def open_source(file: Path, encoding: str, *, progress: bool) -> Iterator[Source]:
    with ExitStack() as stack:
        binary = (
            sys.stdin.buffer if file == STANDARD_STREAM else stack.enter_context(file.open("rb"))
        )
        status = os.fstat(binary.fileno())
        is_pipe = not stat.S_ISREG(status.st_mode)
        if progress and not binary.isatty():
            binary = stack.enter_context(_progress(binary, None if is_pipe else status.st_size))
        try:
            text = stack.enter_context(TextIOWrapper(binary, encoding))
        except LookupError:
            raise TranscriptError(f"--encoding {encoding} is not a known text encoding") from None
        yield Source(_lines(text), is_pipe)


def write_out(chunks: Iterable[str], output: Path) -> None:
    """Write UTF-8. A file is replaced only once the whole of its new content is there."""
    if output == STANDARD_STREAM:
        _write(chunks, sys.stdout.buffer)
    elif output.exists() and not output.is_file():  # a device or a pipe must not be replaced
        with output.open("wb") as stream:
            _write(chunks, stream)
    else:
        _replace(chunks, output.resolve())


def _lines(text: TextIOWrapper) -> Iterator[str]:
    try:
        for line in text:  # files that were joined with `cat` have a BOM each
            yield line.removeprefix("\ufeff").removesuffix("\n")
    except UnicodeError:
        raise TranscriptError(
            f"not {text.encoding} text; name its encoding with --encoding, "
            "such as big5hkscs, gb18030 or utf-16"
        ) from None


@contextmanager
def _progress(binary: BinaryIO, size: int | None) -> Iterator[BinaryIO]:
    from rich.console import Console  # slow to import, and most runs are not on a terminal
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Reading", total=size)
        yield binary if size is None else bar.wrap_file(binary, size, task_id=task)


def _replace(chunks: Iterable[str], output: Path) -> None:
    with atomic_write(output) as draft, draft.open("xb") as stream:
        if output.exists():
            shutil.copymode(output, draft)
        _write(chunks, stream)


def _write(chunks: Iterable[str], stream: BinaryIO) -> None:
    for chunk in chunks:
        # A lone surrogate can only have come from a JSON escape, and this writes it back as one.
        stream.write(chunk.encode(errors="backslashreplace"))
        stream.flush()
