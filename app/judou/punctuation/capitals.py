"""Restoring capitals: names and acronyms by the model, and sentence starts and `I` by rule."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

import regex

from judou.results import Edit
from judou.scoring import Scores
from judou.text.gaps import JOINED_GAP
from judou.text.marks import CASE_LABELS
from judou.text.passages import Passage
from judou.text.terms import TermMatch
from judou.text.units import find_units

# One word, or a dotted abbreviation. An address or a file name keeps its case.
_WORD = regex.compile(r"(\w++(?:[-&]\w++|\.\w\b)*+\+*+#?)((?:['’]\w++)*+)")


def spell_terms(source: str, passage: Passage, terms: Sequence[TermMatch]) -> Iterator[Edit]:
    """Yield the edits that spell terms as listed. Each has one unit, so that words keep times."""
    done = 0
    for units, spelling in terms:
        if units.start < done:
            continue
        done, listed = units.stop, find_units(spelling)
        for index, unit, following in zip_longest(units, listed, listed[1:]):
            start, end, text = (
                passage.starts[index],
                passage.ends[index],
                spelling[unit.start : unit.end],
            )
            if following and not source[end : passage.starts[index + 1]].strip():
                end, text = passage.starts[index + 1], spelling[unit.start : following.start]
            if source[start:end] != text:
                yield Edit(start, end, text)


def restore_capitals(
    passage: Passage, units: Iterable[int], cases: Scores, first: int | None
) -> Iterator[Edit]:
    """Yield the edits for some units of a sentence. `first` is its first unit if it is English.

    A word that has a capital already is left as it is.
    """
    english = first is not None
    for index in units:
        start, end = passage.starts[index], passage.ends[index]
        spelling = passage.speech[start:end]
        word = spelling.islower() and "_" not in spelling and _WORD.fullmatch(spelling)
        if not word or _is_in_address(passage, index):
            continue
        by_rule = english and (index == first or word[1] == "i")
        case = CASE_LABELS[cases[index].argmax()]
        if case == "upper":
            restored = word[1].upper() + word[2]  # AI's
        elif case == "capitalised" or by_rule:
            restored = spelling[0].title() + spelling[1:]
        else:
            continue
        if restored != spelling:
            yield Edit(start, end, restored)


def _is_in_address(passage: Passage, index: int) -> bool:
    """Such as the `html` of a URL that has Han characters, or a name after `@` or `#`."""
    start = passage.starts[index]
    joined = index > 0 and passage.gaps[index - 1] is JOINED_GAP
    return joined or passage.speech.endswith(("@", "#", "/"), 0, start)
