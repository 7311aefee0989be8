"""Units: the Han characters, Latin words and numbers that models label."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from judou.text.folding import fold_han, fold_word

_HAN = r"[\p{Han}&&[\p{L}\p{N}]]"
COMBINING = r"[\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}]"
_LETTERS = rf"(?:[[\p{{L}}\p{{N}}]--\p{{Han}}]++{COMBINING}*+)++"
# Whatever is typed without a space stays one unit: 2.5, 10:30, don't, a URL, an e-mail address.
_JOINER = r"[!-/:-@\[-`{-~’．／＠＿－]++|(?<=\d)：(?=\d)"
_SUFFIX = rf"(?:[%％‰°℃℉+#/=_\p{{Sc}}]{COMBINING}*+)*+"
_RUN = regex.compile(
    rf"({_HAN}++){COMBINING}*+|{_LETTERS}(?:(?:{_JOINER}){_LETTERS})*+{_SUFFIX}", regex.V1
)

# Speech often follows a URL with no space, so Han characters count as part of one only if more
# of its syntax follows them, or if a few of them make up its last part.
URL = (
    r"(?:[a-zA-Z]://|www\.)(?:[!-~]++"
    r"|\p{Han}{1,64}+(?=[/=&#_%-]|\.[a-zA-Z]|\?\w{1,32}=)"
    r"|(?<=[/=&#_-]|\p{Han}\.|www\.)\p{Han}{1,24}+(?!\p{Han}))*+"
)


class Unit(NamedTuple):
    key: str
    """The folded spelling, which is all that a model sees."""
    start: int
    end: int
    han: bool


class Run(NamedTuple):
    """Han characters with nothing between them, or else one word. Most text is a few runs."""

    keys: list[str]
    start: int
    end: int
    han: bool

    def starts(self) -> range:
        return range(self.start, self.start + len(self.keys))

    def ends(self) -> list[int]:
        return [*range(self.start + 1, self.start + len(self.keys)), self.end]


def find_runs(speech: str, start: int = 0, end: int | None = None) -> Iterator[Run]:
    """Find the units of a text whose tags have been blanked, a run at a time."""
    for match in _RUN.finditer(speech, start, end):
        if han := match[1]:
            yield Run([*map(fold_han, han)], *match.span(), True)
        else:
            yield Run([fold_word(match[0])], *match.span(), False)


def find_units(speech: str, start: int = 0, end: int | None = None) -> list[Unit]:
    return [
        Unit(*unit, run.han)
        for run in find_runs(speech, start, end)
        for unit in zip(run.keys, run.starts(), run.ends(), strict=True)
    ]


def unit_keys(text: str) -> tuple[str, ...]:
    return tuple(key for run in find_runs(text) for key in run.keys)
