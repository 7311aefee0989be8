"""A small domain whose tagger does as a test's markup says, so that no test depends on weights.

`去[to 旺角]` is a sure value, `[deny:to 旺角]` has another action, and `[? 旺角]` only answers a
question. `[to=0.3 旺角]` is a value with a probability of 0.3, and `{to=0.1 站}` continues one.
`[to|from 旺角]` is as likely to have either slot, and `[do.open 開]` has a meaning.
`<go>` starts a request with that intent, and `<deny:go>` a refused one.
"""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from judou.pipeline import Engine
from judou.requests import UnderstandRequest
from judou.runtime.bundle import Bundle
from judou.runtime.manifest import ClosedValue, Head, Input, Manifest
from judou.runtime.models import Model
from judou.scoring import HeadScores, Window
from judou.text.marks import KIND_LABELS
from judou.text.markup import blank_tags
from judou.text.units import unit_keys
from judou.understanding.expectation import ASKED_LABELS

_TYPES = {"when": "time", "party": "number", "seats": "number", "nth": "ordinal"}
_SLOTS = ["to", "from", "name", "do", "rank", "route", *_TYPES]
_KINDS = ["deny-to", *(f"inform-{slot}" for slot in _SLOTS)]
_LABELS = {
    "marks": KIND_LABELS,
    "tags": ["O", *(f"{position}-{kind}" for kind in _KINDS for position in "BI")],
    "bounds": ["O", "B", "I"],
    "slots": [*_SLOTS, "?"],
    "actions": ["deny", "inform"],
    "meanings": ["do=close", "do=delete", "do=open", "do=other"],
    "intent": ["affirm", "go", "negate", "out_of_domain", "pay"],
    "request_starts": ["later", "first"],
    "refusals": ["inform", "deny"],
}
_CLOSED = {
    "do": {"close": ["關閉", "閉", "閂", "關掉"], "open": ["打開"]},
    "rank": {1: ["第一個", "第1個", "一"], 2: ["第二個", "第2個", "二"], 4: ["第四個"]},
    "route": {"avoid_highway": ["不走高速", "唔好行高速"], "prefer_highway": ["走高速"]},
}
_PIECE = re.compile(
    r"(?P<bracket>[\[{])(?:(?P<action>\w+):)?(?P<slots>[\w?|]+)(?:\.(?P<meaning>[a-z]+))?"
    r"(?:=(?P<chance>[\d.]+))? (?P<words>[^\]}]+)[\]}]"
    r"|<(?P<refused>deny:)?(?P<intent>[a-z_]+)>|(?P<plain>(?:[^\[{<]|<\|)+)"
)
_NEVER = 1e-6


class Fixed:
    """Hands out the rows that it was given, in order, and keeps the windows that it was shown."""

    window_size = 1_000_000

    def __init__(self, rows: HeadScores, intents=()) -> None:
        self._rows, self._intents, self.windows = rows, intents, []

    def score(self, windows: Sequence[Window]) -> list[HeadScores]:
        self.windows += windows
        ends = np.cumsum([len(window.keys) for window in windows])
        scores = [
            {head: rows[end - len(window.keys) : end] for head, rows in self._rows.items()}
            for window, end in zip(windows, ends, strict=True)
        ]
        for heads, chances in zip(scores, self._intents, strict=False):
            heads["intent"] = np.log(np.array([*chances.values()], np.float32))
        return scores


def understand(markup, ontology=None, **fields):
    return _run(markup, ontology, **fields)[0]


def shown(markup, **fields):
    """Return what the tagger is told of a one-line turn, as a string of figures for each input."""
    [window] = _run(markup, None, **fields)[1].windows
    return {name: "".join(f"{int(each)}" for each in row) for name, row in window.inputs.items()}


def values(markup, ontology=None, **fields):
    return [(t.slot, t.value) for t in understand(markup, ontology, **fields).semantics]


def triple(markup, ontology=None, **fields):
    [only] = understand(markup, ontology, **fields).semantics
    return only


def _run(markup, ontology, calibration=(1, 0), intents=(), bio_tags=False, replies=(), **fields):
    """`intents` has each line's chances by name, for a tagger with one intent a turn."""
    text, units = _read(markup)
    heads = ["tags"] if bio_tags else ["bounds", "slots", "actions", "meanings"]
    heads += ["intent", "request_starts", "refusals"] if re.search("<[a-z_:]+>", markup) else []
    tuned = {"calibration": calibration, "reply_intents": dict(replies)}
    tagger = _model("trips", heads, units, intents, **tuned)
    models = {"punctuation": _model("punctuation", ["marks"], units), "trips": tagger}
    engine = Engine(models, {"trips": ontology} if ontology else {})
    [result] = engine.understand([UnderstandRequest(text=text, domain="trips", **fields)])
    return result, tagger.scorer


def _read(markup):
    """Return the text, and for each of its units the chances of each head's labels."""
    text, units, request, start = "", [], {}, "later"
    for piece in _PIECE.finditer(markup):
        if piece["intent"]:
            action = "deny" if piece["refused"] else "inform"
            request, start = {"intent": {piece["intent"]: 1}, "refusals": {action: 1}}, "first"
            continue
        text += (words := piece["words"] or piece["plain"])
        for at in range(len(unit_keys(blank_tags(words)))):
            unit = request | {"marks": {"none": 1}, "request_starts": {start: 1}}
            units.append(unit | _value_chances(piece, at))
            start = "later"
    return text, units


def _value_chances(piece, at):
    if not piece["slots"]:
        return {"tags": {"O": 1}, "bounds": {"O": 1}, "actions": {"inform": 1}}
    share, action = float(piece["chance"] or 1), piece["action"] or "inform"
    position = "B" if piece["bracket"] == "[" and not at else "I"
    slots = piece["slots"].split("|")
    return {
        "tags": {"O": 1 - share} | {f"{position}-{action}-{s}": share / len(slots) for s in slots},
        "bounds": {"O": 1 - share, position: share},
        "slots": dict.fromkeys(slots, 1),
        "actions": {action: 1},
        "meanings": {f"{slots[0]}={piece['meaning']}": 1},
    }


def _model(name, head_names, units, intents=(), **tuned):
    rows, heads = {}, {}
    for head in head_names:
        labels = _LABELS[head]
        chances = [[unit.get(head, {}).get(label, 0) for label in labels] for unit in units]
        chances = np.array(chances, np.float32).reshape(-1, len(labels)) + _NEVER
        rows[head] = np.log(chances / chances.sum(axis=1, keepdims=True))
        heads[head] = Head(level="unit", labels=labels, tensor=head)
    if intents:
        heads["intent"] = Head(level="utterance", labels=[*intents[0]], tensor="intent")
    manifest = Manifest.model_construct(
        task="punctuation" if name == "punctuation" else "understanding",
        inputs={"asked": Input(labels=ASKED_LABELS, tensor="asked")},
        heads=heads,
        closed_values={
            slot: [ClosedValue(canonical=key, wordings=words) for key, words in meanings.items()]
            for slot, meanings in _CLOSED.items()
        },
        slot_types=_TYPES,
        synonyms={"港島": "HK"},
        least_confidence=0.7,
        **tuned,
    )
    return Model(Bundle(Path(name, "1"), manifest), Fixed(rows, intents), "cpu", "fp32")
