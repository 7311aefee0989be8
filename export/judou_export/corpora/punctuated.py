"""Readers of punctuated corpora.

Each yields documents: consecutive lines of one conversation or talk. `…` stands where a corpus
does not say whether there is a mark, and `；` where it may be a comma or a full stop.
"""

import csv
import io
import json
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import regex

from judou.text.marks import KIND_OF_MARK
from judou_export.corpora import transcripts
from judou_export.corpora.registry import Corpus, CorpusError
from judou_export.corpora.store import CorpusStore
from judou_export.corpora.subtitles import read_subtitles
from judou_export.corpora.user_files import UserFile, column_names, find_header

_SPACE_BETWEEN_HAN = regex.compile(r"(?<=\p{Han}) +(?=\p{Han})")
_SPACE_AFTER_HAN = regex.compile(r"(?<=\p{Han}) +")
_ENDED = regex.compile(r"[。．？！.?!][^\p{L}\p{N}]*+$")
_PART_OF_SPEECH = regex.compile(r"/[A-Za-z]+ *")
_CARELESS_MARKS = regex.compile(r"\p{Han}{30}|[\s.,~～…]|[。，！？]{2}")
_SENTENCES_PER_TALK = 40


def _lines(data: bytes) -> list[str]:
    return data.decode().splitlines()


def _csv(data: bytes) -> Iterator[str]:
    return (row["text"] for row in csv.DictReader(_lines(data)))


def _column(index: int, data: bytes) -> Iterable[str]:
    return dict.fromkeys(line.split("\t")[index] for line in _lines(data) if "\t" in line)


def _conllu(data: bytes) -> Iterator[str]:
    prefix = "# text = "
    return (line.removeprefix(prefix) for line in _lines(data) if line.startswith(prefix))


def _json_list(data: bytes) -> Iterator[str]:
    return (_SPACE_BETWEEN_HAN.sub("…", line) for line in json.loads(data))


def _dialogues(dialogues: Iterable[dict[str, Any]], field: str) -> Iterator[str]:
    return ("\n".join(turn[field] for turn in dialogue["messages"]) for dialogue in dialogues)


def _kdconv(data: bytes) -> Iterator[str]:
    return _dialogues(json.loads(data), "message")


def _crosswoz(data: bytes) -> Iterator[str]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return _dialogues(json.loads(archive.read(archive.namelist()[0])).values(), "content")


def _lccc(data: bytes) -> Iterator[str]:
    for line in _lines(data):
        yield "\n".join(turn.replace(" ", "") for turn in line.split("\t"))


def _tagged_words(data: bytes) -> Iterator[str]:
    return (_PART_OF_SPEECH.sub("", line) for line in _lines(data))


def _reviews(data: bytes) -> Iterator[str]:
    """Keep those whose writers tell a full stop from a comma."""
    reviews = dict.fromkeys(map(str.strip, _lines(data)))
    return (text for text in reviews if "。" in text[:-1] and not _CARELESS_MARKS.search(text))


def _restaurant_reviews(data: bytes) -> Iterator[str]:
    """Leave out each title, and the writers who use no full stops."""
    reviews = (line.split("\t")[-1].partition(" ")[2] for line in _lines(data))
    return (_SPACE_AFTER_HAN.sub("；", text) for text in reviews if text.count("。") > 2)


def _ted(marks: dict[str, str], space: str, data: bytes) -> Iterator[str]:
    rows = [line.split("\t") for line in _lines(data) if "\t" in line]
    text = space.join(token + marks.get(tag, "") for token, tag in rows).replace(" '", "'")
    sentences = [sentence for sentence in regex.split(r"(?<=[。？]|[.?] )", text) if sentence]
    for start in range(0, len(sentences), _SENTENCES_PER_TALK):
        yield "\n".join(sentences[start : start + _SENTENCES_PER_TALK])


def read_disfluencies(data: bytes) -> Iterator[tuple[str, list[bool]]]:
    """Yield each sentence of CS2W, with a flag on each character of a filler or a repeat."""
    for row in map(json.loads, _lines(data)):
        if len(row["content"]) == len(labels := row["disfluency_label"]):  # A few rows' are not.
            yield row["content"], [label != "0" for label in labels]


def read_written_talk(data: bytes) -> Iterator[tuple[str, list[bool]]]:
    """Yield each conversation, with a flag on each character that was written in brackets."""
    for conversation in regex.split(r"\n\s*\n", data.decode().strip()):
        pieces = regex.split(r"[][]", conversation)
        yield "".join(pieces), [at % 2 == 1 for at, piece in enumerate(pieces) for _ in piece]


def _conversations(data: bytes) -> Iterator[str]:
    return (conversation for conversation, _ in read_written_talk(data))


def _disfluent_sentences(data: bytes) -> Iterator[str]:
    return (sentence for sentence, _ in read_disfluencies(data))


_READERS: dict[str, Callable[[bytes], Iterable[str]]] = {
    "conllu": _conllu,
    "crosswoz": _crosswoz,
    "csv": _csv,
    "disfluencies": _disfluent_sentences,
    "first-column": partial(_column, 0),
    "json-list": _json_list,
    "kdconv": _kdconv,
    "last-column": partial(_column, -1),
    "lccc": _lccc,
    "lines": _lines,
    "live-stream": transcripts.read_live_stream,
    "markdown": transcripts.read_markdown,
    "meetings": transcripts.read_meetings,
    "restaurant-reviews": _restaurant_reviews,
    "reviews": _reviews,
    "sketches": transcripts.read_sketches,
    "second-column": partial(_column, 1),
    "subtitles": read_subtitles,
    "tagged-words": _tagged_words,
    "ted-chinese": partial(_ted, {mark: mark for mark in "，。？"}, ""),
    "ted-english": partial(_ted, {"COMMA": ",", "PERIOD": ".", "QUESTION": "?"}, " "),
    "written-talk": _conversations,
}
_FLAGGED_READERS = {"disfluencies": read_disfluencies, "written-talk": read_written_talk}


def read_flagged(corpus: Corpus, store: CorpusStore) -> list[tuple[str, list[bool]]]:
    """Return each document with a flag on its disfluent characters, if the corpus has any."""
    reader = _FLAGGED_READERS.get(corpus.layout)
    return [document for data in store.read(corpus) for document in reader(data)] if reader else []


def is_punctuated(corpus: Corpus) -> bool:
    return corpus.layout in _READERS


def read_documents(corpus: Corpus, store: CorpusStore) -> list[str]:
    if not is_punctuated(corpus):
        raise CorpusError(f"corpus {corpus.name} is not punctuated text")
    return [document for data in store.read(corpus) for document in _READERS[corpus.layout](data)]


def read_user_lines(file: UserFile) -> list[str]:
    """Read an utterance a line, or the `text` column of a `.csv`. Each ends a sentence."""
    lines = file.read().splitlines()
    if file.path.suffix.lower() == ".csv":
        lines = _text_column(file, lines)
    lines = [line.strip() for line in lines if line.strip()]
    if not any(mark in line for line in lines for mark in KIND_OF_MARK):
        raise CorpusError(f"{file.path} has no punctuation")
    return [line if _ENDED.search(line) else f"{line}。" for line in lines]


def _text_column(file: UserFile, lines: list[str]) -> list[str]:
    lines = [*filter(str.strip, lines)]
    header_line, delimiter = find_header("\n".join(lines), {"text"}) or (1, ",")
    try:
        header, *rows = list(csv.reader(lines[header_line - 1 :], delimiter=delimiter)) or [[]]
    except csv.Error as error:
        raise CorpusError(f"{file.path} is not valid CSV: {error}") from error
    names = column_names(header)
    if "text" not in names:
        raise CorpusError(f"{file.path}: the first row must name a column `text`")
    if len(names) == 1:  # a lone column's commas are the text's own, quoted or not
        return [",".join(row) for row in rows]
    for number, row in enumerate(rows, 2):
        if len(row) != len(names):
            raise CorpusError(f"{file.path}: row {number} does not have {len(names)} columns")
    return [row[names.index("text")] for row in rows]
