"""Telling a cue's speech from its markup."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import regex

from judou.text.markup import SPEAKER_LABEL
from judou.transcripts.changes import MARK_CHARACTERS
from judou.transcripts.readers.cues import Cue, LinePlace, parse_time
from judou.transcripts.segments import Segment

# Only what players take for markup counts, so that <Harry Potter> and a<b而且c>d stay speech.
_ATTRIBUTES = r"""(?:\s++[\w-]++\s*+=\s*+(?:"[^"<>]*+"|'[^'<>]*+'|[^\s<>]++))*+\s*+/?"""
_TAG = (
    r"</?(?i:[abcipsuv]|em|strong|strike|su[bp]|big|small|font|span|div|ruby|r[btp]|lang)"
    rf"(?:\.[^<>\s]++)?{_ATTRIBUTES}>|<(?i:font|lang)\s[^<>]*+>|\{{\\[^{{}}]*+\}}"
)
_PATH = r"(?:[A-Za-z]:|\\)(?:\\[^\s\\<>{}]++)++"
_DASH = r"[-‐‑–—－]++"
# A ruby annotation's end tag is optional.
_RUBY = r"(?:</[a-z]>){0,4}<r[tp](?:\.[^<>]*+)?>.*?(?:</r[tp]>(?:\s*</ruby>)?|</ruby>|$)"
# After \p1, the text is a vector drawing.
_DRAWING = r"\{(?=[^{}]*?\\p[1-9])[^{}]*+\}(?:[^{]++|\{(?![^{}]*?\\p0))*+"

_NEW_TURN = "\n"


class Markup(NamedTuple):
    tokens: regex.Pattern[str]
    leading_dash: regex.Pattern[str]


HTML_MARKUP = Markup(
    regex.compile(
        rf"(?P<ruby>(?:{_RUBY})++)|<v(?:\.[^<>\s]*+)?(?:\s(?P<voice>[^<>]*+))?>"
        rf"|^{SPEAKER_LABEL} *+"  # WhisperX names a speaker like this.
        rf"|<(?P<time>(?:\d{{1,4}}:){{1,2}}\d\d[.,]\d{{1,9}})>|{_TAG}"
        rf"|(?P<entity>&#?\w{{1,16}};)|(?P<dash>{_DASH})"
        rf"|{_PATH}(*SKIP)(*FAIL)|(?P<space>\\N(?![a-z])|\\h(?![A-Za-z])|<(?i:br)\s*+/?>)"
    ),
    regex.compile(rf"(?:\s|{_TAG})*+{_DASH}"),
)
ASS_MARKUP = Markup(
    regex.compile(rf"{_DRAWING}|\{{[^{{}}]*+\}}|(?P<space>\\[Nnh])|(?P<dash>{_DASH})"),
    regex.compile(rf"(?:\s|\{{[^{{}}]*+\}})*+{_DASH}"),
)


class CuePart(NamedTuple):
    written: str
    spoken: str = ""
    ruby: str = ""
    """The annotation that follows it."""
    voice: str | None = None
    """Who speaks from here on, or an empty string where a voice ends."""
    time: float | None = None


@dataclass(eq=False)
class CueLine:
    place: LinePlace
    parts: list[CuePart]
    spoken: str = field(init=False)
    repeats: "CueLine | None" = None
    """The copy that is read, if this line only shows it again, or shows its beginning."""

    def __post_init__(self) -> None:
        self.spoken = "".join(part.spoken for part in self.parts)

    @property
    def trimmed(self) -> str:
        """Its speech without the spaces at its ends, which stand for no pause."""
        return self.spoken.strip(" \t\u00a0\u3000")


@dataclass(eq=False)
class ShownCue:
    """A cue with its lines read."""

    cue: Cue
    lines: list[CueLine]
    words: list[Segment] = field(default_factory=list)
    """Its words, if other cues time them by highlighting or adding each in turn."""

    @property
    def text(self) -> str:
        """What its lines say, with a space after each."""
        return "".join(f"{line.spoken} " for line in self.lines)

    @property
    def speech(self) -> list[CueLine]:
        """The lines that say something new."""
        return [line for line in self.lines if line.spoken.strip() and not line.repeats]


def read_cue(cue: Cue, rows: Sequence[str], markup: Markup) -> ShownCue:
    texts = [rows[row][left:right] for row, left, right in cue.lines]
    dialogue = sum(bool(markup.leading_dash.match(text)) for text in texts) > 1
    lines = [
        CueLine(place, list(_split_line(text, markup, dialogue=dialogue)))
        for place, text in zip(cue.lines, texts, strict=True)
    ]
    return ShownCue(cue, lines)


def _split_line(line: str, markup: Markup, *, dialogue: bool) -> Iterator[CuePart]:
    """`dialogue` says that other lines of the cue start with a dash too."""
    leading = markup.leading_dash.match(line)
    if leading and line[leading.end() :][:1].isdecimal() and not dialogue:
        leading = None  # It is a minus sign.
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
            voice = html.unescape(voice).strip() if voice else "" if token[0] == "</v>" else None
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
            is_kept = edited.startswith(part.spoken) or part.spoken.isspace()
            rest = edited.removeprefix(part.spoken)
            pieces.append(part.written + rest if is_kept else html.escape(edited, quote=False))
        else:  # A new mark goes after the annotation.
            base = edited if edited[-1:] == part.spoken[-1:] else edited.rstrip(MARK_CHARACTERS)
            pieces.append(base + part.ruby + edited[len(base) :])
    return "".join(pieces)
