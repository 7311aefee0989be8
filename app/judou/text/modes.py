"""What the punctuator is told about a text."""

from typing import Literal, TypeAlias

Mode: TypeAlias = Literal["auto", "utterance", "transcript"]

MODES: tuple[Mode, ...] = ("auto", "utterance", "transcript")
"""In the order of the punctuator's `mode` input."""
