"""Timed words as one text, with the way back from offsets to seconds."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

import regex

from judou.text.markup import WIDE
from judou.text.units import Unit

_TAKES_SPACE_AFTER = regex.compile(rf"(?!{WIDE}|[\p{{Ps}}\p{{Pi}}]).")
_TAKES_SPACE_BEFORE = regex.compile(rf"(?!{WIDE}|[\p{{Pe}}\p{{Pf}}%'-]|[,.?!;:](?!\d)).")


class TimedWord(Protocol):
    @property
    def word(self) -> str: ...
    @property
    def start(self) -> float: ...
    @property
    def end(self) -> float: ...
    @property
    def speaker(self) -> object: ...


class Timeline:
    def __init__(self, words: Sequence[TimedWord]) -> None:
        self._words = [word for word in words if word.word.strip()]
        self._offsets: list[int] = []
        pieces: list[str] = []
        length = 0
        for word in self._words:
            spelling = word.word.strip()
            space = " " if pieces and _needs_space(pieces[-1], spelling) else ""
            self._offsets.append(length + len(space))
            pieces.append(space + spelling)
            length += len(pieces[-1])
        self.text = "".join(pieces)

    def speaker_changes(self) -> list[int]:
        pairs = zip(pairwise(self._words), self._offsets[1:], strict=True)
        return [offset for (before, after), offset in pairs if before.speaker != after.speaker]

    def times(self, start: int, end: int) -> tuple[float, float]:
        """From the start of a span's first word to the end of its last."""
        return self._word_at(start).start, self._words[bisect_left(self._offsets, end) - 1].end

    def pauses(self, units: Sequence[Unit]) -> list[float]:
        """The silence after each unit: negative within a word, and none after the last."""
        words = [self._word_at(unit.start) for unit in units]
        return [*(after.start - before.end for before, after in pairwise(words)), 0.0]

    def _word_at(self, offset: int) -> TimedWord:
        return self._words[bisect_right(self._offsets, offset) - 1]


def _needs_space(before: str, after: str) -> bool:
    return bool(_TAKES_SPACE_AFTER.match(before[-1]) and _TAKES_SPACE_BEFORE.match(after))
