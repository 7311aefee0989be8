"""A punctuator whose every decision is known, so that a test can name a file's exact output."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from judou.runtime.manifest import Head
from judou.runtime.models import Model, load_models
from judou.scoring import CASES, MARKS, HeadScores, Window
from judou.text.marks import CASE_LABELS, MARK_LABELS, MarkKind
from judou.text.units import unit_keys

PINS = {"punctuation": 3, "navigation": 1}

_SCRIPT = {
    "喂": "comma",
    "呀": "question",
    "啦": "period",
    "橙": "enumeration",
    "嘩": "exclamation",
    "well": "comma",
    "charging": "period",
}
_MARK_AFTER = {unit_keys(word)[0]: MARK_LABELS.index(label) for word, label in _SCRIPT.items()}
_CASE_OF = {"ai": CASE_LABELS.index("upper"), "paris": CASE_LABELS.index("capitalised")}
_UNLIKELY = -6  # a pause of two seconds outweighs it


class ScriptedPunctuator:
    window_size = 256

    def score(self, windows: Sequence[Window]) -> list[HeadScores]:
        marks, cases = (
            (1 - np.eye(len(labels), dtype=np.float32)) * _UNLIKELY
            for labels in (MARK_LABELS, CASE_LABELS)
        )
        marks[MarkKind.NONE, MarkKind.QUESTION] *= 2
        marks[:, len(MarkKind) :] *= 5
        return [
            {
                MARKS: marks[[_MARK_AFTER.get(key, 0) for key in window.keys]],
                CASES: cases[[_CASE_OF.get(key, 0) for key in window.keys]],
            }
            for window in windows
        ]


def pinned_models() -> dict[str, Model]:
    return load_models(None, PINS, "cpu")


def with_script(models: dict[str, Model]) -> dict[str, Model]:
    punctuator = models["punctuation"]
    heads = {
        name: Head(level="unit", labels=labels, tensor=name)
        for name, labels in ((MARKS, MARK_LABELS), (CASES, CASE_LABELS))
    }
    manifest = punctuator.bundle.manifest.model_copy(update={"mark_biases": {}, "heads": heads})
    bundle = replace(punctuator.bundle, manifest=manifest)
    return models | {"punctuation": replace(punctuator, bundle=bundle, scorer=ScriptedPunctuator())}
