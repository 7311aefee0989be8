"""Timed words joined into one text, whose offsets lead back to seconds and speakers."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from judou.text.markup import WIDE, blank_tags
from judou.text.word_times import TimedWord

_TAKES_SPACE_AFTER = regex.compile(rf"(?!{WIDE}|[\p{{Ps}}\p{{Pi}}]).")
_TAKES_SPACE_BEFORE = regex.compile(rf"(?!{WIDE}|[\p{{Pe}}\p{{Pf}}%'-]|[,.?!;:](?!\d)).")


class Pause(NamedTuple):
    """The silence between two words, which may last no time at all."""

    offset: int
    """Where the word that follows the pause starts."""
    seconds: float
    since_onset: float = 0
    """The seconds from the start of the word before to the start of the next, if they are known."""


class Timeline:
    def __init__(self, words: Sequence[TimedWord]) -> None:
        self._words = [word for word in words if word.word.strip()]
        self.offsets: list[int] = []
        pieces: list[str] = []
        length = 0
        for word in self._words:
            spelling = word.word.strip()
            space = " " if pieces and needs_space(pieces[-1], spelling) else ""
            self.offsets.append(length + len(space))
            pieces.append(space + spelling)
            length += len(pieces[-1])
        self.text = "".join(pieces)

    def speaker_changes(self) -> list[int]:
        pairs = zip(pairwise(self._words), self.offsets[1:], strict=True)
        return [offset for (before, after), offset in pairs if before.speaker != after.speaker]

    def pauses(self) -> list[Pause]:
        """Return the silences between words. A word that is only a tag or a mark is silent."""
        placed = zip(self._words, self.offsets, strict=True)
        spoken = [(word, offset) for word, offset in placed if _is_spoken(word.word)]
        return [
            Pause(offset, max(after.start - before.end, 0), max(after.start - before.start, 0))
            for (before, _), (after, offset) in pairwise(spoken)
        ]

    def times(self, start: int, end: int) -> tuple[float, float]:
        """Return when the first word of a span starts, and when its last word ends."""
        first, last = bisect_right(self.offsets, start) - 1, bisect_left(self.offsets, end) - 1
        return self._words[first].start, self._words[last].end

    def speaker(self, offset: int) -> str | int | None:
        """Return who said the word at an offset."""
        return self._words[bisect_right(self.offsets, offset) - 1].speaker


def _is_spoken(word: str) -> bool:
    return word.isalnum() or any(map(str.isalnum, blank_tags(word)))


def needs_space(before: str, after: str) -> bool:
    """Tell whether a space belongs between two pieces of text, neither of them empty."""
    return bool(_TAKES_SPACE_AFTER.match(before[-1]) and _TAKES_SPACE_BEFORE.match(after))
