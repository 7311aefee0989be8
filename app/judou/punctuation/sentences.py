"""From marked passages to a result: its sentences, marks and edits."""

from collections.abc import Iterator, Sequence
from itertools import compress
from math import exp

from judou.punctuation.capitals import restore_capitals
from judou.punctuation.marking import MarkedPassage
from judou.punctuation.parsing import LONG_PAUSE, ParsedRequest
from judou.punctuation.writing import rewrite
from judou.results import Edit, Mark, Punctuated, Sentence
from judou.text.abbreviations import is_abbreviation
from judou.text.marks import CHINESE_MARKS, ENGLISH_MARKS, SENTENCE_ENDS, MarkKind
from judou.text.markup import tidy
from judou.text.passages import Passage
from judou.values.digits import write_digits


def write(
    parsed: ParsedRequest, passages: Sequence[MarkedPassage], models: dict[str, str]
) -> Punctuated:
    request, source = parsed.request, parsed.text
    marks: list[Mark] = []
    edits: list[Edit] = []
    spans = []
    for marked in passages:
        digits = _restore_digits(parsed, marked) if "digits" in request.restore else []
        capitals: list[Edit] = []
        for units, start, end in _find_sentences(marked):
            spans.append((start, end))
            marks += _marks(marked, units)
            if marked.cases is not None:
                capitals += restore_capitals(marked.passage, units, marked.cases)
        edits += _merge(digits, capitals) if capitals else digits

    sentences, written = [], 0
    pieces: list[str] = []
    for start, end in spans:
        own = rewrite(source, marks, edits, start, end)
        pieces += source[written:start], own
        written = end
        sentences.append(Sentence(tidy(own) if request.tidy else own, start, end))
    whole = "".join(pieces) + source[written:]
    result = Punctuated(
        text=tidy(whole) if request.tidy else whole, marks=marks, sentences=sentences, models=models
    )
    if request.restore:
        result.edits = edits
    if not request.final:
        result.settled = _settled(parsed, passages, edits)
    if parsed.timeline:
        result.source_text = source
        for each in sentences:
            each.start_time, each.end_time = parsed.times(each.start, each.end)
    return result


def _restore_digits(parsed: ParsedRequest, marked: MarkedPassage) -> list[Edit]:
    """Also withdraws the marks inside each number."""
    pauses = parsed.pauses_in(marked.passage)
    breaks = {index for index, seconds in pauses.items() if seconds >= LONG_PAUSE}
    edits = [Edit(*number) for number in write_digits(marked.passage, breaks)]
    for edit in edits:
        inside = marked.passage.gaps_within(edit.start, edit.end)
        marked.withdraw(inside.start, inside.stop)
    return edits


def _merge(digits: list[Edit], capitals: list[Edit]) -> list[Edit]:
    """A word that became part of a number needs no capital."""
    taken = {offset for edit in digits for offset in range(edit.start, edit.end)}
    merged = digits + [edit for edit in capitals if edit.start not in taken]
    return sorted(merged, key=lambda edit: edit.start)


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


def _marks(marked: MarkedPassage, sentence: range) -> list[Mark]:
    passage, inserted = marked.passage, marked.inserted
    symbols = CHINESE_MARKS if passage.has_han(sentence) else ENGLISH_MARKS
    return [
        Mark(
            passage.ends[index] + (passage.gaps[index].mark_at or 0),
            symbols[inserted[index]][index in marked.finer],
            round(exp(marked.scores.item(index, inserted[index])), 4),
        )
        for index in compress(sentence, inserted[sentence.start : sentence.stop])
    ]


def _settled(parsed: ParsedRequest, passages: Sequence[MarkedPassage], edits: list[Edit]) -> int:
    settled = passages[-1].settled if passages else len(parsed.text)
    return min([settled, *(edit.start for edit in edits if edit.end > settled)])
