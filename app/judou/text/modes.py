"""What the punctuator is told about a text."""

from typing import Literal, TypeAlias

Mode: TypeAlias = Literal["auto", "utterance", "transcript"]

MODE_CUES: dict[Mode, int] = {"auto": 0, "utterance": 1, "transcript": 2}
