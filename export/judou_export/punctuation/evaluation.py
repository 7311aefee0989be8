"""Scores a punctuator's answers against punctuated or labelled text."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from itertools import compress
from operator import not_

import regex

from judou.text.marks import KIND_LABELS, KIND_OF_MARK
from judou_export.metrics import Tally
from judou_export.report import Report

# An ASCII mark between two digits belongs to the number.
_MARKS = regex.compile(r"(?:[，、；：。！？!?]|(?<![0-9])[,.]|[,.](?![0-9]))+")
_SPOKEN = regex.compile(r"[\p{L}\p{N}]")
_LATIN = regex.compile(r"[\p{Latin}\d]")
_LATIN_WORD = regex.compile(r"[A-Za-z]+")
_FINER = {"、": "enumeration", "！": "exclamation", "!": "exclamation"}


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
    tally, places, errors = Tally(), Tally(), []
    answers = punctuate([strip_marks(reference) for reference in references])
    for reference, answer in zip(references, answers, strict=True):
        got, want = _marks(answer or ""), _marks(reference)
        tally.add(got, want)
        places.add(*({("mark", position) for _, position in marks} for marks in (got, want)))
        if got != want:
            errors.append((reference, answer or "(no answer)"))
    placed = places.scores()["f1"]
    note = f"F1 of where marks go, whichever they are: {placed:.2f}"
    return Report(tally.scores() | {"places": placed}, tally, errors, [note])


def evaluate_fluency(
    labelled: Sequence[tuple[str, Sequence[bool]]], clean: Callable[[list[str]], Sequence[str]]
) -> Report:
    """Score the characters that `clean` deletes against those that are flagged as disfluent.

    They are compared as bags, since either copy of a repeat may go.
    """
    tally, errors, characters = Tally(), [], 0
    answers = clean([strip_marks(text) for text, _ in labelled])
    for (text, flags), answer in zip(labelled, answers, strict=True):
        said = Counter(_SPOKEN.findall(text))
        got, want = said - Counter(answer), said & Counter(compress(text, flags))
        tally.add(*map(_numbered, (got, want)))
        characters += said.total()
        if got != want:
            errors.append(("".join(compress(text, map(not_, flags))), answer))
    deleted = round(100 * tally.predicted.total() / max(characters, 1), 3)
    note = f"characters deleted: {deleted}%"
    return Report(tally.scores() | {"deleted": deleted}, tally, errors, [note])


def evaluate_readable(
    references: Sequence[str], restore: Callable[[list[str]], Sequence[str]]
) -> Report:
    """Score 、, ！ and capitals. A word that starts a sentence in either text is left out."""
    tally, errors = Tally(), []
    answers = restore([strip_marks(reference).lower() for reference in references])
    for reference, answer in zip(references, answers, strict=True):
        marks = _marks(reference) | _marks(answer)
        starts = {0, *(position for kind, position in marks if kind != "comma")}
        got, want = (_finer_marks(text) | _capitals(text, starts) for text in (answer, reference))
        tally.add(got, want)
        if got != want:
            errors.append((reference, answer))
    return Report({str(kind): tally.scores(kind)["f1"] for kind in tally.expected}, tally, errors)


def _numbered(bag: Counter[str]) -> set[tuple[Hashable, ...]]:
    return {("deleted", character, copy) for character in bag for copy in range(bag[character])}


def _marks(text: str) -> set[tuple[str, int]]:
    """Of several in a row, the last counts."""
    kinds = {position: KIND_OF_MARK[run[-1]] for position, run in _place(_MARKS, text)}
    return {(KIND_LABELS[kind], position) for position, kind in kinds.items() if position}


def _finer_marks(text: str) -> set[tuple[Hashable, ...]]:
    return {(_FINER[run[-1]], at) for at, run in _place(_MARKS, text) if run[-1] in _FINER}


def _capitals(text: str, skipped: Collection[int]) -> set[tuple[Hashable, ...]]:
    words = _place(_LATIN_WORD, text)
    return {
        ("capitals", at, word) for at, word in words if at not in skipped and not word.islower()
    }


def _place(pattern: regex.Pattern[str], text: str) -> Iterator[tuple[int, str]]:
    """Give each match with the number of letters before it."""
    position = counted = 0
    for match in pattern.finditer(text):
        position += len(_SPOKEN.findall(text, counted, match.start()))
        counted = match.start()
        yield position, match[0]
