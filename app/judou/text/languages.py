"""Telling Cantonese, Mandarin and English apart."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from judou.text.markup import blank_tags
from judou.text.units import find_runs, unit_keys

Language: TypeAlias = Literal["cantonese", "mandarin", "english"]

# These everyday words belong to one of the two languages.
_CANTONESE = frozenset(unit_keys("嘅咗唔佢哋喺冇啲嘢嚟嗰咁㗎睇乜"))
_MANDARIN = frozenset(unit_keys("的了是们这那没他她在吗什"))
_ENOUGH = 20_000  # So many characters are read.


def language_of(text: str) -> Language:
    """Name the main language of a text. Cantonese in standard written Chinese reads as Mandarin."""
    runs = list(find_runs(blank_tags(text[:_ENOUGH])))
    han = [key for run in runs if run.han for key in run.keys]
    words = sum(not run.han and run.keys[0][0].isalpha() for run in runs)
    if 2 * words > len(han):  # A Chinese word has about two characters.
        return "english"
    mandarin, cantonese = count_everyday_words(han)
    return "cantonese" if cantonese > mandarin / 2 else "mandarin"


def count_everyday_words(keys: Sequence[str]) -> tuple[int, int]:
    """Count those that only Mandarin has, and those that only Cantonese has."""
    return sum(map(_MANDARIN.__contains__, keys)), sum(map(_CANTONESE.__contains__, keys))
