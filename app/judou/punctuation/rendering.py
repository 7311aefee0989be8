"""From marked passages to a result: its text, sentences, marks and edits."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from math import exp
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from judou.punctuation.capitals import find_shouted, restore_capitals, spell_terms
from judou.punctuation.deletions import Deleter
from judou.punctuation.parsing import LONG_PAUSE, ParsedRequest
from judou.punctuation.pauses import Timing
from judou.results import Edit, Mark, Punctuated, Sentence
from judou.scoring import Scores
from judou.text.abbreviations import is_abbreviation
from judou.text.english_words import EVERYDAY_WORDS
from judou.text.marks import CHINESE_MARKS, ENGLISH_MARKS, SENTENCE_ENDS, MarkKind
from judou.text.markup import tidy
from judou.text.passages import Passage
from judou.text.terms import TermMatch
from judou.values.digits import write_digits

_LONGEST_NAME = 3  # This is in words.
_OFFSET, _START, _END = map(attrgetter, ("offset", "start", "end"))


@dataclass(slots=True)
class MarkedPassage:
    """All that has been decided about a passage, unit by unit."""

    passage: Passage
    inserted: list[int]
    """The `MarkKind` to insert after each unit."""
    scores: Scores
    settled: int
    """The offset before which more speech is unlikely to change a mark."""
    terms: Sequence[TermMatch] = ()
    timing: Timing | None = None
    finer: Collection[int] = ()
    """The units whose comma is to be written as 、, or whose full stop as ！."""
    cases: Scores | None = None
    """The scores of `CASE_LABELS`, if capitals are to be restored."""
    dropped: set[int] = field(default_factory=set)
    """The units that fluent text leaves out."""
    margins: Sequence[float] = ()
    """In a stream, the log-odds by which each unit's best `MarkKind` leads the next."""

    def kinds(self) -> list[int]:
        """Return the `MarkKind` that follows each unit, whether inserted or written already."""
        gaps = self.passage.gaps
        return [kind or gap.written for kind, gap in zip(self.inserted, gaps, strict=True)]

    def last_kind(self) -> int:
        """Return the `MarkKind` that follows the last unit which is not dropped."""
        for index in reversed(range(len(self.inserted))):
            kind = self.inserted[index] or self.passage.gaps[index].written
            if kind or index not in self.dropped:
                return kind
        return MarkKind.NONE

    def units_in_terms(self) -> set[int]:
        return {index for term in self.terms for index in term.units}

    def keep_whole(self, first: int, last: int) -> None:
        """Insert no mark between two units, and drop none of the units from one to the other."""
        self.inserted[first:last] = [MarkKind.NONE] * (last - first)
        self.dropped.difference_update(range(first, last + 1))


class _SentenceSpan(NamedTuple):
    start: int
    end: int
    units: range
    kept: Sequence[int]
    """The units that fluent text keeps."""
    deletions: list[Edit]
    is_english: bool


def render(
    parsed: ParsedRequest, passages: Sequence[MarkedPassage], models: dict[str, str]
) -> Punctuated:
    """Return the result of a request. `models` is what it reports as having answered."""
    request, source = parsed.request, parsed.text
    sentences: list[Sentence] = []
    marks: list[Mark] = []
    edits: list[Edit] = []
    in_chinese = any(each.passage.has_han(range(len(each.inserted))) for each in passages)
    for marked in passages:
        numbers = _restore_digits(parsed, marked) if request.restores("digits") else []
        spans = list(_find_sentences(parsed, marked, in_chinese=in_chinese))
        for span in spans:
            marks += _marks(marked, span)
            if span.kept:
                sentences.append(_sentence(parsed, marked.passage, span))
        deletions = [edit for span in spans for edit in span.deletions]
        edits += _without_overlaps(numbers + deletions + _restore_case(source, marked, spans))
    _share_full_stops(source, marks, edits)

    def write(start: int, end: int) -> str:
        text = rewrite(source, marks, edits, start, end)
        return tidy(text) if request.tidy else text

    for sentence in sentences:
        sentence.text = write(sentence.start, sentence.end)
    return Punctuated(
        text=write(0, len(source)),
        marks=marks,
        sentences=sentences,
        models=models,
        edits=edits if request.restore or request.fluent else None,
        settled=None if request.final else _settled(parsed, passages, edits),
        source_text=source if parsed.timeline else None,
    )


def rewrite(text: str, marks: Sequence[Mark], edits: Sequence[Edit], start: int, end: int) -> str:
    """Return `text[start:end]` with the edits that lie wholly in it, and the marks after `start`.

    Both lists are in order, and may be those of the whole text.
    """
    own_marks = marks[
        bisect_right(marks, start, key=_OFFSET) : bisect_right(marks, end, key=_OFFSET)
    ]
    changes = [(mark.offset, mark.offset, mark.mark) for mark in own_marks]
    if edits:
        own = edits[bisect_left(edits, start, key=_START) : bisect_right(edits, end, key=_END)]
        changes = sorted(changes + [(edit.start, edit.end, edit.text) for edit in own])
    pieces = []
    for first, stop, replacement in changes:
        pieces += [text[start:first], replacement]
        start = stop
    return "".join(pieces) + text[start:end]


def _find_sentences(
    parsed: ParsedRequest, marked: MarkedPassage, *, in_chinese: bool
) -> Iterator[_SentenceSpan]:
    passage, kinds = marked.passage, marked.kinds()
    ends = [
        index
        for index in compress(range(len(kinds) - 1), kinds)
        if kinds[index] in SENTENCE_ENDS
        and (marked.inserted[index] or not _dots_abbreviation(passage, index))
    ]
    sent = bisect_right(passage.ends, parsed.live.committed) if parsed.live else 0
    deleter = Deleter(parsed.text, passage, marked.inserted, marked.dropped, sent)
    first, start = 0, passage.start
    for last in [*ends, len(kinds) - 1]:
        units, end = range(first, last + 1), passage.ends[last] + passage.gaps[last].tail
        start = end - len(passage.speech[start:end].lstrip())
        kept, deletions = deleter.delete_from(units) if marked.dropped else (units, [])
        english = _is_english(passage, units, in_chinese=in_chinese)
        yield _SentenceSpan(start, end, units, kept, deletions, english)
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


def _sentence(parsed: ParsedRequest, passage: Passage, span: _SentenceSpan) -> Sentence:
    """Return a sentence that has no text yet. In fluent text, its times are of the kept words."""
    start, end = span.start, span.end
    sentence = Sentence("", start, end)
    if parsed.timeline:
        if span.deletions:
            start, end = passage.starts[span.kept[0]], passage.ends[span.kept[-1]]
        sentence.start_time, sentence.end_time = parsed.timeline.times(start, end)
        sentence.speaker = parsed.timeline.speaker(start)
    return sentence


def _marks(marked: MarkedPassage, span: _SentenceSpan) -> list[Mark]:
    passage, inserted = marked.passage, marked.inserted
    symbols = ENGLISH_MARKS if span.is_english else CHINESE_MARKS
    return [
        Mark(
            passage.ends[index] + (passage.gaps[index].mark_at or 0),
            symbols[inserted[index]][index in marked.finer],
            round(exp(marked.scores.item(index, inserted[index])), 4),
        )
        for index in compress(span.units, inserted[span.units.start : span.units.stop])
    ]


def _restore_digits(parsed: ParsedRequest, marked: MarkedPassage) -> list[Edit]:
    """Return the edits that write numbers in figures, and remove any mark inside those numbers."""
    pauses = parsed.pauses_in(marked.passage)
    numbers = write_digits(
        marked.passage,
        breaks={index for index, pause in pauses.items() if pause.seconds >= LONG_PAUSE},
        mark_chances=(1 - np.exp(marked.scores[:, MarkKind.NONE])).tolist(),
        kept=marked.dropped | marked.units_in_terms(),
    )
    for number in numbers:
        inside = marked.passage.gaps_within(number.start, number.end)
        marked.keep_whole(inside.start, inside.stop)
    return [Edit(*number) for number in numbers]


def _restore_case(source: str, marked: MarkedPassage, spans: Sequence[_SentenceSpan]) -> list[Edit]:
    if marked.cases is None:
        return []
    passage, in_terms = marked.passage, marked.units_in_terms()
    edits, shouted = list(spell_terms(source, passage, marked.terms)), find_shouted(passage)
    for span in spans:
        words = [index for index in span.kept if index not in in_terms]
        first = span.kept[0] if span.is_english and span.kept else None
        edits += restore_capitals(passage, words, marked.cases, first, shouted)
    return edits


def _without_overlaps(edits: list[Edit]) -> list[Edit]:
    """Sort edits. Of two that overlap, the first is kept, so a number's words get no capital."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=_START):
        if not kept or kept[-1].end <= edit.start:
            kept.append(edit)
    return kept


def _share_full_stops(source: str, marks: Sequence[Mark], edits: Sequence[Edit]) -> None:
    """Let a sentence's full stop serve as the last dot of an edit such as `9 a.m.`."""
    if dotted := [edit for edit in edits if edit.text.endswith(".")]:
        full_stops = {mark.offset for mark in marks if mark.mark == "."}
        for edit in dotted:
            if edit.end in full_stops or source.startswith(".", edit.end):
                edit.text = edit.text[:-1]


def _settled(parsed: ParsedRequest, passages: Sequence[MarkedPassage], edits: list[Edit]) -> int:
    settled = passages[-1].settled if passages else len(parsed.text)
    return min([settled, *(edit.start for edit in edits if edit.end > settled)])
