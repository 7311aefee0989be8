"""Scoring punctuation against punctuated text."""

from collections.abc import Callable, Sequence

import regex

from judou.text.marks import KIND_LABELS, KIND_OF_MARK
from judou_export.metrics import Tally
from judou_export.report import Report

# An ASCII mark between two digits belongs to the number.
_MARKS = regex.compile(r"((?:[，、；：。！？!?]|(?<![0-9])[,.]|[,.](?![0-9]))+)")
_SPOKEN = regex.compile(r"[\p{L}\p{N}]")
_LATIN = regex.compile(r"[\p{Latin}\d]")


def run_together(lines: Sequence[str], count: int) -> list[str]:
    groups = (lines[start : start + count] for start in range(0, len(lines), count))
    return ["".join(group) for group in groups]


def strip_marks(text: str) -> str:
    def replace(marks: regex.Match[str]) -> str:
        start, end = marks.span()
        return " " if _LATIN.match(text[start - 1 : start]) and _LATIN.match(text, end) else ""

    return _MARKS.sub(replace, text)


def evaluate_punctuation(
    references: Sequence[str], punctuate: Callable[[list[str]], Sequence[str | None]]
) -> Report:
    """A text that `punctuate` gives up on counts as having no marks."""
    tally, errors = Tally(), []
    answers = punctuate([strip_marks(reference) for reference in references])
    for reference, answer in zip(references, answers, strict=True):
        got, want = _marks(answer or ""), _marks(reference)
        tally.add(got, want)
        if got != want:
            errors.append((reference, answer or "(no answer)"))
    return Report(tally.scores(), tally, errors)


def _marks(text: str) -> set[tuple[str, int]]:
    """Place each mark by the number of letters before it. Of several in a row, the last counts."""
    pieces = _MARKS.split(text)
    kinds, position = {}, 0
    for words, marks in zip(pieces[::2], pieces[1::2], strict=False):
        position += len(_SPOKEN.findall(words))
        kinds[position] = KIND_LABELS[KIND_OF_MARK[marks[-1]]]
    return {(kind, position) for position, kind in kinds.items() if position}
