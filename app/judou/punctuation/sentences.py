"""Writing marks into the submitted text, sentence by sentence."""

from collections.abc import Iterator, Sequence
from math import exp

from judou.punctuation.marking import MarkedPassage
from judou.punctuation.parsing import ParsedRequest
from judou.results import Mark, Punctuated, Sentence
from judou.text.marks import CHINESE_MARKS, ENGLISH_MARKS, SENTENCE_ENDS
from judou.text.markup import tidy

_ABBREVIATIONS = frozenset({"mr", "mrs", "ms", "dr", "prof", "st", "vs", "e.g", "i.e"})


def write(
    parsed: ParsedRequest, passages: Sequence[MarkedPassage], models: dict[str, str]
) -> Punctuated:
    marks: list[Mark] = []
    sentences = []
    for marked in passages:
        for units, start, end in _sentence_spans(marked):
            own_marks = _marks(marked, units)
            text = _insert(parsed, own_marks, start, end)
            sentences.append(Sentence(text, start, end, *parsed.times(start, end)))
            marks += own_marks
    settled = passages[-1].settled if passages else len(parsed.text)
    return Punctuated(
        text=_insert(parsed, marks, 0, len(parsed.text)),
        marks=marks,
        sentences=sentences,
        models=models,
        settled=None if parsed.request.final else settled,
        source_text=parsed.text if parsed.timeline else None,
    )


def _sentence_spans(marked: MarkedPassage) -> Iterator[tuple[range, int, int]]:
    """Yield each sentence's units, and its start and end offsets."""
    passage = marked.passage
    ends = [
        index
        for index, kind in enumerate(marked.kinds()[:-1])
        if kind in SENTENCE_ENDS
        and (marked.inserted[index] or passage.units[index].key not in _ABBREVIATIONS)
    ]
    first, start = 0, passage.start
    for last in [*ends, len(passage.units) - 1]:
        end = passage.units[last].end + passage.gaps[last].tail
        yield range(first, last + 1), end - len(passage.speech[start:end].lstrip()), end
        first, start = last + 1, end


def _marks(marked: MarkedPassage, sentence: range) -> list[Mark]:
    units, gaps = marked.passage.units, marked.passage.gaps
    symbols = CHINESE_MARKS if any(units[index].han for index in sentence) else ENGLISH_MARKS
    return [
        Mark(
            offset=units[index].end + (gaps[index].mark_at or 0),
            mark=symbols[kind],
            confidence=round(exp(marked.scores[index, kind]), 4),
        )
        for index in sentence
        if (kind := marked.inserted[index])
    ]


def _insert(parsed: ParsedRequest, marks: Sequence[Mark], start: int, end: int) -> str:
    pieces = []
    for mark in marks:
        pieces += [parsed.text[start : mark.offset], mark.mark]
        start = mark.offset
    text = "".join(pieces) + parsed.text[start:end]
    return tidy(text) if parsed.request.tidy else text
