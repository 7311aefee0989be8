"""Turns with their labels written into the text. docs/writing-turns.md describes the format."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from judou.understanding.intents import NEGATE, OUT_OF_DOMAIN, REPLIES
from judou.understanding.tags import DENY, INFORM
from judou_export.corpora.registry import CorpusError
from judou_export.corpora.turns import Dataset, Request, Triple, Turn

_LABELLED = regex.compile(r"\[(?:([^\s:\[\]-]+):)?([^\s\[\]]+)\s([^\[\]]*)\]|([^\[\]]+)|([\[\]])")
_REQUEST = regex.compile(r"\{(deny:)?([^\s{}:]+)\}([^{}]+)")
_QUESTION = regex.compile(r"[?？]\s*([^\s:：]+)\s*[:：](.*)")
_SLOT = regex.compile(r"^(.+?)(?:=(.+)|#(\d{1,9}))?$")


def read_written_turns(text: str) -> Dataset:
    dataset = Dataset()
    expect: str | None = None
    hints: list[str] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line:
            expect, hints = None, []
        elif question := _QUESTION.fullmatch(line):
            expect, hints = question[1], [*filter(None, map(str.strip, question[2].split("|")))]
        elif not line.startswith("#"):
            try:
                turn = _read_turn(line, hints)
            except CorpusError as error:
                raise CorpusError(f"line {number}: {error}") from error
            dataset.dialogues.append([replace(turn, expect=expect, hints=hints, line=number)])
    return dataset


def read_labelled(labelled: str, before: str = "") -> Turn:
    """Read `[slot value]` and `[action:slot value]` in words that follow the text `before`."""
    text, triples, offsets = before, [], []
    for action, slot, value, plain, bracket in _LABELLED.findall(labelled):
        if bracket:
            raise CorpusError(f"expected [slot value] in {labelled[:60]!r}")
        # A label parts two Latin words, as it does any other two.
        if (text[-1:] + (value or plain)[:1]).encode().isalnum() and text:
            text += " "
        if value.strip():
            triples.append(Triple(action or INFORM, slot, value))
            offsets.append((len(text), len(text) + len(value)))
        text += value or plain
    return Turn(text, triples, offsets=offsets)


def _read_turn(line: str, hints: Sequence[str]) -> Turn:
    if _REQUEST.sub("", line):
        raise CorpusError(f"expected {{intent}} and then words in {line[:60]!r}")
    text, triples, canonicals, requests, ranks = "", [], [], [], []
    offsets: list[tuple[int, int]] = []
    for refused, intent, words in _REQUEST.findall(line):
        part = read_labelled(words, text)
        requests.append(Request(len(text), intent, bool(refused)))
        # This is the order in which the service chooses a turn's main request.
        rank = intent != OUT_OF_DOMAIN, not refused, bool(part.triples), intent not in REPLIES
        ranks.append((*rank, len(part.text) - len(text), NEGATE if refused else intent))
        text = part.text
        offsets += part.offsets or ()
        for action, label, value in part.triples:
            [(slot, meaning, entry)] = _SLOT.findall(label)
            if entry and not 0 < int(entry) <= len(hints):
                raise CorpusError(f"[{label} {value}] picks an entry that no `?` line shows")
            triples.append(Triple(DENY if refused else action, slot, value))
            canonicals.append(hints[int(entry) - 1] if entry else meaning or None)
    main = max(ranks)[-1]
    return Turn(text, triples, None, offsets, main, requests=requests, canonicals=canonicals)
