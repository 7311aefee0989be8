"""What lies between two units, and whether a mark may join it."""

from typing import NamedTuple

import regex

from judou.text.marks import KIND_OF_MARK, MarkKind

# A straight quote could open or close, so it counts as closing only before a space.
_CLOSERS = regex.compile(r"""(?:\s*+(?=[\p{Pe}\p{Pf}])\X|(?=["']++(?:\s|\Z))\X)*+""")
_OPENER = regex.compile(r"""[\p{Ps}\p{Pi}\p{Sc}]|(?<=\s)["'#@\p{Pd}]\s*+\Z""")
_PUNCTUATION = regex.compile(r"(?![\p{Ps}\p{Pe}\p{Pi}\p{Pf}])[\p{P}\p{Sm}]")


class Gap(NamedTuple):
    """Offsets count from the gap's start."""

    mark_at: int | None
    """Where a mark would go: after closing quotes, and nowhere beside other punctuation."""
    written: MarkKind
    """The mark that is there already."""
    tail: int
    """How much of the gap stays with the earlier unit if a sentence ends here."""


EMPTY_GAP = Gap(0, MarkKind.NONE, 0)


def read_gap(gap: str, *, last: bool) -> Gap:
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
        written=max(KIND_OF_MARK.get(character, MarkKind.NONE) for character in gap),
        tail=len(tail.rstrip()),
    )
