"""The labelled turns of this folder, and which of them a tagger gets wrong."""

import tomllib
from collections.abc import Iterable
from pathlib import Path

from judou import Pipeline
from judou_export.corpora.turns import Turn
from judou_export.understanding.templates import read_labelled


def read_turns(split: str) -> dict[str, list[Turn]]:
    kinds = tomllib.loads(Path(__file__).with_name(f"{split}.toml").read_text("utf-8"))
    return {
        kind: [read_labelled(text, intent) for intent, texts in intents.items() for text in texts]
        for kind, intents in kinds.items()
    }


def wrong_turns(pipeline: Pipeline, kind: str, turns: list[Turn]) -> list[str]:
    """A turn is right if its triples are, and its intent, where the tagger has intents."""

    def scored(triples: Iterable[tuple[str, str, str]]) -> set[tuple[str, str, str]]:
        # An abandoned value may be denied or left out.
        return {triple for triple in triples if kind != "correction" or triple[0] != "deny"}

    wrong = []
    for turn, result in zip(turns, pipeline.understand([t.text for t in turns]), strict=True):
        got = [(triple.action, triple.slot, triple.value) for triple in result.semantics]
        intent = result.intent.name if result.intent else "navigation" if got else "out_of_domain"
        if scored(got) != scored(turn.triples) or intent != turn.intent:
            wrong.append(f"{turn.text}: {intent} {got}")
    return wrong
