"""Finding each value's units in a turn, even where the recogniser misheard them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

import regex

from judou.text.markup import blank_tags
from judou.text.passages import split_passages
from judou.text.units import find_units, unit_keys
from judou.understanding.choices import Choices
from judou.understanding.matching.lexicon import Lexicon
from judou.understanding.tags import Span
from judou_export.corpora.turns import Request, Triple, Turn
from judou_export.understanding.tagged import Tagged

_TRANSCRIBER_NOTE = regex.compile(r"\([a-z]+\)")
_MARK = regex.compile(r"[，。？！,?!]")


def heard_and_said(turn: Turn) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the units of the ASR text and of the manual transcript, which may be the same."""
    heard = unit_keys(blank_tags(turn.text))
    if turn.manual_transcript is None:
        return heard, heard
    return heard, unit_keys(_TRANSCRIBER_NOTE.sub(" ", turn.manual_transcript))


def align(turn: Turn) -> Iterator[Tagged]:
    """Yield the ASR text and the manual transcript, each if all its values can be found."""
    if turn.offsets is not None:
        yield from _from_offsets(turn, turn.offsets)
        return
    heard, said = heard_and_said(turn)
    in_said = _locate(said, turn.triples)
    in_heard = _locate(heard, turn.triples)
    if in_heard is None and in_said is not None:
        in_heard = _carry_over(in_said, said, heard)
    for keys, spans in {said: in_said, heard: in_heard}.items():
        if keys and spans is not None:
            yield Tagged(keys, tuple(sorted(spans, key=lambda s: s.first))).asking(turn.intent)


def as_heard(turn: Turn) -> Tagged:
    """Return all that a tagger is shown of a turn, with no labels."""
    units = find_units(blank_tags(turn.text))
    ends = [unit.end for unit in units]
    marks = {bisect_right(ends, mark.start()) - 1 for mark in _MARK.finditer(turn.text)}
    offered: tuple[int, ...] = ()
    if turn.hints and units:
        offered = (*_choices(*turn.hints).units_in_names(split_passages(turn.text)[0]),)
    keys = tuple(unit.key for unit in units)
    return Tagged(keys, (), marks=(*sorted(marks),), asked=turn.expect, offered=offered)


@lru_cache(maxsize=1)
def _choices(*hints: str) -> Choices:
    return Choices([Lexicon(hints)])


def _from_offsets(turn: Turn, offsets: list[tuple[int, int]]) -> Iterator[Tagged]:
    units = find_units(blank_tags(turn.text))
    starts, ends = [unit.start for unit in units], [unit.end for unit in units]
    spans: list[Span] = []
    canonicals = turn.canonicals or [None] * len(offsets)
    for triple, (start, end), canonical in zip(turn.triples, offsets, canonicals, strict=True):
        first, last = bisect_right(ends, start), bisect_left(starts, end) - 1
        if first > last or (spans and spans[-1].last >= first):
            return
        meaning = None if canonical in turn.hints else canonical
        spans.append(Span(triple.action, triple.slot, first, last, meaning=meaning))
    requests = [
        request._replace(start=bisect_right(ends, request.start))
        for request in turn.requests or [Request(0, turn.intent)]
    ]
    if units:
        yield as_heard(turn)._replace(spans=(*spans,), requests=(*requests,))


def _locate(keys: tuple[str, ...], triples: Sequence[Triple]) -> list[Span] | None:
    free: list[str | None] = list(keys)
    spans = []
    # Longest first, so that a short value is not found inside a long one.
    for action, slot, value in sorted(dict.fromkeys(triples), key=lambda t: -len(t.value)):
        wanted = list(unit_keys(value))
        size = len(wanted)
        first = next((at for at in range(len(free)) if free[at : at + size] == wanted), None)
        if first is None or not wanted:
            return None
        free[first : first + size] = [None] * size
        spans.append(Span(action, slot, first, first + size - 1))
    return spans


def _carry_over(spans: list[Span], said: Sequence[str], heard: Sequence[str]) -> list[Span] | None:
    """Move spans from the manual transcript to the ASR text, by how the two line up."""
    sources: dict[int, int] = {}
    for _, start, end, heard_start, heard_end in SequenceMatcher(None, said, heard).get_opcodes():
        if end > start:
            stretch = (end - start) / max(heard_end - heard_start, 1)
            for at in range(heard_start, heard_end):
                sources[at] = start + int((at - heard_start + 0.5) * stretch)
    moved = []
    for span in spans:
        inside = [at for at, source in sources.items() if span.first <= source <= span.last]
        # A stretch of quite another length is a different utterance, not a mishearing.
        if not inside or not 0.5 <= len(inside) / (span.last - span.first + 1) <= 1.5:
            return None
        moved.append(span._replace(first=inside[0], last=inside[-1]))
    return moved


def align_all(turns: Iterable[Turn]) -> list[Tagged]:
    return [tagged for turn in turns for tagged in align(turn)]
