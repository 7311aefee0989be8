"""Where the grammar reads a time, a number or an amount, and how a tagger's spans follow it."""

from collections.abc import Collection, Sequence

from judou.text.passages import Passage
from judou.understanding.resolution import Resolver, heard_in
from judou.understanding.tags import Span
from judou.values.finding import ValueSpan, find_values
from judou.values.typed import ValueType

TYPED = "typed"
"""The name of the input that shows a tagger where the grammar reads a value."""

_TYPES: tuple[ValueType, ...] = ("time", "duration", "money", "ordinal", "number", "digits")
TYPED_LABELS = ("no", *(f"{name}-{place}" for name in _TYPES for place in ("first", "later")))
_FEWEST_DIGITS = 4


def typed_input(keys: Sequence[str], types: Collection[ValueType]) -> list[int]:
    """Return each unit's index in `TYPED_LABELS`. Of values that overlap, the longest is shown."""
    labels = [0] * len(keys)
    shown = {"time" if name == "past_time" else name for name in types}
    found = find_values(keys, [name for name in _TYPES if name in shown])

    def rank(value: ValueSpan) -> tuple[int, bool]:
        """Digits can be read as a number too, but a long run of them seldom is one."""
        is_long = len("".join(keys[value.start : value.stop])) >= _FEWEST_DIGITS
        return value.start - value.stop, not (value.type == "digits" and is_long)

    for name, start, stop in sorted(found, key=rank):
        if not any(labels[start:stop]):
            first = TYPED_LABELS.index(f"{name}-first")
            labels[start:stop] = [first] + [first + 1] * (stop - start - 1)
    return labels


def complete_values(passage: Passage, spans: Sequence[Span], resolver: Resolver) -> list[Span]:
    """Widen or join the spans that hold only a piece of a typed value: 半鐘 of 個半鐘."""
    completed, types = list(spans), resolver.domain.types
    present = sorted({types[span.slot] for span in spans if span.slot in types})
    for name, start, stop in find_values(passage.keys, present) if present else ():
        pieces = [span for span in completed if span.first < stop and span.last >= start]
        # Spans of two slots, as in a range's start and end, are the tagger's to keep apart.
        if len({(span.action, span.slot) for span in pieces}) != 1:
            continue
        slot = pieces[0].slot
        if types.get(slot) != name or pieces[0].first < start or pieces[-1].last >= stop:
            continue
        whole = resolver.typed(slot, heard_in(passage, start, stop - 1))
        tagged = resolver.typed(slot, heard_in(passage, pieces[0].first, pieces[0].last))
        if len(pieces) > 1 or whole != tagged:  # 四位 says no more than 四.
            at = completed.index(pieces[0])
            completed[at : at + len(pieces)] = [pieces[0]._replace(first=start, last=stop - 1)]
    return completed
