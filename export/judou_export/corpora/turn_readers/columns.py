"""Layouts with a blank line between records: BIO or BIOES columns, and NLPCC's logs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from judou.understanding.tags import INFORM
from judou_export.corpora.registry import CorpusError
from judou_export.corpora.turns import Dataset, Triple, Turn

_NLPCC_PIECE = re.compile(r"<(\w+)>([^|<]*)[^<]*</\w+>|(.)")  # <slot>heard||meant</slot>


def read_columns(text: str) -> Dataset:
    return Dataset([[_turn_of_rows(rows)] for rows in _records(text)])


def with_intents(dataset: Dataset, lines: str | None) -> Dataset:
    """Give each turn the intent on its line of another file, if there is one."""
    if lines is None:
        return dataset
    turns, intents = dataset.turns, [name for line in lines.split("\n") if (name := line.strip())]
    if len(turns) != len(intents):
        raise CorpusError(f"{len(turns)} turns, but its .intent file has {len(intents)} lines")
    return Dataset([[replace(t, intent=name)] for t, name in zip(turns, intents, strict=True)])


def read_nlpcc(text: str) -> Dataset:
    """A misheard value is taken as it was heard."""
    return Dataset([[_nlpcc_turn(*row) for row in rows] for rows in _records(text)])


def _records(text: str) -> Iterator[list[tuple[int, str]]]:
    lines = enumerate(text.split("\n"), 1)
    return (
        list(rows) for filled, rows in groupby(lines, lambda row: bool(row[1].strip())) if filled
    )


def _turn_of_rows(rows: list[tuple[int, str]]) -> Turn:
    text, previous, open_slot = "", "", None
    spans: list[tuple[str, int, int]] = []
    for number, line in rows:
        columns = line.split()
        # A tag alone labels a space.
        token, tag = (" " if len(columns) == 1 else columns[0]), columns[-1]
        position, _, slot = tag.partition("-")
        if tag != "O" and not (position in ("B", "I", "E", "S", "M") and slot):
            raise CorpusError(f"line {number}: expected a token and a tag such as O or B-slot")
        if _are_words(previous, token):
            text += " "
        start, previous = len(text), token
        text += token
        if position in ("B", "S"):
            spans.append((slot, start, len(text)))
        elif tag != "O":
            if slot != open_slot:
                raise CorpusError(f"line {number}: {tag} does not follow B-{slot} or I-{slot}")
            spans[-1] = (slot, spans[-1][1], len(text))
        open_slot = slot if position in ("B", "I", "M") else None
    return _turn_with_spans(text, spans, None, rows[0][0])


def _are_words(first: str, second: str) -> bool:
    """Two Latin tokens are separate words, unless the file spells words a letter a line."""
    both = first + second
    return bool(first) and both.isascii() and both.isalnum() and len(both) > 2


def _nlpcc_turn(number: int, line: str) -> Turn:
    _, _, intent, labelled = line.rstrip("\r").split("\t")
    text, spans = "", []
    for slot, value, plain in _NLPCC_PIECE.findall(labelled):
        if value:
            spans.append((slot, len(text), len(text) + len(value)))
        text += value or plain
    return _turn_with_spans(text, spans, intent, number)


def _turn_with_spans(
    text: str, spans: list[tuple[str, int, int]], intent: str | None, line: int
) -> Turn:
    """Each span is a slot, a start and an end."""
    triples = [Triple(INFORM, slot, text[start:end]) for slot, start, end in spans]
    offsets = [(start, end) for _, start, end in spans]
    return Turn(text, triples, offsets=offsets, intent=intent, line=line)
