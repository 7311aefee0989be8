"""From a text and its timed cues, segments or tokens to the pipeline's timed words."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from judou.requests import Word
from judou.text.passages import Passage, split_passages
from judou.transcripts.alignment import letter_offsets, match_letters


class Span(NamedTuple):
    """Some speech and its times in seconds, which may be odd."""

    text: str
    start: float
    end: float
    speaker: str | int | None = None


def timed_words(text: str, spans: Sequence[Span]) -> list[Word]:
    """Cut a text into units, each with its share of the time of the span that spells it.

    The text is what gets punctuated, since tokens may be subwords or lack its punctuation. A line
    break, a new speaker or a jump back in time starts a new turn, and so ends a sentence.
    """
    offsets, letters = letter_offsets(text), list(_timed_letters(spans))
    counterparts = match_letters([text[at] for at in offsets], [each.text for each in letters])
    words = []
    turn = 0
    last = letters[0]._replace(end=letters[0].start) if letters else Span("", 0, 0)
    for passage in split_passages(text):
        turn += 1
        for start, end in unit_spans(passage):
            own = range(bisect_left(offsets, start), bisect_left(offsets, end))
            timed = [letters[counterparts[at]] for at in own if at in counterparts]
            first, final = (timed[0], timed[-1]) if timed else (last._replace(start=last.end),) * 2
            turn += first.speaker != last.speaker or first.start < last.start
            last = Span(text[start:end], first.start, max(first.start, final.end), first.speaker)
            words.append(Word(word=last.text, start=last.start, end=last.end, speaker=turn))
    return words


def unit_spans(passage: Passage) -> Iterator[tuple[int, int]]:
    """Share a passage out among its units, each with the quotes and marks that belong to it."""
    cuts = []
    for (unit, following), gap in zip(pairwise(passage.units), passage.gaps, strict=False):
        cut = unit.end + gap.tail
        space = passage.speech.rfind(" ", unit.end, cut)
        is_prefix = cut == following.start and space > 0 and not following.han  # as in +852
        cuts.append(space if is_prefix else cut)
    return pairwise([passage.start, *cuts, passage.end])


def _timed_letters(spans: Sequence[Span]) -> Iterator[Span]:
    for span, following in zip(spans, [*spans[1:], None], strict=False):
        start, end = max(span.start, 0), max(span.start, span.end, 0)
        # Rolling captions stay on screen after they have been spoken.
        if following and following.speaker == span.speaker and start < following.start < end:
            end = following.start
        if offsets := letter_offsets(span.text):
            step = (end - start) / len(offsets)
            times = [round(start + step * index, 3) for index in range(len(offsets) + 1)]
            for at, (begins, ends) in zip(offsets, pairwise(times), strict=True):
                yield Span(span.text[at], begins, ends, span.speaker)
