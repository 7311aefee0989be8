"""Applying marks and edits to the submitted text."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from judou.results import Edit, Mark

_OFFSET, _START, _END = map(attrgetter, ("offset", "start", "end"))


def rewrite(text: str, marks: Sequence[Mark], edits: Sequence[Edit], start: int, end: int) -> str:
    """`text[start:end]` with the edits that lie wholly in it, and its marks, one at `end` included.

    Both lists are in order, and may be those of the whole text.
    """
    own_marks = marks[
        bisect_right(marks, start, key=_OFFSET) : bisect_right(marks, end, key=_OFFSET)
    ]
    changes = [(mark.offset, mark.offset, mark.mark) for mark in own_marks]
    if edits:
        own = edits[bisect_left(edits, start, key=_START) : bisect_right(edits, end, key=_END)]
        changes = sorted(changes + [(edit.start, edit.end, edit.text) for edit in own])
    pieces = []
    for first, stop, replacement in changes:
        pieces += [text[start:first], replacement]
        start = stop
    return "".join(pieces) + text[start:end]
