"""Writing a result to standard output or to a file, without losing anything that was there."""

import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

from judou.errors import JudouError
from judou.files import atomic_write
from judou.transcripts.conversion import Conversion
from judou.transcripts.sources import STANDARD_IO, Source


def reason_to_keep(
    target: Path, result: Conversion, source: Source, other_inputs: Sequence[Path]
) -> str | None:
    """Say why a result may not replace a file, or return None if it may."""
    if not target.exists():
        return None
    status = target.stat()
    if any(each.exists() and each.samefile(target) for each in other_inputs):
        return "it is one of the files that the options name"
    if os.path.samestat(status, source.status):
        if not result.holds_input:
            return "it is the input, and the result holds less"
        if result.is_recoded:  # With a wrong --encoding, the only copy would be garbled.
            return "it is the input, and the result has another encoding"
        if (status.st_size, status.st_mtime) != (source.status.st_size, source.status.st_mtime):
            return "it has changed since it was opened"
    elif result.is_empty and result.is_complete and status.st_size:
        return "the input has no speech"  # A recogniser that failed leaves such a file.
    return None if result.is_complete else "the result is not complete"


def write_result(
    chunks: Iterable[str],
    result: Conversion,
    target: Path,
    source: Source,
    other_inputs: Sequence[Path] = (),
) -> None:
    """Write a file whole or not at all. Anything else, such as a pipe, is appended to."""

    def check() -> None:
        if reason := reason_to_keep(target, result, source, other_inputs):
            raise JudouError(f"{target} is left as it was, because {reason}; write to a new file")

    if target == STANDARD_IO or _is_standard_output(target):
        write_chunks(chunks, standard_output(source))
    elif _is_open_elsewhere(target):
        with target.open("ab") as binary:
            write_chunks(chunks, _apart_from(source, binary))
    else:
        check()  # The work may be long, so this comes first.
        with atomic_write(target.resolve()) as draft, draft.open("xb") as binary:
            if target.exists():
                shutil.copymode(target, draft)
            write_chunks(chunks, binary)
            check()


def standard_output(source: Source) -> BinaryIO:
    if sys.stdout is None:
        raise JudouError("standard output is closed")
    return _apart_from(source, sys.stdout.buffer)


def write_chunks(chunks: Iterable[str], binary: BinaryIO) -> None:
    """Write UTF-8, except that a damaged record gets back the very bytes that it had."""
    for chunk in chunks:
        binary.write(chunk.encode(errors="surrogateescape"))
        binary.flush()


def _apart_from(source: Source, binary: BinaryIO) -> BinaryIO:
    """Refuse to append to the input, which would then be read without end."""
    if not source.is_pipe and _is_same_file(binary, source.status):
        raise JudouError(f"{source.name} is both the input and the output; use -o to replace it")
    return binary


def _is_standard_output(target: Path) -> bool:
    is_link = target.is_symlink() and target.exists()  # /dev/stdout is a link.
    return is_link and sys.stdout is not None and _is_same_file(sys.stdout.buffer, target.stat())


def _is_open_elsewhere(target: Path) -> bool:
    """Tell whether a path is a device, a pipe, or a name for a file that the shell has opened."""
    is_descriptor = target == Path("/dev/stderr") or target.parent.resolve() == _descriptors()
    return target.exists() and (is_descriptor or not target.is_file())


def _descriptors() -> Path:
    return Path("/dev/fd").resolve()


def _is_same_file(binary: BinaryIO, status: os.stat_result) -> bool:
    try:
        return os.path.samestat(os.fstat(binary.fileno()), status)
    except OSError:  # It is held in memory.
        return False
