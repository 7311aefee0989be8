"""Readers of labelled turns: dialogues in JSON, JSON Lines, or BIO/BIOES columns."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, TypeAlias

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from judou.errors import describe
from judou.text.folding import fold_word
from judou_export.corpora.registry import Corpus, CorpusError
from judou_export.corpora.store import CorpusStore
from judou_export.corpora.user_files import UserFile

_DEFAULT_ACTION = "inform"


class Triple(NamedTuple):
    action: Annotated[str, Field(pattern=r"^[^-]+$")]  # a hyphen ends the action in a tag
    slot: Annotated[str, Field(min_length=1)]
    value: Annotated[str, Field(min_length=1)]


@dataclass(frozen=True)
class Turn:
    text: str
    triples: list[Triple]
    manual_transcript: str | None = None
    offsets: list[tuple[int, int]] | None = None
    """Where each triple's value lies in the text, if the file says."""


Dialogue: TypeAlias = list[Turn]


class _JsonTurn(BaseModel, str_strip_whitespace=True):
    text: str = Field(validation_alias=AliasChoices("text", "asr_1best"))
    semantic: list[Triple] = Field(validation_alias=AliasChoices("semantic", "semantics"))
    manual_transcript: str | None = None


def read_corpus_turns(corpus: Corpus, store: CorpusStore) -> list[Dialogue]:
    readers = {"turns": _read_json, "columns": _read_columns}
    if corpus.layout not in readers:
        raise CorpusError(f"corpus {corpus.name} has no triples")
    return [each for data in store.read(corpus) for each in readers[corpus.layout](data.decode())]


def read_user_turns(file: UserFile) -> list[Dialogue]:
    """The extension names the layout: `.json`, `.jsonl`, or anything else for columns."""
    readers = {".json": _read_json, ".jsonl": _read_json_lines, ".ndjson": _read_json_lines}
    text = file.read()
    try:
        dialogues = list(readers.get(file.path.suffix.lower(), _read_columns)(text))
        _check_spellings(dialogues)
    except CorpusError as error:
        raise CorpusError(f"{file.path}: {error}") from error
    if not any(dialogues):
        raise CorpusError(f"{file.path} has no turns")
    return dialogues


def _check_spellings(dialogues: list[Dialogue]) -> None:
    """A name typed in two ways would silently become two labels."""
    spellings: dict[tuple[str, str], str] = {}
    for number, dialogue in enumerate(dialogues, 1):
        for action, slot, _ in (triple for turn in dialogue for triple in turn.triples):
            for role, name in (("action", action), ("slot", slot)):
                first = spellings.setdefault((role, fold_word(name).rstrip(".。")), name)
                if first != name:
                    raise CorpusError(f"entry {number}: {role} {name!r} is {first!r} elsewhere")


def _read_json(text: str) -> Iterator[Dialogue]:
    dialogues = _parse(text, first_line=1)
    if not isinstance(dialogues, list):
        raise CorpusError("expected a list of dialogues; for a turn a line, name the file .jsonl")
    for number, dialogue in enumerate(dialogues, 1):
        turns = dialogue if isinstance(dialogue, list) else [dialogue]
        yield [_turn(turn, f"dialogue {number}, turn {at}") for at, turn in enumerate(turns, 1)]


def _read_json_lines(text: str) -> Iterator[Dialogue]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield [_turn(_parse(line, first_line=number), f"line {number}")]


def _parse(text: str, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise CorpusError(f"line {line}: not JSON: {error.msg}") from error


def _turn(fields: Any, place: str) -> Turn:
    try:
        turn = _JsonTurn.model_validate(fields)
    except ValidationError as error:
        raise CorpusError(f"{place}: {describe(error)}") from error
    return Turn(turn.text, turn.semantic, turn.manual_transcript)


def _read_columns(text: str) -> Iterator[Dialogue]:
    rows: list[tuple[int, list[str]]] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        if line.strip():
            rows.append((number, line.split()))
        elif rows:
            yield [_turn_of_rows(rows)]
            rows = []


def _turn_of_rows(rows: list[tuple[int, list[str]]]) -> Turn:
    text, previous, open_slot = "", "", None
    spans: list[tuple[str, int, int]] = []
    for number, columns in rows:
        # A tag alone labels a space.
        token, tag = (" " if len(columns) == 1 else columns[0]), columns[-1]
        position, _, slot = tag.partition("-")
        if tag != "O" and not (position in ("B", "I", "E", "S", "M") and slot):
            raise CorpusError(f"line {number}: expected a token and a tag such as O or B-slot")
        if _are_words(previous, token):
            text += " "
        start, text, previous = len(text), text + token, token
        if position in ("B", "S"):
            spans.append((slot, start, len(text)))
        elif tag != "O":
            if slot != open_slot:
                raise CorpusError(f"line {number}: {tag} does not follow B-{slot} or I-{slot}")
            spans[-1] = (slot, spans[-1][1], len(text))
        open_slot = slot if position in ("B", "I", "M") else None
    triples = [Triple(_DEFAULT_ACTION, slot, text[start:end]) for slot, start, end in spans]
    return Turn(text, triples, offsets=[(start, end) for _, start, end in spans])


def _are_words(first: str, second: str) -> bool:
    """Two Latin tokens are separate words, unless the file spells words a letter a line."""
    both = first + second
    return bool(first) and both.isascii() and both.isalnum() and len(both) > 2
