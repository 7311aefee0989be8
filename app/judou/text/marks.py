"""The marks that are restored."""

from enum import IntEnum


class MarkKind(IntEnum):
    """What follows a unit. The values are the punctuator's label indices."""

    NONE = 0
    COMMA = 1
    PERIOD = 2
    QUESTION = 3


KIND_LABELS = [kind.name.lower() for kind in MarkKind]
MARK_LABELS = [*KIND_LABELS, "enumeration", "exclamation"]
"""A `marks` head has these, or only the first four."""
CASE_LABELS = ["lower", "capitalised", "upper"]

SENTENCE_ENDS = frozenset({MarkKind.PERIOD, MarkKind.QUESTION})
FINER_MARKS = {"enumeration": MarkKind.COMMA, "exclamation": MarkKind.PERIOD}
"""The labels that are written only on request, and the kind that each belongs to."""

# By kind: the usual mark, and the finer one.
CHINESE_MARKS = ("", "，、", "。！", "？？")
ENGLISH_MARKS = ("", ",,", ".!", "??")

KIND_OF_MARK = {
    **dict.fromkeys("，,、；;：:﹐､", MarkKind.COMMA),
    **dict.fromkeys("。.．｡！!", MarkKind.PERIOD),
    **dict.fromkeys("？?", MarkKind.QUESTION),
}
