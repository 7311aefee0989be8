"""Spoken numbers in figures, as a careful editor writes them. In doubt, the words stay."""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from judou.text.passages import Passage
from judou.text.units import Unit
from judou.values.digits import chinese, english

# An editor may part the guesses of a rough count: 两、三百人.
_TWO_GUESSES = regex.compile(
    "一、[两兩二]|[两兩二]、三|三、[四五]|四、五|五、六|六、七|七、八|八、九"
)


class Rewrite(NamedTuple):
    start: int
    end: int
    text: str


def write_digits(
    passage: Passage,
    breaks: Collection[int] = (),
    mark_chances: Sequence[float] | None = None,
    kept: Collection[int] = (),
) -> list[Rewrite]:
    """Find a passage's numbers, in order. None runs on after a unit whose index is in `breaks`."""
    rewrites = []
    kept_starts = {passage.starts[index] for index in kept}
    for units in _phrases(passage, set(breaks)):
        words = [passage.speech[unit.start : unit.end] for unit in units]
        keys = ["_" if unit.start in kept_starts else unit.key for unit in units]
        for language in chinese, english:
            for first, stop, text in language.find_numbers(keys, words):
                rewrites.append(Rewrite(units[first].start, units[stop - 1].end, text))
    return [each for each in sorted(rewrites) if not _is_a_guess(passage.speech, each)]


def _is_a_guess(speech: str, rewrite: Rewrite) -> bool:
    return any(
        _TWO_GUESSES.match(speech, at) for at in (rewrite.start - 2, rewrite.end - 1) if at >= 0
    )


def _phrases(passage: Passage, breaks: set[int]) -> Iterator[list[Unit]]:
    """Cut at breaks and at anything written between two units, but for the spaces between words."""
    units = passage.units
    gaps = [passage.speech[before.end : after.start] for before, after in pairwise(units)]
    in_han = [before.han and after.han for before, after in pairwise(units)]
    # Some recognisers put a space after every Chinese word, and others only after a clause.
    spaces = sum(han and gap == " " for han, gap in zip(in_han, gaps, strict=True))
    spaced_words = 3 * spaces > sum(in_han)
    first = 0
    for index, gap in enumerate(gaps):
        if index in breaks or gap not in ("", " ") or (gap and in_han[index] and not spaced_words):
            yield units[first : index + 1]
            first = index + 1
    yield units[first:]
