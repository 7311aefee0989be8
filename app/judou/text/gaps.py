"""What lies between two units, and whether a mark may join it."""

from functools import lru_cache
from typing import NamedTuple

import regex

from judou.text.marks import KIND_OF_MARK, MarkKind
from judou.text.units import COMBINING

_UNIT_SYMBOL = r"[%％‰‱°℃℉′″\u3300-\u3357\u3371-\u33df\u33ff]"  # the ranges hold ㌔, ㎏ and ㎡

# What stays with the earlier unit, ahead of a mark. A straight quote could open or close, so it
# counts as closing only before a space.
_CLOSERS = regex.compile(
    rf"""(?:\s*+(?:[\p{{Pe}}\p{{Pf}}]|{_UNIT_SYMBOL}){COMBINING}*+|["']++(?=\s|\Z))*+"""
)
_OPENER = regex.compile(r"""[\p{Ps}\p{Pi}\p{Sc}]|(?<=\s)["'#@\p{Pd}]\s*+\Z""")
_PUNCTUATION = regex.compile(r"(?![\p{Ps}\p{Pe}\p{Pi}\p{Pf}])[\p{P}\p{Sm}]")
_LONGEST_CACHED = 8  # characters


class Gap(NamedTuple):
    """Offsets count from the gap's start."""

    mark_at: int | None
    """Where a mark would go: after closing quotes, and nowhere beside other punctuation."""
    written: MarkKind
    """The mark that is there already."""
    tail: int
    """How much of the gap stays with the earlier unit if a sentence ends here."""


EMPTY_GAP = Gap(0, MarkKind.NONE, 0)
JOINED_GAP = Gap(None, MarkKind.NONE, 0)
"""Within a URL, where even a dot is no mark."""


def read_gap(gap: str, *, last: bool) -> Gap:
    return _read_short_gap(gap, last) if len(gap) <= _LONGEST_CACHED else _read_gap(gap, last)


def _read_gap(gap: str, last: bool) -> Gap:
    if not gap:
        return EMPTY_GAP
    closers = _CLOSERS.match(gap)
    closed = closers.end() if closers else 0
    if not last and gap[closed - 1 :] in ("'", '"'):
        closed -= 1  # it touches the next unit, so it may be an opening quote
    opener = None if last else _OPENER.search(gap, closed)
    tail = gap[: opener.start()] if opener else gap
    return Gap(
        mark_at=None if _PUNCTUATION.search(gap, closed) else closed,
        written=max(KIND_OF_MARK.get(character, MarkKind.NONE) for character in set(gap)),
        tail=len(tail.rstrip()),
    )


_read_short_gap = lru_cache(maxsize=1024)(_read_gap)
