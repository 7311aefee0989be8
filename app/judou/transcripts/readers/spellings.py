"""Writing marks and edits into every spelling of the speech in a recogniser's result."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judou.text.markup import tidy
from judou.transcripts.edits import copy_edits
from judou.transcripts.readers.layouts import (
    Items,
    Json,
    Layout,
    WordReader,
    find_items,
    get,
    put,
    select,
    text_of,
)
from judou.transcripts.transcript import Answer


class Spelling(NamedTuple):
    """Objects whose texts, in order, spell the whole speech."""

    items: Items
    holders: Sequence[Json]
    found: list[Json]
    texts: list[str]


def find_spellings(layout: Layout, result: Json) -> list[Spelling]:
    whole = Items("", text=layout.text)
    return list(_find([whole, layout.segments, layout.words, *layout.copies], [result]))


def write_spellings(spellings: Sequence[Spelling], answer: Answer) -> None:
    merged: set[int] = set()
    for spelling in spellings:
        if spelling.items.gets != "nothing" and any(spelling.texts):
            merged.update(map(id, _write(spelling, answer)))
    for items, holders, _, _ in spellings:
        for holder in holders if merged and items.are_words else ():
            for listed in select(holder, items.path.removesuffix(".*")):
                if isinstance(listed, list):
                    listed[:] = [item for item in listed if id(item) not in merged]


def _find(places: Sequence[Items | WordReader | None], holders: list[Json]) -> Iterator[Spelling]:
    for items in places:
        if isinstance(items, Items) and (found := find_items(items, holders)):
            yield Spelling(items, holders, found, [text_of(item, items.text) for item in found])
            yield from _find(items.words, found)


def _write(spelling: Spelling, answer: Answer) -> Iterator[Json]:
    """Yield each word that has become part of the one before it, which now ends where it did."""
    items = spelling.items
    edits = answer.edits if items.gets == "marks" else answer.replacements
    edited = copy_edits(edits, answer.transcript.text, spelling.texts)
    kept: list[tuple[Json, list[str]]] = []
    for item, word in zip(spelling.found, edited, strict=True):
        if word.continues and items.are_words:
            kept[-1][1].append(word.text)
            _extend(kept[-1][0], item, items)
            yield item
        else:
            kept.append((item, [word.text]))
    for item, texts in kept:
        text = "".join(texts)
        put(item, items.text, tidy(text) if answer.tidied and items.gets == "marks" else text)


def _extend(word: Json, last: Json, items: Items) -> None:
    """Make a word end where a later one does."""
    if (end := get(last, items.end)) is not None:
        put(word, items.end, end)
    times = [get(last, items.start), get(last, items.duration), get(word, items.start)]
    if all(isinstance(time, int | float) for time in times):
        put(word, items.duration, times[0] + times[1] - times[2])
