"""From edited passages to a result. Nothing is decided here."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import compress
from math import exp
from operator import attrgetter

from judou.punctuation.marked import MarkedPassage, SentenceSpan
from judou.punctuation.parsing import ParsedRequest
from judou.results import Mark, Punctuated, Sentence
from judou.text.edits import Edit
from judou.text.marks import CHINESE_MARKS, ENGLISH_MARKS
from judou.text.markup import tidy, unspace

_OFFSET, _START, _END = map(attrgetter, ("offset", "start", "end"))


def render(
    parsed: ParsedRequest, passages: Sequence[MarkedPassage], models: dict[str, str]
) -> Punctuated:
    """Return the result of a request. `models` is what it reports as having answered."""
    request, speech = parsed.request, parsed.speech
    spans = [(marked, span) for marked in passages for span in marked.sentences]
    marks = [mark for marked, span in spans for mark in _marks(marked, span)]
    edits = [edit for marked in passages for edit in marked.edits]

    def write(start: int, end: int) -> str:
        text = rewrite(speech.text, marks, edits, start, end)
        return tidy(text) if request.tidy else text

    def sentence(marked: MarkedPassage, span: SentenceSpan) -> Sentence:
        text, passage = write(span.start, span.end), marked.passage
        found = Sentence(unspace(text) if speech.is_recording else text, span.start, span.end)
        # In fluent text, a sentence has the times of the words that it keeps.
        first, last = span.kept[0], span.kept[-1]
        if speech.units and (said := speech.span(passage.starts[first], passage.ends[last])):
            found.start_time, found.end_time = said.start_time, said.end_time
            found.speaker = said.speaker
        return found

    return Punctuated(
        text=write(0, len(speech.text)),
        marks=marks,
        sentences=[sentence(marked, span) for marked, span in spans if span.kept],
        models=models,
        edits=edits if request.allows_edits else None,
        settled=None if request.final else _settled(parsed, passages, edits),
        turn_end=None if request.final else _turn_end(passages),
        source_text=speech.text if speech.is_recording else None,
    )


def rewrite(text: str, marks: Sequence[Mark], edits: Sequence[Edit], start: int, end: int) -> str:
    """Return `text[start:end]` with the edits that lie wholly in it, and the marks after `start`.

    Both lists are in order, and may be those of the whole text.
    """
    marks = marks[bisect_right(marks, start, key=_OFFSET) : bisect_right(marks, end, key=_OFFSET)]
    changes = [(mark.offset, mark.offset, mark.mark) for mark in marks]
    if edits:
        edits = edits[bisect_left(edits, start, key=_START) : bisect_right(edits, end, key=_END)]
        changes = sorted(changes + [(edit.start, edit.end, edit.text) for edit in edits])
    pieces = []
    for first, stop, replacement in changes:
        pieces += [text[start:first], replacement]
        start = stop
    return "".join(pieces) + text[start:end]


def _marks(marked: MarkedPassage, span: SentenceSpan) -> list[Mark]:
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


def _settled(parsed: ParsedRequest, passages: Sequence[MarkedPassage], edits: list[Edit]) -> int:
    """An edit that reaches past the settled text may still grow, so it is not settled either."""
    settled = min((marked.settled for marked in passages), default=parsed.heard)
    return min([settled, *(edit.start for edit in edits if edit.end > settled)])


def _turn_end(passages: Sequence[MarkedPassage]) -> float | None:
    """Nobody has finished a turn before saying a word."""
    chance = passages[-1].turn_end if passages else 0.0
    return None if chance is None else round(chance, 4)
