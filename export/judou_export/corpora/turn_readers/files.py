"""Reading labelled turns from a user's file or a public corpus."""

import logging
from collections.abc import Callable
from dataclasses import replace

from judou.text.folding import fold_word
from judou_export.corpora.registry import Corpus, CorpusError
from judou_export.corpora.store import CorpusStore
from judou_export.corpora.turn_readers.columns import read_columns, read_nlpcc, with_intents
from judou_export.corpora.turn_readers.json_layouts import read_json, read_json_lines
from judou_export.corpora.turn_readers.omissions import Omissions
from judou_export.corpora.turn_readers.rasa import read_rasa_yaml
from judou_export.corpora.turn_readers.tables import has_header, read_table
from judou_export.corpora.turn_readers.written import read_written_turns
from judou_export.corpora.turns import Dataset
from judou_export.corpora.user_files import UserFile

_BY_LAYOUT: dict[str, Callable[[str], Dataset]] = {
    "turns": lambda text: read_json(text, Omissions()),
    "columns": read_columns,
    "nlpcc": read_nlpcc,
    "written-turns": read_written_turns,
}
TURN_READERS: dict[str, Callable[[str, Omissions], Dataset]] = {
    ".json": read_json,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".yml": read_rasa_yaml,
    ".yaml": read_rasa_yaml,
    ".turns": lambda text, omissions: read_written_turns(text),
}
_INTENTS = ".intent"  # added to the name of a file of columns

logger = logging.getLogger(__name__)


def has_turns(corpus: Corpus) -> bool:
    return corpus.layout in _BY_LAYOUT


def read_corpus_turns(corpus: Corpus, store: CorpusStore) -> Dataset:
    if not has_turns(corpus):
        raise CorpusError(f"corpus {corpus.name} has no triples")
    texts = dict(zip(corpus.files, map(bytes.decode, store.read(corpus)), strict=True))
    parts = [
        with_intents(_BY_LAYOUT[corpus.layout](text), texts.get(path + _INTENTS))
        for path, text in texts.items()
        if not path.endswith(_INTENTS)
    ]
    return Dataset([dialogue for part in parts for dialogue in part.dialogues])


def read_user_turns(file: UserFile) -> Dataset:
    """The extension names the layout. Any other file is a table if it has a header, or columns."""
    text, omissions = file.read(), Omissions()
    try:
        dataset = _read(file, text, omissions)
        _check_spellings(dataset)
    except CorpusError as error:
        raise CorpusError(f"{file.path}: {error}") from error
    except RecursionError as error:
        raise CorpusError(f"{file.path} is nested too deeply") from error
    if not (dataset.turns or dataset.synonyms or dataset.lookups):
        raise CorpusError(f"{file.path} has no turns")
    for message in omissions.messages():
        logger.warning("%s: %s", file.path, message)
    return dataset


def _read(file: UserFile, text: str, omissions: Omissions) -> Dataset:
    extension = file.path.suffix.lower()
    if extension in TURN_READERS:
        return TURN_READERS[extension](text, omissions)
    if has_header(text):
        return read_table(text, omissions)
    try:
        dataset = read_columns(text)
    except CorpusError as error:
        raise CorpusError(f"{error}, or a header with the columns text and intent") from error
    intents = replace(file, path=file.path.with_name(file.path.name + _INTENTS))
    return with_intents(dataset, intents.read() if intents.path.is_file() else None)


def _check_spellings(dataset: Dataset) -> None:
    """A name typed in two ways would silently become two labels."""
    spellings: dict[tuple[str, str], str] = {}
    for turn in dataset.turns:
        names = [("intent", turn.intent)] if turn.intent else []
        for action, slot, _ in turn.triples:
            names += [("action", action), ("slot", slot)]
        for role, name in names:
            first = spellings.setdefault((role, fold_word(name).rstrip(".。")), name)
            if first != name:
                raise CorpusError(f"line {turn.line}: {role} {name!r} is {first!r} elsewhere")
