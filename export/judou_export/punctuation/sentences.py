"""Labelled sentences from punctuated text."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from judou.text.marks import SENTENCE_ENDS, MarkKind
from judou.text.passages import Passage, split_passages
from judou_export.corpora.leaks import LeakFilter
from judou_export.task import UNKNOWN


class Labelled(NamedTuple):
    keys: tuple[str, ...]
    labels: tuple[int, ...]


def label_document(document: str, leaks: LeakFilter | None = None) -> list[Labelled]:
    """Split into sentences. Lines that leak are dropped, and so is text that no mark ends."""
    return [
        sentence
        for passage in split_passages(document)
        if not (leaks and leaks.leaks(passage.keys))
        for sentence in _sentences(passage)
    ]


def join(sentences: Iterable[Labelled]) -> Labelled:
    keys, labels = zip(*sentences, strict=True)
    return Labelled(tuple(chain(*keys)), tuple(chain(*labels)))


def _sentences(passage: Passage) -> Iterator[Labelled]:
    keys = passage.keys
    labels: list[int] = []
    for index, (unit, gap) in enumerate(zip(passage.units, passage.gaps, strict=True)):
        doubtful = gap.written == MarkKind.NONE and passage.speech.startswith(("…", "⋯"), unit.end)
        labels.append(UNKNOWN if doubtful else gap.written)
        if gap.written in SENTENCE_ENDS:
            yield Labelled(keys[index + 1 - len(labels) : index + 1], tuple(labels))
            labels = []
