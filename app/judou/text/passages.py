"""Passages: stretches of speech that no sentence or value runs out of."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from judou.text.codes import find_codes, find_spelt_letters
from judou.text.english_numbers import continues_number
from judou.text.folding import fold_han
from judou.text.gaps import EMPTY_GAP, JOINED_GAP, Gap, read_gap
from judou.text.markup import CAPTION, blank_tags
from judou.text.numbers import UNBROKEN_NUMBER
from judou.text.units import URL, Unit, find_runs

_LINE_BREAK = regex.compile(r"[\n\v\f\r\x85\u2028\u2029]")
_NOT_HAN = {"0", "a"}
_ONLY_HAN = re.compile("[\u3400-\u4dbf\u4e00-\u9fff]+")

_TEMPERATURE = r"\d ?°[CFcf](?![a-zA-Z])"
_UNBROKEN_TEXT = regex.compile(f"{URL}|{_TEMPERATURE}")
_CAPTION = regex.compile(rf"(?:\s*+{CAPTION})++\s*+")
_LONGEST_CAPTION = 8  # This is in units.


@dataclass(slots=True)
class Passage:
    """`keys`, `starts`, `ends`, `gaps` and `outline` each have an entry for every unit."""

    speech: str
    """The whole text, with its tags blanked. All offsets index it."""
    start: int
    end: int
    keys: tuple[str, ...]
    starts: Sequence[int]
    ends: Sequence[int]
    gaps: list[Gap]
    """The gap after each unit."""
    outline: str
    """Patterns match this. It has each Han unit's key, `0` for figures and `a` for a word."""

    @property
    def units(self) -> list[Unit]:
        """This list is built on each use. For one unit's offsets, index `starts` and `ends`."""
        han = [letter not in _NOT_HAN for letter in self.outline]
        return [*map(Unit, self.keys, self.starts, self.ends, han)]

    def is_han(self, index: int) -> bool:
        return self.outline[index] not in _NOT_HAN

    def has_han(self, units: range) -> bool:
        return not _NOT_HAN.issuperset(self.outline[units.start : units.stop])

    def only_spaces_within(self, units: range) -> bool:
        """Tell whether nothing but single spaces stands between some units."""
        gaps = (self.speech[self.ends[index] : self.starts[index + 1]] for index in units[:-1])
        return all(gap in ("", " ") for gap in gaps)

    def gaps_within(self, start: int, end: int) -> range:
        """Return the indices of the gaps that lie between two units of a span of the text."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end) - 1)


def split_passages(
    text: str, breaks: Sequence[int] = (), long_pauses: Sequence[int] = ()
) -> list[Passage]:
    """Split at line breaks and at `breaks`. Stretches without a unit are left out.

    `long_pauses` are sorted offsets at which a number ends, whatever follows.
    """
    if not breaks and _ONLY_HAN.fullmatch(text):  # Most requests take this cheaper way.
        return [_read_han(text, long_pauses)]
    speech = blank_tags(text)
    cuts = sorted({0, len(text), *breaks, *(end.start() for end in _LINE_BREAK.finditer(text))})
    passages = []
    for start, end in pairwise(cuts):
        if passage := _read_passage(speech, start, end):
            pauses = long_pauses[bisect_right(long_pauses, start) : bisect_left(long_pauses, end)]
            _keep_numbers_whole(passage, pauses)
            _keep_codes_whole(passage)
            _keep_addresses_whole(passage)
            _leave_caption_unmarked(passage)
            passages.append(passage)
    return passages


def _read_han(text: str, long_pauses: Sequence[int]) -> Passage:
    keys, count = tuple(map(fold_han, text)), len(text)
    starts, ends = range(count), range(1, count + 1)
    passage = Passage(text, 0, count, keys, starts, ends, [EMPTY_GAP] * count, "".join(keys))
    _keep_numbers_whole(passage, long_pauses)
    return passage


def _read_passage(speech: str, start: int, end: int) -> Passage | None:
    keys: list[str] = []
    starts, ends = array("i"), array("i")  # A list of offsets takes ten times the memory.
    gaps: list[Gap] = []
    outline: list[str] = []
    for run in find_runs(speech, start, end):
        if keys:
            gaps.append(read_gap(speech[ends[-1] : run.start], last=False))
        keys += run.keys
        starts.extend(run.starts())
        ends.extend(run.ends())
        gaps += [EMPTY_GAP] * (len(run.keys) - 1)
        outline += run.keys if run.han else "0" if run.keys[0][0].isdigit() else "a"
    if not keys:
        return None
    gaps.append(read_gap(speech[ends[-1] : end], last=True))
    return Passage(speech, start, end, tuple(keys), starts, ends, gaps, "".join(outline))


def _keep_numbers_whole(passage: Passage, long_pauses: Sequence[int]) -> None:
    keys, first = passage.keys, 0
    for offset in (*long_pauses, passage.end):
        stop = bisect_left(passage.starts, offset)
        inside: list[int] = []
        for number in UNBROKEN_NUMBER.finditer(passage.outline, first, stop):
            inside += range(number.start(), number.end() - 1)
        if "aa" in passage.outline[first:stop]:
            inside += [at for at in range(first, stop - 1) if continues_number(*keys[at : at + 2])]
        _close_gaps(passage, inside)
        first = stop


def _keep_codes_whole(passage: Passage) -> None:
    if "a" in passage.outline or "0" in passage.outline:
        for find in find_codes, find_spelt_letters:
            for units in find(passage.keys, passage.outline):
                _close_gaps(passage, units[:-1])


def _close_gaps(passage: Passage, indices: Iterable[int]) -> None:
    for index in indices:
        _, written, tail = passage.gaps[index]
        passage.gaps[index] = Gap(None, written, tail)


def _keep_addresses_whole(passage: Passage) -> None:
    for match in _UNBROKEN_TEXT.finditer(passage.speech, passage.start, passage.end):
        for index in passage.gaps_within(match.start(), match.end()):
            passage.gaps[index] = JOINED_GAP


def _leave_caption_unmarked(passage: Passage) -> None:
    if len(passage.keys) <= _LONGEST_CAPTION and _CAPTION.fullmatch(
        passage.speech, passage.start, passage.end
    ):
        passage.gaps = [gap._replace(mark_at=None) for gap in passage.gaps]
