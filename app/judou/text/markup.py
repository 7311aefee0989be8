"""What recognisers add to speech: tags, times, labels, and spaces between Han characters."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import regex

from judou.text.widths import widen_marks

_EVENTS = "unk|noise|spoken_noise|sil|silence|blank_audio|laughter|music|applause|inaudible"
_SOUNDS = (
    "(?:背景)?音[乐樂][声聲]?|[笑哭掌歌][声聲]|大?笑|鼓掌|[欢歡]呼|咳嗽|[叹嘆歎][气氣]"
    "|[噪杂雜静靜]音"
)
_TAG = rf"<\|[^<>|\s]{{1,32}}\|>|<(?i:{_EVENTS})>|[\[【](?i:{_EVENTS}|{_SOUNDS})[\]】]"
_TIME = r"(?:(?:\d{1,4}:){1,2}\d\d?(?:[.:]\d{1,9}|,\d{3})?|\d{1,6}\.\d{1,9}s)"
_UNTIL = rf" ?(?:-{{1,2}}>|[-,]) ?(?P<end>{_TIME})(?:,(?P<speaker>\d{{1,9}}))?"
TIME_STAMP = rf"\[(?P<start>{_TIME})(?:{_UNTIL})?\]"
"""Whisper prints [00:01.000 --> 00:02.000], LRC has [00:01.00] and Tencent [0:1.000,0:2.000,1]."""
SPEAKER_LABEL = r"\[(?P<voice>[\w ]{1,24})\][:：]"
_LRC = rf"<{_TIME}>|\[(?:a[lru]|ti|by|re|ve|offset|length):[^\[\]\n]{{0,200}}\]"
# These are not speech either, but they may matter to a reader, so `tidy` keeps them.
_ASIDE = rf"[(（](?i:{_EVENTS}|{_SOUNDS})[)）]|{TIME_STAMP}|{_LRC}|{SPEAKER_LABEL}"
CAPTION = r"[\[(【（［〔][\w ]{1,24}[\])】）］〕]"
"""Words in brackets may describe a sound, as （电话铃响） does."""
_SPACE = r"[\t\p{Zs}]"

_WIDE_MARKS = r"\u3001-\u3004\u3008-\u3020，！？；：（）"
WIDE = rf"[\p{{Han}}\u3001-\u303f{_WIDE_MARKS}]"
"""Characters that are written without a space on either side."""

_TAGS = regex.compile(f"{_ASIDE}|{_TAG}")
_PADDING = regex.compile(rf"(?:{_TAG}|{_SPACE})++")
_WIDE, _WIDE_MARK = regex.compile(WIDE), regex.compile(f"[{_WIDE_MARKS}]")
_SHARED_MARK = regex.compile("[“”‘’…—]")  # These are full-width only in Chinese text.
_SPACE_BESIDE_WIDE = regex.compile(rf"(?<={WIDE}) | (?={WIDE})")


def blank_tags(text: str) -> str:
    """Overwrite tags with spaces, so that offsets still index the original."""
    return _TAGS.sub(lambda tag: " " * len(tag[0]), text)


def has_tags(text: str) -> bool:
    """Tell whether `tidy` would drop anything but spaces."""
    return any(not padding[0].isspace() for padding in _PADDING.finditer(text))


def tidy(text: str) -> str:
    """Drop tags and the spaces that Chinese does not have, and make its marks full-width."""
    return _PADDING.sub(_shrink, widen_marks(text))


def tidy_pieces(pieces: Sequence[str]) -> list[str]:
    """Tidy the text that the pieces spell, and give it back in the same pieces."""
    text = widen_marks("".join(pieces))
    characters = list(text)
    for padding in _PADDING.finditer(text):
        if (shrunk := _shrink(padding)) != padding[0]:
            characters[padding.start() : padding.end()] = [shrunk] + [""] * (len(padding[0]) - 1)
    return regroup(characters, pieces)


def regroup(characters: Sequence[str], pieces: Sequence[str]) -> list[str]:
    """Join what each character of some pieces has become into those pieces."""
    bounds = pairwise(accumulate(map(len, pieces), initial=0))
    return ["".join(characters[start:end]) for start, end in bounds]


def _shrink(padding: regex.Match[str]) -> str:
    text, (start, end) = padding.string, padding.span()
    neighbours = (text[start - 1 : start], text[end : end + 1])
    wide = [bool(_WIDE.match(character)) for character in neighbours]
    is_beside_mark = any(wide) and any(map(_SHARED_MARK.match, neighbours))
    if all(wide) or is_beside_mark or any(map(_WIDE_MARK.match, neighbours)):
        return ""
    if padding[0].isspace():
        return padding[0]
    # Only two words need to be kept apart once their tag has gone.
    return " " if all(map(str.strip, neighbours)) and not any(wide) else ""


def unspace(speech: str) -> str:
    """Keep one space between Latin words, and no other."""
    return _SPACE_BESIDE_WIDE.sub("", " ".join(speech.split()))
