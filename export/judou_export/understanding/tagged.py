"""A turn as units with their labels, and the edits that keep the two in step."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from judou.understanding.intents import OUT_OF_DOMAIN, REPLIES
from judou.understanding.tags import Span
from judou_export.corpora.turns import Request

Value: TypeAlias = tuple[str, ...]
"""A value's units."""

UNLABELLED = ""
"""An action or a slot that is not known. Without its slot, a span may also be no value."""


class Tagged(NamedTuple):
    """Every place is the index of a unit."""

    keys: tuple[str, ...]
    spans: tuple[Span, ...] = ()
    """They are in order, and never overlap."""
    requests: tuple[Request, ...] = (Request(0, None),)
    pauses: tuple[int, ...] = ()
    """The last unit before each pause. Where two turns were joined, a request may start or not."""
    marks: tuple[int, ...] = ()
    """The units after which the recogniser wrote a mark."""
    asked: str | None = None
    """The slot that the dialogue has just asked for."""
    offered: tuple[int, ...] = ()
    """The units that are part of a name on the screen."""

    @property
    def intent(self) -> str | None:
        """That of the first request that is more than a reply or small talk, if there is one."""
        intents = [request.intent for request in self.requests]
        return min(intents, key=lambda intent: (intent == OUT_OF_DOMAIN, intent in REPLIES))

    @property
    def is_refused(self) -> bool:
        return any(request.refused for request in self.requests)

    def value(self, span: Span) -> Value:
        return self.keys[span.first : span.last + 1]

    def asking(self, intent: str | None) -> "Tagged":
        """Return the turn as one request."""
        return self._replace(requests=(Request(0, intent),))

    def edited(self, start: int, stop: int, words: Value) -> "Tagged":
        """Put words in place of a value, or before a unit, whose request they then join."""
        growth = len(words) - (stop - start)

        def firsts(at: int) -> int:
            return at + growth * (at >= stop)

        def lasts(places: Sequence[int]) -> tuple[int, ...]:
            kept = (at for at in places if not start <= at < stop - 1)
            return tuple(at + growth * (at >= start) for at in kept)

        offered = [firsts(at) for at in self.offered if not start <= at < stop]
        if start < stop and start in self.offered:
            offered += range(start, start + len(words))
        return self._replace(
            keys=self.keys[:start] + words + self.keys[stop:],
            spans=tuple(
                span._replace(first=firsts(span.first), last=lasts([span.last])[0])
                for span in self.spans
            ),
            requests=tuple(
                each._replace(start=each.start + growth * (each.start > start))
                for each in self.requests
            ),
            pauses=lasts(self.pauses),
            marks=lasts(self.marks),
            offered=tuple(offered),
        )

    def with_values(self, draw: Callable[[Span], Value | None]) -> "Tagged":
        """Replace each value for which `draw` gives another."""
        turn = self
        for span in reversed(self.spans):
            if words := draw(span):
                turn = turn.edited(span.first, span.last + 1, words)
        return turn


def without_tags(keys: tuple[str, ...], intent: str) -> Tagged:
    """Return a turn that teaches its intent, and nothing about its values."""
    return Tagged(keys, (Span(UNLABELLED, UNLABELLED, 0, len(keys) - 1),)).asking(intent)


def join(turns: Sequence[Tagged]) -> Tagged:
    """Say several turns in one breath."""
    keys: list[str] = []
    spans, requests, pauses, marks = [], [], [], []
    for turn in turns:
        at = len(keys)
        spans += [span._replace(first=span.first + at, last=span.last + at) for span in turn.spans]
        requests += [request._replace(start=request.start + at) for request in turn.requests]
        pauses += [at + pause for pause in (*turn.pauses, len(turn.keys) - 1)]
        marks += [at + mark for mark in turn.marks]
        keys += turn.keys
    return Tagged((*keys,), (*spans,), (*requests,), (*pauses[:-1],), (*marks,))
