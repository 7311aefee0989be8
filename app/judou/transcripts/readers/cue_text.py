"""Telling a cue's speech from its markup."""

import html
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from judou.text.marks import KIND_OF_MARK
from judou.transcripts.readers.cues import parse_time

_TAG = r"</?(?:[A-Za-z]|\d+:\d)[^<>]*+>|\{\\[^{}]*+\}"
_DASH = r"[-‐‑–—－]++"
_SPACE_OR_DASH = rf"(?P<space>\\[Nnh])|(?P<dash>{_DASH})"
# A ruby annotation's end tag is optional.
_RUBY = r"(?:</[a-z]>){0,4}<r[tp](?:\.[^<>]*+)?>.*?(?:</r[tp]>(?:\s*</ruby>)?|</ruby>|$)"
# After \p1, the text is a vector drawing.
_DRAWING = r"\{(?=[^{}]*?\\p[1-9])[^{}]*+\}(?:[^{]++|\{(?![^{}]*?\\p0))*+"

_MARKS = "".join(KIND_OF_MARK)
_NEW_TURN = "\n"


class Markup(NamedTuple):
    tokens: regex.Pattern[str]
    leading_dash: regex.Pattern[str]


HTML_MARKUP = Markup(
    regex.compile(
        rf"(?P<ruby>(?:{_RUBY})++)|<v(?:\.[^<>\s]*+)?(?:\s(?P<voice>[^<>]*+))?>"
        rf"|<(?P<time>(?:\d{{1,4}}:){{1,2}}\d\d\.\d{{1,9}})>|{_TAG}"
        rf"|(?P<entity>&#?\w{{1,16}};)|{_SPACE_OR_DASH}"
    ),
    regex.compile(rf"(?:\s|{_TAG})*+{_DASH}"),
)
ASS_MARKUP = Markup(
    regex.compile(rf"{_DRAWING}|\{{[^{{}}]*+\}}|{_SPACE_OR_DASH}"),
    regex.compile(rf"(?:\s|\{{[^{{}}]*+\}})*+{_DASH}"),
)


class CuePart(NamedTuple):
    written: str
    spoken: str = ""
    ruby: str = ""
    """The annotation that follows it."""
    voice: str | None = None
    time: float | None = None


def split_line(line: str, markup: Markup, *, dialogue: bool) -> Iterator[CuePart]:
    """`dialogue` says that other lines of the cue start with a dash too."""
    leading = markup.leading_dash.match(line)
    if leading and line[leading.end() :][:1].isdecimal() and not dialogue:
        leading = None  # a minus sign
    done = 0
    for token in markup.tokens.finditer(line):
        speech, kinds = line[done : token.start()], token.groupdict()
        done = token.end()
        yield CuePart(speech, speech, kinds.get("ruby") or "")
        if kinds["dash"]:
            after_space = line[token.start() - 1].isspace()
            is_turn = leading and (done == leading.end() or after_space)
            yield CuePart(token[0], _NEW_TURN if is_turn else token[0])
        elif kinds["space"]:
            yield CuePart(token[0], " ")
        elif kinds.get("entity"):
            yield CuePart(token[0], html.unescape(token[0]))
        elif not kinds.get("ruby"):
            voice, time = kinds.get("voice"), kinds.get("time")
            voice = html.unescape(voice).strip() if voice else None
            yield CuePart(token[0], voice=voice, time=parse_time(time) if time else None)
    yield CuePart(line[done:], line[done:])


def join_line(parts: Sequence[CuePart], characters: Sequence[str]) -> str:
    """Write a line again, given what each of its spoken characters has become."""
    pieces = []
    start = 0
    for part in parts:
        edited = "".join(characters[start : start + len(part.spoken)])
        start += len(part.spoken)
        if part.written != part.spoken:
            pieces.append(part.written + edited[len(part.spoken) :])
        else:  # a new mark goes after the annotation
            base = edited if edited[-1:] == part.spoken[-1:] else edited.rstrip(_MARKS)
            pieces.append(base + part.ruby + edited[len(base) :])
    return "".join(pieces)
