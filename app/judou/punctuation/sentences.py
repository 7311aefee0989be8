"""Cutting a marked passage into sentences."""

from collections.abc import Iterator
from itertools import compress

from judou.punctuation.marked import MarkedPassage, SentenceSpan
from judou.text.abbreviations import is_abbreviation
from judou.text.english_words import EVERYDAY_WORDS
from judou.text.marks import SENTENCE_ENDS, MarkKind
from judou.text.passages import Passage

_LONGEST_NAME = 3  # This is in words.


def find_sentences(marked: MarkedPassage, *, in_chinese: bool) -> Iterator[SentenceSpan]:
    passage, kinds = marked.passage, marked.kinds()
    ends = [
        index
        for index in compress(range(len(kinds) - 1), kinds)
        if kinds[index] in SENTENCE_ENDS
        and (marked.inserted[index] or not _dots_abbreviation(passage, index))
    ]
    first, start = 0, passage.start
    for last in [*ends, len(kinds) - 1]:
        units, end = range(first, last + 1), passage.ends[last] + passage.gaps[last].tail
        start = end - len(passage.speech[start:end].lstrip())
        english = _is_english(passage, units, in_chinese=in_chinese)
        yield SentenceSpan(start, end, units, units, english)
        first, start = last + 1, end


def _is_english(passage: Passage, units: range, *, in_chinese: bool) -> bool:
    """A name or an acronym that stands alone in Chinese text, such as MCP, is not English."""
    if passage.has_han(units):
        return False
    keys = passage.keys[units.start : units.stop]
    return not in_chinese or len(keys) > _LONGEST_NAME or not EVERYDAY_WORDS.isdisjoint(keys)


def _dots_abbreviation(passage: Passage, index: int) -> bool:
    end, following = passage.ends[index], passage.starts[index + 1]
    return (
        passage.speech[end] in ".．"
        and passage.gaps[index].written == MarkKind.PERIOD
        and is_abbreviation(passage.keys[index], passage.speech[following : following + 12])
    )
