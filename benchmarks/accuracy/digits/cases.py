"""A sentence to be written in figures, and how its result is judged."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import NamedTuple

import regex

from judou import Pipeline

_FIGURE = regex.compile(r"([0-9]+(?:[,.:][0-9]+)*)(万亿|[万萬亿億]| million)?")
_SCALES = {"万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8, "万亿": 10**12, " million": 10**6}


class Case(NamedTuple):
    kind: str
    spoken: str
    is_right: Callable[[str], bool]


def with_figures(pipeline: Pipeline, text: str) -> str:
    """Return a sentence with its edits, but without marks that might hide joined figures."""
    for edit in reversed(pipeline.punctuate(text, restore=["digits"]).edits or []):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text


def is_for_development(text: str) -> bool:
    return hashlib.sha256(text.encode()).digest()[0] % 2 == 0


def only_says(said: Iterable[str]) -> Callable[[str], bool]:
    """Return a judge that fails a text with any figure that is not among those said."""
    allowed = _figures(" ".join(said))
    return lambda written: _figures(written) <= allowed


def _figures(text: str) -> Counter[Decimal | str]:
    """Count figures by their value, so that 2万 and 20,000 are the same."""
    return Counter(
        figure
        if ":" in figure or figure.count(".") > 1
        else Decimal(figure.replace(",", "")) * _SCALES.get(scale, 1)
        for figure, scale in _FIGURE.findall(text)
    )
