"""Finding each value's units in a turn, even where the recogniser misheard them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, TypeAlias

import regex

from judou.text.markup import blank_tags
from judou.text.units import find_units, unit_keys
from judou.understanding.tags import Span
from judou_export.corpora.turns import Triple, Turn

_TRANSCRIBER_NOTE = regex.compile(r"\([a-z]+\)")
_PAUSE = regex.compile(r"[，。？！,?!]")

Value: TypeAlias = tuple[str, ...]
"""A value's units."""

UNLABELLED = ""
"""The action and slot of a span whose tags are not known."""


class Tagged(NamedTuple):
    keys: tuple[str, ...]
    spans: tuple[Span, ...]
    """In order, and never overlapping."""
    boundaries: tuple[int, ...] = ()
    """The last unit before each pause, or before a turn that was joined on."""
    intent: str | None = None

    def value(self, span: Span) -> Value:
        return self.keys[span.first : span.last + 1]


def without_tags(keys: tuple[str, ...], intent: str) -> Tagged:
    """Return a turn that teaches its intent, and nothing about its values."""
    return Tagged(keys, (Span(UNLABELLED, UNLABELLED, 0, len(keys) - 1),), (), intent)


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
            yield Tagged(keys, tuple(sorted(spans, key=lambda s: s.first)), intent=turn.intent)


def _from_offsets(turn: Turn, offsets: list[tuple[int, int]]) -> Iterator[Tagged]:
    units = find_units(blank_tags(turn.text))
    starts, ends = [unit.start for unit in units], [unit.end for unit in units]
    spans: list[Span] = []
    for (action, slot, _), (start, end) in zip(turn.triples, offsets, strict=True):
        first, last = bisect_right(ends, start), bisect_left(starts, end) - 1
        if first > last or (spans and spans[-1].last >= first):
            return
        spans.append(Span(action, slot, first, last))
    pauses = {bisect_right(ends, pause.start()) - 1 for pause in _PAUSE.finditer(turn.text)}
    if units:
        keys = tuple(unit.key for unit in units)
        yield Tagged(keys, tuple(spans), tuple(sorted(pauses)), turn.intent)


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
