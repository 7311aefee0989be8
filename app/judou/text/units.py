"""Units: the Han characters, Latin words and numbers that models label."""

from typing import NamedTuple

import regex

from judou.text.folding import fold_han, fold_word

_HAN = r"[\p{Han}&&[\p{L}\p{N}]][\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}]*+"
_LETTERS = r"(?:(?=[[\p{L}\p{N}]--\p{Han}])\X)++"
# Whatever is typed without a space stays one unit: 2.5, 10:30, don't, a URL, an e-mail address.
_JOINER = r"[!-/:-@\[-`{-~’．／＠＿－]++|(?<=\d)：(?=\d)"
_SUFFIX = r"(?:(?=[%％‰°℃℉+#/=_\p{Sc}])\X)*+"
_UNIT = regex.compile(rf"({_HAN})|{_LETTERS}(?:(?:{_JOINER}){_LETTERS})*+{_SUFFIX}", regex.V1)


class Unit(NamedTuple):
    key: str
    """The folded spelling, which is all that a model sees."""
    start: int
    end: int
    han: bool


def find_units(speech: str, start: int = 0, end: int | None = None) -> list[Unit]:
    """Find the units of a text whose tags have been blanked."""
    return [
        Unit(fold_han(match[0][0]), *match.span(), True)
        if match.lastindex
        else Unit(fold_word(match[0]), *match.span(), False)
        for match in _UNIT.finditer(speech, start, end)
    ]


def unit_keys(text: str) -> tuple[str, ...]:
    return tuple(unit.key for unit in find_units(text))
