"""Distinct real utterances, as a recogniser would write them."""

import random
from itertools import cycle
from pathlib import Path

import regex

from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore


class Texts:
    def __init__(self, mirror: Path | None) -> None:
        sources = Sources(CorpusStore(mirror), for_training=False)
        spoken = (regex.sub(r"\p{P}", "", line) for line in sources.documents("hkcancor"))
        dialogues = sources.dataset("navigation-train").dialogues
        self.utterances = _shuffled(spoken)
        self.turns = _shuffled(turn.text for dialogue in dialogues for turn in dialogue)
        self._speech = cycle("".join(self.utterances))

    def transcript(self, characters: int) -> str:
        """The next stretch of the utterances, run together."""
        return "".join(next(self._speech) for _ in range(characters))


def _shuffled(texts) -> list[str]:
    distinct = [text for text in dict.fromkeys(texts) if text.strip()]
    random.Random(0).shuffle(distinct)
    return distinct
