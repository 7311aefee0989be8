"""Plain text, by the line or by the paragraph, and Kaldi's `utt_id text`."""

from collections.abc import Iterable, Iterator
from itertools import pairwise, starmap

import regex

from judou.text.joining import needs_space
from judou.text.markup import tidy
from judou.transcripts.changes import apply_changes
from judou.transcripts.readers.timed_lines import read_timed_lines
from judou.transcripts.transcript import Answer, Record, Transcript, TranscriptFile, Verbatim

_UTTERANCE_ID = regex.compile(r"\s*(\S+)\s*")


def read_text(lines: Iterable[str]) -> TranscriptFile:
    """Blank lines are answered too, so that output lines pair up with input lines."""
    return TranscriptFile(starmap(_line, enumerate(lines, 1)))


def _line(number: int, line: str) -> Transcript:
    times = read_timed_lines(line)
    return Transcript(
        f"line {number}", line, _as_line, times, original=lambda: f"{line}\n", is_utterance=True
    )


def _as_line(answer: Answer) -> str:
    return f"{answer.result.text}\n"


def read_wrapped(lines: Iterable[str]) -> TranscriptFile:
    """A paragraph is running speech. It ends at a blank line, or before a deeper indent."""
    return TranscriptFile(_paragraphs(lines))


def _paragraphs(lines: Iterable[str]) -> Iterator[Record]:
    paragraph: list[str] = []
    number = 0
    for number, line in enumerate(lines, 1):
        if paragraph and (not line.strip() or _indent(line) > _indent(paragraph[-1])):
            yield _paragraph(paragraph, number - len(paragraph))
            paragraph = []
        if line.strip():
            paragraph.append(line)
        else:
            yield Verbatim(f"{line}\n")
    if paragraph:
        yield _paragraph(paragraph, number + 1 - len(paragraph))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _paragraph(lines: list[str], number: int) -> Transcript:
    pieces = []
    for line, following in pairwise([*map(str.strip, lines), ""]):
        pieces += [line, " " if needs_space(line, following) else ""]

    def write_back(answer: Answer) -> str:
        edited = zip(lines, apply_changes(answer.changes, pieces)[::2], strict=True)
        text = "".join(f"{line[: _indent(line)]}{new.lstrip()}\n" for line, new in edited if new)
        return tidy(text) if answer.options.tidy else text

    return Transcript(
        f"line {number}", "".join(pieces), write_back, original=lambda: "\n".join([*lines, ""])
    )


def read_kaldi(lines: Iterable[str]) -> TranscriptFile:
    return TranscriptFile(
        _utterance(f"line {number}", head)
        for number, line in enumerate(lines, 1)
        if (head := _UTTERANCE_ID.match(line))
    )


def _utterance(place: str, head: regex.Match[str]) -> Transcript:
    return Transcript(
        place,
        head.string[head.end() :],
        lambda answer: f"{head[0]}{answer.result.text}\n",
        labels={"utt_id": head[1]},
        original=lambda: f"{head.string}\n",
    )
