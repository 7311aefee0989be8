"""The labelled turns of this folder, and which of them a tagger gets wrong."""

import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from judou import Pipeline
from judou.results import Triple
from judou.understanding.tags import DENY
from judou_export.corpora.turns import Turn
from judou_export.understanding.domain_file import DomainFile
from judou_export.understanding.templates import Templates, read_labelled

FILLINGS = 8
"""How many times each construction is filled."""


class Mistake(NamedTuple):
    description: str
    reverses: bool
    """Whether something that was refused is asked for, or the other way round."""


def read_turns(split: str) -> dict[str, list[Turn]]:
    """Return the written turns of a split by their kind."""
    return {
        kind: [read_labelled(text, intent) for intent, texts in intents.items() for text in texts]
        for kind, intents in _read(split).items()
    }


def fill_constructions(split: str) -> dict[str, list[Turn]]:
    """Return turns in the held-out constructions by their kind, each once."""
    file, random = _read("constructions"), Random(0)
    templates = Templates(DomainFile(phrases=file["phrases"]))
    kinds = {}
    for kind, intents in file[split].items():
        turns = [
            read_labelled(templates.write(construction, random), intent)
            for intent, constructions in intents.items()
            for construction in constructions * FILLINGS
        ]
        # Nobody refuses a value and asks for it in the same breath.
        kinds[kind] = [
            turn
            for turn in {turn.text: turn for turn in turns}.values()
            if len({triple.value for triple in turn.triples}) == len(turn.triples)
        ]
    return kinds


def mistakes(pipeline: Pipeline, kind: str, turns: Sequence[Turn]) -> list[Mistake]:
    """Return a mistake for each turn whose intent or triples are wrong."""

    def scored(triples: Iterable[tuple[str, str, str]]) -> set[tuple[str, str, str]]:
        # An abandoned value may be denied or left out.
        return {each for each in triples if not kind.startswith("correction") or each[0] != DENY}

    found = []
    for turn, result in zip(turns, pipeline.understand([t.text for t in turns]), strict=True):
        want = [_wanted(*triple) for triple in turn.triples]
        got = [_given(triple, turn) for triple in result.semantics]
        intent = result.intent and result.intent.name
        if scored(got) != scored(want) or intent != turn.intent:
            reverses = any(_is_reversed(triple, turn) for triple in result.semantics)
            found.append(Mistake(f"{turn.text}: {intent} {got}", reverses))
    return found


def _wanted(action: str, slot: str, value: str) -> tuple[str, str, str]:
    slot, _, canonical = slot.partition("=")
    return action, slot, canonical or value


def _given(triple: Triple, turn: Turn) -> tuple[str, str, str]:
    by_meaning = any(each.slot.startswith(f"{triple.slot}=") for each in turn.triples)
    return triple.action, triple.slot, str(triple.canonical) if by_meaning else triple.value


def _is_reversed(triple: Triple, turn: Turn) -> bool:
    """Return whether a triple lies on a labelled value, with the other action."""
    return any(
        start < triple.end and triple.start < end and labelled.action != triple.action
        for labelled, (start, end) in zip(turn.triples, turn.offsets or [], strict=True)
    )


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))
