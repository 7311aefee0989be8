"""From marked passages to a result: its text, sentences, marks and edits."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress
from math import exp
from operator import attrgetter

import numpy as np

from judou.punctuation.capitals import restore_capitals, spell_terms
from judou.punctuation.deletions import Deleter
from judou.punctuation.parsing import LONG_PAUSE, ParsedRequest
from judou.punctuation.pauses import Timing
from judou.results import Edit, Mark, Punctuated, Sentence
from judou.scoring import Scores
from judou.text.abbreviations import is_abbreviation
from judou.text.marks import CHINESE_MARKS, ENGLISH_MARKS, SENTENCE_ENDS, MarkKind
from judou.text.markup import tidy
from judou.text.passages import Passage
from judou.text.terms import TermMatch
from judou.values.digits import write_digits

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
    finer: Collection[int] = ()
    """The units whose comma is to be written as 、, or whose full stop as ！."""
    cases: Scores | None = None
    """The scores of `CASE_LABELS`, if capitals are to be restored."""
    dropped: set[int] = field(default_factory=set)
    """The units that fluent text leaves out."""
    terms: Sequence[TermMatch] = ()
    timing: Timing | None = None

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


def render(
    parsed: ParsedRequest, passages: Sequence[MarkedPassage], models: dict[str, str]
) -> Punctuated:
    """Return the result of a request. `models` is what it reports as having answered."""
    request, source = parsed.request, parsed.text
    marks: list[Mark] = []
    edits: list[Edit] = []
    sentences: list[Sentence] = []
    for marked in passages:
        own_edits = _restore_digits(parsed, marked) if request.restores("digits") else []
        if marked.cases is not None:
            own_edits += spell_terms(source, marked.passage, marked.terms)
        in_terms = marked.units_in_terms()
        for units, start, end in list(_find_sentences(marked)):
            kept: Sequence[int] = units
            if marked.dropped:
                kept, deletions = _delete_dropped(parsed, marked, units)
                own_edits += deletions
            if kept:
                english = not marked.passage.has_han(units)
                sentences.append(_sentence(parsed, marked.passage, kept, start, end))
                marks += _marks(marked, units, english=english)
                if marked.cases is not None:
                    words = [index for index in kept if index not in in_terms]
                    first = kept[0] if english else None
                    own_edits += restore_capitals(marked.passage, words, marked.cases, first)
        edits += _without_overlaps(own_edits)

    _share_full_stops(source, marks, edits)
    for sentence in sentences:
        own = rewrite(source, marks, edits, sentence.start, sentence.end)
        sentence.text = tidy(own) if request.tidy else own
    whole = rewrite(source, marks, edits, 0, len(source))
    return Punctuated(
        text=tidy(whole) if request.tidy else whole,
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


def _find_sentences(marked: MarkedPassage) -> Iterator[tuple[range, int, int]]:
    """Yield each sentence's units, and its start and end offsets."""
    passage, kinds = marked.passage, marked.kinds()
    ends = [
        index
        for index in compress(range(len(kinds) - 1), kinds)
        if kinds[index] in SENTENCE_ENDS
        and (marked.inserted[index] or not _dots_abbreviation(passage, index))
    ]
    first, start = 0, passage.start
    for last in [*ends, len(kinds) - 1]:
        end = passage.ends[last] + passage.gaps[last].tail
        yield range(first, last + 1), end - len(passage.speech[start:end].lstrip()), end
        first, start = last + 1, end


def _dots_abbreviation(passage: Passage, index: int) -> bool:
    end, following = passage.ends[index], passage.starts[index + 1]
    return (
        passage.speech[end] in ".．"
        and passage.gaps[index].written == MarkKind.PERIOD
        and is_abbreviation(passage.keys[index], passage.speech[following : following + 12])
    )


def _sentence(
    parsed: ParsedRequest, passage: Passage, kept: Sequence[int], start: int, end: int
) -> Sentence:
    """Return a sentence that has no text yet. In fluent text, its times are of the kept words."""
    sentence = Sentence("", start, end)
    if parsed.timeline:
        if parsed.request.fluent:
            start, end = passage.starts[kept[0]], passage.ends[kept[-1]]
        sentence.start_time, sentence.end_time = parsed.timeline.times(start, end)
        sentence.speaker = parsed.timeline.speaker(start)
    return sentence


def _marks(marked: MarkedPassage, sentence: range, *, english: bool) -> list[Mark]:
    passage, inserted = marked.passage, marked.inserted
    symbols = ENGLISH_MARKS if english else CHINESE_MARKS
    return [
        Mark(
            passage.ends[index] + (passage.gaps[index].mark_at or 0),
            symbols[inserted[index]][index in marked.finer],
            round(exp(marked.scores.item(index, inserted[index])), 4),
        )
        for index in compress(sentence, inserted[sentence.start : sentence.stop])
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


def _delete_dropped(
    parsed: ParsedRequest, marked: MarkedPassage, sentence: range
) -> tuple[Sequence[int], list[Edit]]:
    """Return the units of a sentence that stay, and the edits that delete the others."""
    sent = bisect_right(marked.passage.ends, parsed.live.committed) if parsed.live else 0
    deleter = Deleter(parsed.text, marked.passage, marked.inserted, marked.dropped, sent)
    kept, edits = deleter.delete_from(sentence)
    marked.dropped.difference_update(kept)
    return kept, edits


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
