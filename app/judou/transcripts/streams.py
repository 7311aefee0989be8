"""Reading a file or standard input, and writing a file or standard output."""

import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO, NamedTuple, TextIO

from judou.errors import JudouError
from judou.files import atomic_write
from judou.transcripts.transcript import TranscriptError

STANDARD_STREAM = Path("-")


class Source(NamedTuple):
    lines: Iterator[str]
    is_pipe: bool
    """Whether it is a pipe or a terminal, whose next line may not have been written yet."""


def shows_progress(output: Path) -> bool:
    """Results that scroll by on the terminal show progress, and a bar would garble them."""
    watched = output == STANDARD_STREAM and sys.stdout is not None and sys.stdout.isatty()
    return sys.stderr is not None and sys.stderr.isatty() and not watched


@contextmanager
def open_source(
    file: Path, encoding: str, *, progress: bool = False, keep_bad_bytes: bool = False
) -> Iterator[Source]:
    """A reader that asks to `keep_bad_bytes` gets surrogates, and raises UnicodeError itself."""
    with ExitStack() as stack:
        if file == STANDARD_STREAM:
            binary = _standard(sys.stdin, "standard input")
        else:
            binary = stack.enter_context(file.open("rb"))
        status = os.fstat(binary.fileno())
        is_pipe = not stat.S_ISREG(status.st_mode)
        if progress and not binary.isatty():
            binary = stack.enter_context(_progress(binary, None if is_pipe else status.st_size))
        errors = "surrogateescape" if keep_bad_bytes else "strict"
        try:
            text = stack.enter_context(TextIOWrapper(binary, encoding, errors))
        except LookupError:
            raise TranscriptError(f"--encoding {encoding} is not a known text encoding") from None
        # Files that were joined with `cat` have a BOM each.
        lines = (line.removeprefix("\ufeff").removesuffix("\n") for line in text)
        try:
            yield Source(lines, is_pipe)
        except UnicodeError:
            raise TranscriptError(
                f"not {encoding} text; name its encoding with --encoding, "
                "such as big5hkscs, gb18030 or utf-16"
            ) from None


def write_out(chunks: Iterable[str], output: Path) -> None:
    """Write UTF-8. A file is replaced only once the whole of its new content is there."""
    if output == STANDARD_STREAM:
        _write(chunks, _standard(sys.stdout, "standard output"))
    elif output.exists() and not output.is_file():  # a device or a pipe must not be replaced
        with output.open("wb") as stream:
            _write(chunks, stream)
    else:
        _replace(chunks, output.resolve())


def _standard(stream: TextIO | None, name: str) -> BinaryIO:
    if stream is None:
        raise JudouError(f"{name} is closed")
    return stream.buffer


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
