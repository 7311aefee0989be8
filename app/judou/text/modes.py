"""What the punctuator is told about a text."""

from typing import Literal, TypeAlias

Mode: TypeAlias = Literal["auto", "utterance", "transcript"]

MODES: tuple[Mode, ...] = ("auto", "utterance", "transcript")
"""In the order of the punctuator's `mode` input."""

LONGEST_AUTO = 64
"""Units. Anything longer is surely running speech."""
