"""A small domain whose tagger does as a test's markup says, so that no test depends on weights.

`去[to 旺角]` is a sure value, and `[deny:to 旺角]` has another action. `[to=0.3 旺角]` gives
each of its tags a probability of 0.3, and `O` the rest. `{to=0.1 站}` continues a value.
"""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from judou.pipeline import Engine
from judou.requests import UnderstandRequest
from judou.runtime.bundle import Bundle
from judou.runtime.manifest import MAIN_HEADS, ClosedValue, Head, Manifest
from judou.runtime.models import Model
from judou.scoring import INTENT, HeadScores, Scores, Window
from judou.text.marks import MarkKind
from judou.text.markup import blank_tags
from judou.text.units import unit_keys

_TYPES = {"when": "time", "party": "number", "seats": "number", "nth": "ordinal"}
_SLOTS = ["to", "from", "name", "do", "rank", "route", *_TYPES]
_KINDS = ["deny-to", *(f"inform-{slot}" for slot in _SLOTS)]
LABELS = ["O", *(f"{position}-{kind}" for kind in _KINDS for position in "BI")]
_CLOSED = {
    "do": {"close": ["關閉", "閉", "閂"], "open": ["打開"]},
    "rank": {1: ["第一個", "第1個", "一"], 2: ["第二個", "第2個", "二"], 4: ["第四個"]},
    "route": {"avoid_highway": ["不走高速", "唔好行高速"], "prefer_highway": ["走高速"]},
}
_PIECE = re.compile(r"([\[{])(?:(\w+):)?(\w+)(?:=([\d.]+))? ([^\]}]+)[\]}]|([^\[{]+)")
_NEVER = 1e-6


class Fixed:
    """Hands out the rows that it was given, in order."""

    window_size = 1_000_000

    def __init__(self, head: str, rows: Scores, intents=()) -> None:
        self._head, self._rows, self._intents = head, rows, intents

    def score(self, windows: Sequence[Window]) -> list[HeadScores]:
        ends = np.cumsum([len(window.keys) for window in windows])
        scores = [{self._head: rows} for rows in np.split(self._rows, ends)[:-1]]
        for own, chances in zip(scores, self._intents, strict=False):
            own[INTENT] = np.log(np.array([*chances.values()], np.float32))
        return scores


def understand(markup, ontology=None, calibration=(1, 0), intents=(), **fields):
    """`intents` has each line's chances by name."""
    text, rows = _read(markup)
    unmarked = np.full((len(rows), len(MarkKind)), np.log(_NEVER), np.float32)
    unmarked[:, MarkKind.NONE] = 0
    tagger = _model(
        "trips", rows, intents, calibration=calibration, slot_types=_TYPES, synonyms={"港島": "HK"}
    )
    models = {"punctuation": _model("punctuation", unmarked), "trips": tagger}
    engine = Engine(models, {"trips": ontology} if ontology else {})
    return engine.understand([UnderstandRequest(text=text, domain="trips", **fields)])[0]


def values(markup, ontology=None, **fields):
    return [(t.slot, t.value) for t in understand(markup, ontology, **fields).semantics]


def triple(markup, ontology=None, **fields):
    [only] = understand(markup, ontology, **fields).semantics
    return only


def _read(markup):
    text, rows = "", []
    for bracket, action, slot, chance, value, plain in _PIECE.findall(markup):
        text += value or plain
        for at in range(len(unit_keys(blank_tags(value or plain)))):
            row = np.full(len(LABELS), _NEVER, np.float32)
            share = float(chance or 1) if slot else 0
            row[0] += 1 - share
            if slot:
                position = "B" if bracket == "[" and not at else "I"
                row[LABELS.index(f"{position}-{action or 'inform'}-{slot}")] += share
            rows.append(np.log(row / row.sum()))
    return text, np.array(rows, np.float32).reshape(-1, len(LABELS))


def _model(name, rows, intents=(), **tuned):
    closed = {
        slot: [ClosedValue(canonical=key, wordings=own) for key, own in meanings.items()]
        for slot, meanings in _CLOSED.items()
    }
    task = "punctuation" if name == "punctuation" else "understanding"
    heads = {MAIN_HEADS[task]: Head(level="unit", labels=LABELS, tensor="logits")}
    if intents:
        heads[INTENT] = Head(level="utterance", labels=[*intents[0]], tensor=INTENT)
    manifest = Manifest.model_construct(
        task=task, inputs={}, heads=heads, closed_values=closed, least_confidence=0.7, **tuned
    )
    return Model(
        Bundle(Path(name, "1"), manifest), Fixed(MAIN_HEADS[task], rows, intents), "cpu", "fp32"
    )
