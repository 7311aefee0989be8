"""A punctuator whose every decision is known, so that a test can name a file's exact output."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from judou.runtime.models import Model
from judou.scoring import MARKS, HeadScores, Window
from judou.text.marks import MarkKind
from judou.text.units import unit_keys

_SCRIPT = {
    "喂": MarkKind.COMMA,
    "呀": MarkKind.QUESTION,
    "啦": MarkKind.PERIOD,
    "well": MarkKind.COMMA,
    "charging": MarkKind.PERIOD,
}
_MARK_AFTER = {unit_keys(word)[0]: kind for word, kind in _SCRIPT.items()}
_UNLIKELY = -6  # a pause of two seconds outweighs it


class ScriptedPunctuator:
    window_size = 256

    def score(self, windows: Sequence[Window]) -> list[HeadScores]:
        rows = (1 - np.eye(len(MarkKind), dtype=np.float32)) * _UNLIKELY
        rows[MarkKind.NONE, MarkKind.QUESTION] *= 2
        return [
            {MARKS: rows[[_MARK_AFTER.get(key, 0) for key in window.keys]]} for window in windows
        ]


def with_script(models: dict[str, Model]) -> dict[str, Model]:
    punctuator = models["punctuation"]
    unbiased = punctuator.bundle.manifest.model_copy(update={"mark_biases": {}})
    bundle = replace(punctuator.bundle, manifest=unbiased)
    return models | {"punctuation": replace(punctuator, bundle=bundle, scorer=ScriptedPunctuator())}
