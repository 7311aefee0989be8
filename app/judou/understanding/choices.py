"""Choosing from a list by a part of a name.

With 星巴克万达广场店 and 星巴克国贸店 on the screen, 万达那个 picks the first, 不要国贸那个
refuses the second, and 星巴克那家 fits both. No tagger knows what is on the screen, so such a reply
is read with the list and a few words that every domain shares.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from judou.text.function_words import FILLERS, NEGATIONS
from judou.understanding.matching.lexicon import LONGEST_INEXACT, Lexicon, Match, ranked
from judou.understanding.matching.sounds import languages
from judou.understanding.matching.spelling import NUMERALS, spell

_SHORTEST_PART = 2
_MOST_NAMES_MATCHED_BY_SOUND = 30  # In a longer list, some two syllables sound alike by chance.


class _Role(Enum):
    POINTS = auto()
    """It may stand between two parts of one name: 国贸那家星巴克."""
    FILLS = auto()
    REFUSES = auto()
    """It refuses the name straight after it, or else the one before it."""
    REJECTS = auto()
    """It refuses the name before it."""
    NAMES = auto()


_WORDS = {
    _Role.POINTS: (
        "的 嘅 那 嗰 那個 這個 那家 這家 那間 那條 那首 那張 那位 那部 那款 那種 那一個 那一家 "
        "嗰個 呢個 嗰間 呢間 嗰條 嗰首 嗰張 嗰位 嗰部 嗰隻 嗰款 "
        "那邊 那裏 那兒 嗰邊 嗰度 附近 旁邊 在 喺"
    ),
    _Role.FILLS: (
        "我 我們 我哋 要 想 而是 去 到 選 選擇 揀 用 換 換成 改 改成 改做 來 都 也 "
        f"都係 要不 給我 俾我 幫我 帶我 說 話 行 得 可以 對 {' '.join(FILLERS)}"
    ),
    _Role.REFUSES: (
        "不要 不是 不去 不選 不用 不想要 不想去 不要去 不要選 不是去 別去 別選 別用 除了 "
        "唔要 唔係 唔去 唔揀 唔使 唔好 唔想要 唔想去 唔好去 唔好揀 唔係去 除咗"
    ),
    _Role.REJECTS: "不對 不行 不好 錯了 算了 太遠 說錯了 唔啱 唔得 錯咗 講錯 sorry",
}
_ROLES = {spell(word): role for role, words in _WORDS.items() for word in words.split()}
_LONGEST_WORD = max(map(len, _ROLES))


class _Token(NamedTuple):
    role: _Role
    start: int
    end: int
    rows: frozenset[int] = frozenset()
    """The names that it is a part of."""


class Mention(NamedTuple):
    """The stretch of a reply's spelling that picks out one or more entries."""

    start: int
    end: int
    refused: bool


class Choices:
    """The entries that were offered for one slot."""

    def __init__(self, lexicons: Iterable[Lexicon]) -> None:
        listed = [pair for lexicon in lexicons for pair in lexicon.names()]
        self._spellings = [spelling for spelling, _ in listed]
        self._entries = [entry for _, entry in listed]
        self._all_spellings = " ".join(self._spellings)
        few = len(listed) <= _MOST_NAMES_MATCHED_BY_SOUND
        self._sounds = {
            language: [*map(language.phonetic_key, self._spellings)]
            for language in (languages() if few else ())
        }

    def fitting(self, spelling: str) -> list[Match]:
        """Return the entries whose names hold every part of a value, in the order of likeness."""
        names = [token for token in self._read(spelling, {}) if token.role is not _Role.POINTS]
        if len(names) != 1:
            return []
        heard = names[0].end - names[0].start
        entries = (self._entries[row] for row in sorted(names[0].rows))
        return ranked(each._replace(cost=max(each.length - heard, 0)) for each in entries)

    def mentions(self, spelling: str, commands: Mapping[int, int]) -> list[Mention]:
        """Return the entries that a reply chooses or refuses, if it does nothing else.

        `commands` gives the end of each stretch to pass over, by its start.
        """
        tokens = self._read(spelling, commands)
        refused = {_refused_by(tokens, at) for at in range(len(tokens))}
        return [
            Mention(token.start, token.end, at in refused)
            for at, token in enumerate(tokens)
            if token.role is _Role.NAMES
        ]

    def _read(self, spelling: str, commands: Mapping[int, int]) -> list[_Token]:
        """Split a spelling into known words and names. Return nothing if anything is left over."""
        tokens: list[_Token] = []
        while (start := tokens[-1].end if tokens else 0) < len(spelling) <= LONGEST_INEXACT:
            readings = [*_words(spelling, start, commands), *self._parts(spelling, start)]
            # The longest reading wins, and a known word wins a tie.
            token = max(readings, key=lambda each: each.end, default=None)
            if not (token := token or self._ending(spelling, start)):
                return []
            tokens.append(token)
            if token.role is _Role.NAMES and not _join_last_name(tokens):
                return []
        return tokens

    def _parts(self, spelling: str, start: int) -> Iterator[_Token]:
        """Yield the longest part of a name that starts here, by its spelling or else its sound."""
        for end in range(len(spelling), start + _SHORTEST_PART - 1, -1):
            part = spelling[start:end]
            if rows := self._spelt_in(part) or self._heard_in(part):
                yield _Token(_Role.NAMES, start, end, rows)
                return

    def _spelt_in(self, part: str) -> frozenset[int]:
        if part not in self._all_spellings:
            return frozenset()
        return frozenset(row for row, name in enumerate(self._spellings) if _holds(name, part))

    def _heard_in(self, part: str) -> frozenset[int]:
        if not (NUMERALS.isdisjoint(part) and NEGATIONS.isdisjoint(part)):  # 四 sounds like 十.
            return frozenset()
        return frozenset(
            row
            for language, names in self._sounds.items()
            for row, name in enumerate(names)
            if (at := name.find(language.phonetic_key(part))) >= 0
            and _holds(self._spellings[row], self._spellings[row][at : at + len(part)])
        )

    def _ending(self, spelling: str, start: int) -> _Token | None:
        """Read the last character of a name, which an abbreviation keeps: 万达店."""
        last = spelling[start]
        rows = frozenset(row for row, name in enumerate(self._spellings) if name.endswith(last))
        return _Token(_Role.NAMES, start, start + 1, rows) if rows else None


def _words(spelling: str, start: int, commands: Mapping[int, int]) -> Iterator[_Token]:
    if start in commands:
        yield _Token(_Role.FILLS, start, commands[start])
    for end in range(start + 1, min(start + _LONGEST_WORD, len(spelling)) + 1):
        if role := _ROLES.get(spelling[start:end]):
            yield _Token(role, start, end)


def _holds(name: str, part: str) -> bool:
    """Return whether a name has the part, and not as a piece of a number or after a negation."""
    before, found, after = name.partition(part)
    edges = (before[-1:] + part[0], part[-1] + after[:1])
    cuts_number = any(len(edge) == 2 and NUMERALS.issuperset(edge) for edge in edges)
    return bool(found) and not cuts_number and before[-1:] not in NEGATIONS


def _join_last_name(tokens: list[_Token]) -> bool:
    """Join the last token to an earlier part of its name. Return False if it can be no name."""
    last, at = tokens[-1], len(tokens) - 2
    while at >= 0 and tokens[at].role is _Role.POINTS:
        at -= 1
    if at < 0 or tokens[at].role is not _Role.NAMES:
        return last.end - last.start >= _SHORTEST_PART
    # Parts of two entries make a third name, which was not offered.
    rows = tokens[at].rows & last.rows
    tokens[at:] = [tokens[at]._replace(end=last.end, rows=rows)]
    return bool(rows)


def _refused_by(tokens: Sequence[_Token], at: int) -> int | None:
    """Return the index of the name that a token refuses, if there is one."""
    if tokens[at].role is _Role.REFUSES:
        later = (i for i in range(at + 1, len(tokens)) if tokens[i].role is not _Role.POINTS)
        if (following := next(later, None)) and tokens[following].role is _Role.NAMES:
            return following
    elif tokens[at].role is not _Role.REJECTS:
        return None
    return next((i for i in reversed(range(at)) if tokens[i].role is _Role.NAMES), None)
