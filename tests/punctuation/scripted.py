"""An engine whose punctuator gives each unit the same label wherever it stands."""

from dataclasses import replace
from functools import cache

import numpy as np

from judou.pipeline import Engine
from judou.requests import PunctuateRequest
from judou.runtime.manifest import Head
from judou.runtime.models import load_models
from judou.text.marks import CASE_LABELS, MARK_LABELS

MARKS = {
    **dict.fromkeys(["喂", "well"], "comma"),
    **dict.fromkeys(["啦", "now"], "period"),
    **dict.fromkeys(["吗", "right"], "question"),
    **dict.fromkeys(["果", "apples"], "enumeration"),
    **dict.fromkeys(["哇", "wow"], "exclamation"),
}
CASES = {
    **dict.fromkeys(["paris", "iphone", "html"], "capitalised"),
    **dict.fromkeys(["ai", "ai's", "5g", "u.s"], "upper"),
}


class ScriptedScorer:
    """`marks` maps a key to its label, or to the probabilities of several."""

    window_size = 64

    def __init__(self, marks, otherwise):
        self._marks, self._otherwise = marks, otherwise
        self.longest_window = 0

    def score(self, windows):
        self.longest_window = max([self.longest_window, *(len(each.keys) for each in windows)])
        return [
            {
                "marks": _scores(MARK_LABELS, [self._marks.get(k, self._otherwise) for k in keys]),
                "cases": _scores(CASE_LABELS, [CASES.get(key, "lower") for key in keys]),
            }
            for keys, _ in windows
        ]


def _scores(labels, choices):
    rows = [{choice: 0.95} if isinstance(choice, str) else choice for choice in choices]
    return np.log([[row.get(label, 0.01) for label in labels] for row in rows], dtype=np.float32)


@cache
def released_models():
    return load_models(None, {"punctuation": 3, "navigation": 1}, "cpu")


def scripted_engine(marks=MARKS, *, otherwise="none", **manifest_fields):
    model = released_models()["punctuation"]
    heads = {
        name: Head(level="unit", labels=labels, tensor=name)
        for name, labels in (("marks", MARK_LABELS), ("cases", CASE_LABELS))
    }
    fields = {"heads": heads, "mark_biases": {}} | manifest_fields
    bundle = replace(model.bundle, manifest=model.bundle.manifest.model_copy(update=fields))
    scripted = replace(model, bundle=bundle, scorer=ScriptedScorer(marks, otherwise))
    return Engine(released_models() | {"punctuation": scripted})


def punctuate(engine, text=None, **fields):
    return engine.punctuate([PunctuateRequest(text=text, **fields)])[0]
