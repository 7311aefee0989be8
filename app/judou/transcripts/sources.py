"""Opening a file or standard input, and reading it as lines of text."""

import codecs
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO, NamedTuple

import regex

from judou.errors import JudouError
from judou.transcripts.transcript import TranscriptError

STANDARD_IO = Path("-")
DAMAGED = "some bytes are not text, as when a file is cut inside a character"

# These can yield lone surrogates, or take quadratic time.
_NOT_FOR_FILES = ("idna", "punycode", "raw-unicode-escape", "unicode-escape", "utf-7")
_UNDECODED = regex.compile(r"[\udc80-\udcff]")
_CUT_SHORT = regex.compile(r"[^\udc80-\udcff]*+[\udc80-\udcff]{1,3}")


class Source(NamedTuple):
    name: str
    binary: BinaryIO
    status: os.stat_result

    @property
    def is_pipe(self) -> bool:
        """Whether it is a pipe or a terminal, whose next line may not have been written yet."""
        return not stat.S_ISREG(self.status.st_mode)


@contextmanager
def open_source(file: Path) -> Iterator[Source]:
    """Open a file, and put its name before the message of any error in reading it."""
    if file == STANDARD_IO and sys.stdin is None:
        raise JudouError("standard input is closed")
    name = "standard input" if file == STANDARD_IO else str(file)
    with sys.stdin.buffer if file == STANDARD_IO else file.open("rb") as binary:
        try:
            yield Source(name, binary, os.fstat(binary.fileno()))
        except TranscriptError as error:
            raise TranscriptError(f"{name}: {error}") from None


def decode_lines(binary: BinaryIO, encoding: str) -> Iterator[str]:
    """Yield lines without their ends. A byte that cannot be decoded becomes a lone surrogate."""
    try:
        if codecs.lookup(encoding).name in _NOT_FOR_FILES:
            raise LookupError
        text = TextIOWrapper(binary, encoding, "surrogateescape")
    except (LookupError, ValueError):
        raise TranscriptError(f"--encoding {encoding[:40]} is not a known text encoding") from None
    try:
        for line in text:
            yield line.removeprefix("\ufeff").removesuffix("\n")  # `cat` leaves a BOM for each file
    except UnicodeError as error:
        if getattr(error, "reason", "") != "truncated data":
            raise wrong_encoding() from None
        yield "\udcff"  # UTF-16 was cut inside a character, so the last line is damaged.
    finally:
        if not binary.closed:
            text.detach()  # Closing the file is up to whoever opened it.


def check_encoding(lines: Iterable[str]) -> Iterator[str]:
    """Refuse a file in another encoding, but let a damaged line through, to be a bad record."""
    is_proven = False
    for number, line in enumerate(lines, 1):
        if not is_damaged(line):
            is_proven = is_proven or not line.isascii()
        elif not is_proven and not _CUT_SHORT.fullmatch(line):
            raise wrong_encoding(f"line {number}: ")
        yield line


def is_utf_8(encoding: str) -> bool:
    try:
        return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig", "ascii")
    except (LookupError, ValueError):
        return False


def is_damaged(text: str) -> bool:
    return not text.isascii() and bool(_UNDECODED.search(text))


def wrong_encoding(place: str = "") -> TranscriptError:
    return TranscriptError(
        f"{place}the text cannot be decoded; name its encoding with --encoding, "
        "such as big5hkscs, gb18030 or utf-16"
    )
