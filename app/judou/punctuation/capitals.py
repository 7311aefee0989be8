"""Restoring capitals: names and acronyms by the model, and sentence starts and `I` by rule."""

from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import zip_longest
from math import log

import regex

from judou.scoring import Scores
from judou.text.codes import find_spelt_letters
from judou.text.edits import Edit
from judou.text.english_words import EVERYDAY_WORDS
from judou.text.gaps import JOINED_GAP
from judou.text.marks import CASE_LABELS
from judou.text.passages import Passage
from judou.text.terms import TermMatch
from judou.text.units import find_units

# This is one word or a dotted abbreviation. An address or a file name keeps its case.
_WORD = regex.compile(r"(\w++(?:[-&]\w++|\.\w\b)*+\+*+#?)((?:['’]\w++)*+)")
_NOT_HAN_RUN = regex.compile("[0a]+")
_ONLY_IN_SPEECH = EVERYDAY_WORDS - {"a", "i", "it"}  # Those three are also letters or an acronym.
_LONGEST_ACRONYM = 5
# NVIDIA and UNESCO are shorter than this, and no English word has so many consonants in a row.
_LONG_WORD = regex.compile(r"(?!.*[^aeiouy]{5})[a-z]{7,}")
# Chinese around a word says nothing of its case, so the model only guesses at one that it does not
# know, such as pip.
_SURE_IN_CHINESE = log(0.9)


def spell_terms(source: str, passage: Passage, terms: Sequence[TermMatch]) -> Iterator[Edit]:
    """Yield the edits that spell terms as listed. Each has one unit, so that words keep times."""
    done = 0
    for units, spelling, _ in terms:
        first, done = max(units.start, done), max(units.stop, done)  # Terms may overlap.
        if source[passage.starts[units.start] : passage.ends[units[-1]]] == spelling:
            continue
        listed = find_units(spelling)
        for index, unit, following in zip_longest(units, listed, listed[1:]):
            start, end, text = (
                passage.starts[index],
                passage.ends[index],
                spelling[unit.start : unit.end],
            )
            if following and not source[end : passage.starts[index + 1]].strip():
                end, text = passage.starts[index + 1], spelling[unit.start : following.start]
            if index >= first and source[start:end] != text:
                yield Edit(start, end, text)


def join_spelt_letters(passage: Passage, kept: Set[int]) -> Iterator[Edit]:
    """Yield the edits that make an acronym of each row of letters, unless it has a `kept` unit."""
    for units in find_spelt_letters(passage.keys, passage.outline):
        if kept.isdisjoint(units) and passage.only_spaces_within(units):
            start, end = passage.starts[units[0]], passage.ends[units[-1]]
            yield Edit(start, end, passage.speech[start:end].replace(" ", "").upper())


def find_shouted(passage: Passage) -> set[int]:
    """Return the units of English that is all in capitals, as some recognisers write it.

    A row of acronyms, such as AES CRC SHA, is told apart by having no everyday or long word.
    """
    shouted: set[int] = set()
    for run in _NOT_HAN_RUN.finditer(passage.outline):
        first, stop = run.span()
        if passage.speech[passage.starts[first] : passage.ends[stop - 1]].isupper():
            keys = passage.keys[first:stop]
            is_speech = len(keys) > 1 and not _ONLY_IN_SPEECH.isdisjoint(keys)
            if len(keys) == len(passage.keys):  # There is no Chinese around it.
                has_long_words = len(keys) > 2 and max(map(len, keys)) > _LONGEST_ACRONYM
                is_speech = has_long_words or not _ONLY_IN_SPEECH.isdisjoint(keys)
            if is_speech or any(map(_LONG_WORD.fullmatch, keys)):
                shouted.update(range(first, stop))
    return shouted


def restore_capitals(
    passage: Passage, units: Iterable[int], cases: Scores, first: int | None, shouted: Set[int]
) -> Iterator[Edit]:
    """Yield the edits for some units of a sentence. `first` is its first unit if it is English.

    A word that has a capital already is left as it is, unless it is in `shouted`.
    """
    for index in units:
        start, end = passage.starts[index], passage.ends[index]
        written = spelling = passage.speech[start:end]
        if index in shouted and not any(map(str.isdigit, written)):
            spelling = written.lower()
        word = spelling.islower() and "_" not in spelling and _WORD.fullmatch(spelling)
        if not word or _is_in_address(passage, index):
            continue
        is_english = first is not None or index in shouted
        is_sure = is_english or cases[index].max() > _SURE_IN_CHINESE
        case = CASE_LABELS[cases[index].argmax()] if is_sure else "lower"
        if case == "upper":
            spelling = word[1].upper() + word[2]  # The ending of AI's stays in lower case.
        elif case == "capitalised" or index == first or (is_english and word[1] == "i"):
            spelling = spelling[0].title() + spelling[1:]
        if spelling != written:
            yield Edit(start, end, spelling)


def _is_in_address(passage: Passage, index: int) -> bool:
    """Tell whether a word is part of a URL that has Han characters, or follows `@` or `#`."""
    start = passage.starts[index]
    joined = index > 0 and passage.gaps[index - 1] is JOINED_GAP
    return joined or passage.speech.endswith(("@", "#", "/"), 0, start)
