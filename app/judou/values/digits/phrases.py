"""What each language's rules read."""

from typing import NamedTuple

KEPT = "_"
"""The key of a unit that must stay as it is, and so is no part of a number."""


class Phrase(NamedTuple):
    """Units with no mark, tag or long pause between them. Each list has an entry for each unit."""

    keys: list[str]
    words: list[str]
    """The units as they were written."""
    mark_chances: list[float]
    """The punctuator's probability of a mark after the unit."""
