"""Punctuated text as arrays: each unit, with the marks and cases that would be right for it."""

import hashlib
from array import array
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from enum import IntFlag
from functools import lru_cache
from itertools import chain
from typing import Self

import numpy as np
import regex
from numpy.typing import NDArray

from judou.files import atomic_write
from judou.text.languages import Language, language_of
from judou.text.markup import blank_tags
from judou.text.units import find_units, unit_keys
from judou_export.corpora.punctuated import read_documents, read_flagged
from judou_export.corpora.registry import Corpus, Feature
from judou_export.corpora.store import CorpusStore, cache_folder

_CACHE_VERSION = 2  # Raise it whenever a reader or a label changes.
_UNITS_FOR_LANGUAGE = 5000


class Marks(IntFlag):
    """A set of marks, since many corpora leave the choice open. In the order of `MARK_LABELS`."""

    NONE = 1
    COMMA = 2
    PERIOD = 4
    QUESTION = 8
    ENUMERATION = 16
    EXCLAMATION = 32
    ENDS = PERIOD | QUESTION | EXCLAMATION


class Cases(IntFlag):
    """In the order of `CASE_LABELS`."""

    LOWER = 1
    CAPITALISED = 2
    UPPER = 4
    ANY = LOWER | CAPITALISED | UPPER


class Fluency(IntFlag):
    """In the order of `FLUENCY_LABELS`."""

    KEEP = 1
    DROP = 2
    ANY = KEEP | DROP


FILLERS: dict[Language, dict[str, int]] = {
    "mandarin": {
        "嗯": 10,
        "呃": 10,
        "啊": 2,
        "诶": 1,
        "那个": 4,
        "这个": 3,
        "就是": 4,
        "就是说": 1,
    },
    "cantonese": {"诶": 10, "嗯": 5, "呃": 3, "即系": 4},
    "english": {"uh": 10, "um": 10, "er": 1, "you know": 3, "i mean": 1},
}
"""What speakers say while they think, each with a weight for how common it is."""

# The first that is found between two units decides.
_WRITTEN = [
    (regex.compile(pattern), marks)
    for pattern, marks in {
        "[?？]": Marks.QUESTION,
        "[!！]": Marks.EXCLAMATION,
        r"[。．｡]|(?<!\.)\.(?!\.)": Marks.PERIOD,
        "[、､]": Marks.ENUMERATION,
        "[,，﹐]": Marks.COMMA,
        "[;；:：]": Marks.COMMA | Marks.PERIOD,
        r"[…⋯—～~]|\.\.|--| - ": Marks.NONE | Marks.COMMA | Marks.PERIOD,
    }.items()
]
_INNER_MARKS = regex.compile(r"\p{P}")
_FINER_PAIRS = {
    "enumeration": Marks.COMMA | Marks.ENUMERATION,
    "exclamation": Marks.PERIOD | Marks.EXCLAMATION,
}


@dataclass(frozen=True)
class LabelledText:
    """Sentences laid end to end."""

    spellings: NDArray[np.str_]
    units: NDArray[np.int32]
    """Indices into `spellings`."""
    marks: NDArray[np.uint8]
    cases: NDArray[np.uint8]
    fluency: NDArray[np.uint8]
    lengths: NDArray[np.int64]
    """Of each sentence."""
    documents: NDArray[np.int32]
    """Which one each sentence is from."""

    @property
    def starts(self) -> NDArray[np.int64]:
        return np.cumsum(self.lengths) - self.lengths

    def keys(self) -> list[str]:
        keys: list[str] = self.spellings.astype(object)[self.units].tolist()
        return keys

    def language(self) -> Language:
        spread = self.units[:: len(self.units) // _UNITS_FOR_LANGUAGE + 1]
        return language_of(" ".join(self.spellings[spread]))

    def has_disfluencies(self) -> bool:
        """Whether the corpus says which of its units are disfluent."""
        return bool((self.fluency == Fluency.DROP).any())

    def sentences_by_document(self) -> list[NDArray[np.int64]]:
        return np.split(np.arange(len(self.lengths)), np.flatnonzero(np.diff(self.documents)) + 1)

    def cut_documents(self, sentences: int) -> Self:
        """Cut each document into several, of at most so many sentences."""
        starts = np.diff(self.documents, prepend=-1) != 0
        position = np.arange(len(starts)) - np.flatnonzero(starts)[np.cumsum(starts) - 1]
        return replace(self, documents=np.cumsum(position % sentences == 0, dtype=np.int32) - 1)

    def take(self, groups: Iterable[NDArray[np.int64]]) -> Self:
        """Keep the sentences with these indices, in this order."""
        sentences = np.concatenate([np.empty(0, np.int64), *groups])
        lengths = self.lengths[sentences]
        shifts = self.starts[sentences] - (np.cumsum(lengths) - lengths)
        at = np.arange(lengths.sum()) + np.repeat(shifts, lengths)
        by_unit = self.units[at], self.marks[at], self.cases[at], self.fluency[at]
        return type(self)(self.spellings, *by_unit, lengths, self.documents[sentences])


def label_corpus(corpus: Corpus, store: CorpusStore) -> LabelledText:
    """The result is cached, because the larger corpora take minutes."""
    if flagged := read_flagged(corpus, store):
        return leave_open(
            _label_disfluencies(flagged, has_commas=bool(corpus.written)), corpus.writes
        )
    source = corpus.model_dump_json(include={"layout", "files", "members"})
    digest = hashlib.sha256(f"{_CACHE_VERSION}{source}".encode()).hexdigest()[:16]
    file = cache_folder() / "labelled" / f"{corpus.name}-{digest}.npz"
    if not file.exists():
        text = label_documents(read_documents(corpus, store))
        file.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(file) as draft, draft.open("wb") as output:
            np.savez(output, **asdict(text))
    with np.load(file) as arrays:
        text = LabelledText(**arrays)
    text = leave_open(text, corpus.writes)
    return leave_disfluencies_open(text) if corpus.verbatim else text


def label_documents(documents: Iterable[str]) -> LabelledText:
    """Every line ends a sentence, whatever is written there."""
    indices: dict[str, int] = {}
    units, marks, cases = array("i"), bytearray(), bytearray()
    document_ends = []
    for document in documents:
        for line in blank_tags(document).splitlines():
            if found := find_units(line):
                units.extend([indices.setdefault(unit.key[:48], len(indices)) for unit in found])
                stops = [*(unit.start for unit in found[1:]), len(line)]
                gaps = (line[unit.end : stop] for unit, stop in zip(found, stops, strict=True))
                marks.extend(map(_read_marks, gaps))
                words = ("" if unit.han else line[unit.start : unit.end] for unit in found)
                cases.extend(map(_read_case, words))
                if marks[-1] & ~Marks.ENDS:
                    marks[-1] = Marks.ENDS
        document_ends.append(len(units))
    text = LabelledText(
        spellings=np.array(list(indices), np.str_),
        units=np.array(units, np.int32),
        marks=(flags := np.array(marks, np.uint8)),
        cases=np.array(cases, np.uint8),
        fluency=np.full(len(units), Fluency.KEEP, np.uint8),
        lengths=np.diff(ends := np.flatnonzero(flags & int(~Marks.ENDS) == 0) + 1, prepend=0),
        documents=np.searchsorted(document_ends, ends).astype(np.int32),
    )
    # A sentence's capital says nothing about its first word.
    text.cases[text.starts[text.cases[text.starts] == Cases.CAPITALISED]] |= int(Cases.LOWER)
    return text


def label_turns(turns: Iterable[str]) -> LabelledText:
    """Label a dialogue's turns, which say where a turn ends and nothing else."""
    text = label_documents(_INNER_MARKS.sub(" ", turn) for turn in turns)
    inner, last = np.uint8(~Marks.ENDS | Marks.ENDS), np.uint8(Marks.PERIOD | Marks.QUESTION)
    marks = np.where(text.marks == Marks.ENDS, last, inner)
    fluency = np.full_like(text.fluency, Fluency.ANY)
    return leave_open(replace(text, marks=marks, fluency=fluency), writes=["exclamation"])


def features_in(text: LabelledText) -> Iterator[Feature]:
    if (text.marks == Marks.ENUMERATION).any():
        yield "enumeration"
    if (text.marks == Marks.EXCLAMATION).any():
        yield "exclamation"
    if np.isin(text.cases, [Cases.CAPITALISED, Cases.UPPER]).any():
        yield "capitals"


def leave_open(text: LabelledText, writes: Collection[Feature]) -> LabelledText:
    """A corpus that does not tell two labels apart teaches nothing about the choice."""
    marks = text.marks.copy()
    for feature, pair in _FINER_PAIRS.items():
        if feature not in writes:
            marks[marks & int(pair) > 0] |= int(pair)
    cases = text.cases if "capitals" in writes else np.full_like(text.cases, Cases.ANY)
    return replace(text, marks=marks, cases=cases)


def leave_disfluencies_open(text: LabelledText) -> LabelledText:
    """Verbatim text has fillers and repeats that nobody marked, so what may be one is left open."""
    units, doubtful = text.units, np.zeros(len(text.units), bool)
    indices = {key: index for index, key in enumerate(text.spellings.tolist())}

    def doubt(matches: list[NDArray[np.bool_]]) -> None:
        """Doubt the units at which the first array is true, then the second, and so on."""
        count = max(min(len(match) - shift for shift, match in enumerate(matches)), 0)
        found = np.all(
            [match[shift : shift + count] for shift, match in enumerate(matches)], axis=0
        )
        doubtful[np.flatnonzero(found)[:, None] + np.arange(len(matches))] = True

    for filler in {*chain(*FILLERS.values())} - {"啊"}:  # 啊 is nearly always a final particle.
        doubt([units == indices.get(key, -1) for key in unit_keys(filler)])
    for size in range(1, 5):
        doubt([units[:-size] == units[size:]] * size)
    return replace(text, fluency=np.where(doubtful, np.uint8(Fluency.ANY), text.fluency))


def _label_disfluencies(
    documents: list[tuple[str, list[bool]]], *, has_commas: bool
) -> LabelledText:
    """Label documents whose disfluent characters are flagged. Too few commas teach nothing."""
    text = label_documents(document for document, _ in documents)
    dropped = [flags[unit.start] for document, flags in documents for unit in find_units(document)]
    unmarked = np.uint8(Marks.NONE if has_commas else Marks.NONE | Marks.COMMA)
    marks = np.where(text.marks == Marks.NONE, unmarked, text.marks)
    fluency = np.where(dropped, Fluency.DROP, Fluency.KEEP).astype(np.uint8)
    return replace(text, marks=marks, fluency=fluency)


@lru_cache(maxsize=4096)
def _read_marks(gap: str) -> int:
    return int(next((marks for pattern, marks in _WRITTEN if pattern.search(gap)), Marks.NONE))


@lru_cache(maxsize=2**16)
def _read_case(word: str) -> int:
    """A word such as `APIs` counts as lower case, which is less wrong than `Apis`."""
    if not word[:1].isalpha():
        return int(Cases.ANY)
    if len(word) > 1 and word.isupper():
        return int(Cases.UPPER)
    return int(Cases.CAPITALISED if word[0].isupper() and not word[1:2].isupper() else Cases.LOWER)
