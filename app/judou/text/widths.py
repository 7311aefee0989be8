"""Writing a recogniser's half-width marks in Chinese text as full-width ones."""

import regex

from judou.text.abbreviations import is_abbreviation
from judou.text.units import URL

_FULL_WIDTH = str.maketrans(",.?!:;", "，。？！：；")
# An address, subtitle markup and a character reference each keep their own marks.
_TOKEN = regex.compile(
    rf"{URL}|<[^<>\n]{{1,200}}>|\{{\\[^{{}}\n]{{1,200}}\}}|&#?\w{{1,12}};"
    r"|(?P<han>\p{Han}++)|(?P<marks>[,.?!:;]++)|(?P<end>[。？！\n])"
)
_HAN_FOLLOWS = regex.compile(r"[\t\p{Zs}]*+\p{Han}")
_WORD_BEFORE = regex.compile(r"(?r)[a-zA-Z.]{1,12}")
_NOT_PUNCTUATION = regex.compile(
    r"(?<=\d),\d|(?<=[a-zA-Z0-9])[.?!:;]++[a-zA-Z0-9]"  # These are in 1,000, 10:30 and a.org.
    r"|\.(?:(?![A-Z][a-z])[a-zA-Z0-9]|Net(?![a-z]))"  # This starts a file's type, not a sentence.
    r"|[,?!:;]*+\.\.|[:;]-?[()]"  # These are an ellipsis and a smiley.
)


def widen_marks(text: str) -> str:
    """Make the marks of Chinese sentences full-width. Those of English sentences stay."""
    is_chinese = False

    def widen(token: regex.Match[str]) -> str:
        nonlocal is_chinese
        if not token["marks"]:
            is_chinese = bool(token["han"]) or (is_chinese and not token["end"])
            return token[0]
        if _NOT_PUNCTUATION.match(text, token.start()) or _dots_abbreviation(token):
            return token[0]
        if token[0][-1] in ".?!":
            wide, is_chinese = is_chinese, False
        else:
            wide = is_chinese or bool(_HAN_FOLLOWS.match(text, token.end()))
        return token[0].translate(_FULL_WIDTH) if wide else token[0]

    return _TOKEN.sub(widen, text)


def _dots_abbreviation(marks: regex.Match[str]) -> bool:
    word = marks[0][0] == "." and _WORD_BEFORE.match(marks.string, 0, marks.start())
    following = marks.string[marks.end() : marks.end() + 12].lstrip()
    return bool(word and is_abbreviation(word[0].lower(), following))
