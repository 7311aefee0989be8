"""SRT and WebVTT, punctuated as one running text with the markup left where it is."""

import html
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import regex

from judou.text.markup import tidy
from judou.transcripts.edits import apply_edits
from judou.transcripts.readers.cues import find_cues
from judou.transcripts.segments import Segment
from judou.transcripts.transcript import Answer, Transcript, TranscriptFile

_TAG = r"</?(?:[A-Za-z]|\d+:\d)[^<>]*+>|\{\\[^{}]*+\}"
_DASH = r"[-‐‑–—－]++"
_LEADING_DASH = regex.compile(rf"(?:\s|{_TAG})*+{_DASH}")
_MARKUP = regex.compile(
    rf"(?P<voice><v[.\s][^<>]*+>)|(?P<silent><rt>[^<]*+</rt>|{_TAG})"
    rf"|(?P<space>\\[Nnh])|(?P<entity>&#?\w{{1,16}};)|(?P<dash>{_DASH})"
)
_NEW_TURN = "\n"


class _Piece(NamedTuple):
    written: str
    spoken: str


class _Markup:
    """Splits a file's lines, in order, into what is written and what is spoken."""

    def __init__(self) -> None:
        self._voice = ""

    def split(self, line: str, *, dialogue: bool) -> Iterator[_Piece]:
        """`dialogue` says that other lines of the cue start with a dash too."""
        leading = _LEADING_DASH.match(line)
        if leading and line[leading.end() :][:1].isdecimal() and not dialogue:
            leading = None  # a minus sign
        done = 0
        for markup in _MARKUP.finditer(line):
            yield _Piece(line[done : markup.start()], line[done : markup.start()])
            yield _Piece(markup[0], self._spoken(markup, leading))
            done = markup.end()
        yield _Piece(line[done:], line[done:])

    def _spoken(self, markup: regex.Match[str], leading: regex.Match[str] | None) -> str:
        if markup["voice"]:
            before, self._voice = self._voice, markup[0].split(maxsplit=1)[-1]
            return "" if before == self._voice else _NEW_TURN
        if markup["dash"]:
            after_space = markup.string[markup.start() - 1].isspace()
            turn = leading and (markup.end() == leading.end() or after_space)
            return _NEW_TURN if turn else markup[0]
        return html.unescape(markup[0]) if markup["entity"] else " " if markup["space"] else ""


def read_subtitles(stream: Iterable[str], *, webvtt: bool, tidied: bool = False) -> TranscriptFile:
    lines = list(stream)
    cues, bad = find_cues(lines, webvtt=webvtt)
    markup = _Markup()
    pieces: dict[int, list[_Piece]] = {}
    segments = []
    for cue in cues:
        dialogue = sum(bool(_LEADING_DASH.match(lines[row])) for row in cue.rows) > 1
        for row in cue.rows:
            pieces[row] = [*markup.split(lines[row], dialogue=dialogue), _Piece("", " ")]
        spoken = "".join(piece.spoken for row in cue.rows for piece in pieces[row])
        segments.append(Segment(spoken, cue.start, cue.end))
    text = "".join(segment.text for segment in segments)
    write_back = partial(_write_back, lines, pieces, tidied)
    return TranscriptFile(
        [*bad, Transcript("the cues", text, write_back, segments or [Segment("", 0, 0)])]
    )


def _write_back(
    lines: list[str], pieces: dict[int, list[_Piece]], tidied: bool, answer: Answer
) -> str:
    marked = iter(
        apply_edits(answer.edits, [piece.spoken for row in pieces.values() for piece in row])
    )
    written = []
    for row, line in enumerate(lines):
        if row in pieces:
            line = "".join(_as_written(piece, next(marked)) for piece in pieces[row])
            if tidied and not (line := tidy(line)).strip():
                continue  # a blank line would end the cue
        written.append(f"{line}\n")
    return "".join(written)


def _as_written(piece: _Piece, marked: str) -> str:
    if piece.written == piece.spoken:
        return marked
    return piece.written + marked[len(piece.spoken) :]
