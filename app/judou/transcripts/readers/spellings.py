"""Writing marks and edits into every spelling of the speech in a recogniser's result."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judou.text.markup import tidy
from judou.transcripts.changes import MARK_CHARACTERS, copy_changes
from judou.transcripts.readers.layouts import Items, Layout, WordReader, find_items
from judou.transcripts.readers.paths import Json, get, put, select, text_of
from judou.transcripts.transcript import Answer


class Spelling(NamedTuple):
    """Objects whose texts, in order, spell the whole speech."""

    items: Items
    holders: Sequence[Json]
    found: list[Json]
    texts: list[str]


def find_spellings(layout: Layout, result: Json, word_order: Sequence[int]) -> list[Spelling]:
    places = [Items("", text=layout.text), layout.segments, *layout.copies]
    spellings = list(_find(places, [result]))
    if isinstance(layout.words, Items):
        found = find_items(layout.words, [result])
        spellings.append(_spelling(layout.words, [result], [found[at] for at in word_order]))
    return spellings


def write_spellings(spellings: Sequence[Spelling], answer: Answer) -> None:
    gone: set[int] = set()
    for spelling in spellings:
        if spelling.items.gets != "nothing" and any(spelling.texts):
            gone.update(map(id, _write(spelling, answer)))
    for items, holders, _, _ in spellings:
        for holder in holders if gone and items.are_words else ():
            for listed in select(holder, items.path.removesuffix(".*")):
                if isinstance(listed, list):
                    listed[:] = [item for item in listed if id(item) not in gone]


def _find(places: Sequence[Items | WordReader | None], holders: list[Json]) -> Iterator[Spelling]:
    for items in places:
        if isinstance(items, Items) and (found := find_items(items, holders)):
            yield _spelling(items, holders, found)
            yield from _find(items.words, found)


def _spelling(items: Items, holders: list[Json], found: list[Json]) -> Spelling:
    texts = [text_of(item, items.text) + text_of(item, items.mark) for item in found]
    return Spelling(items, holders, found, texts)


def _write(spelling: Spelling, answer: Answer) -> Iterator[Json]:
    """Yield each word that was dropped, or that has become part of the one before it."""
    items = spelling.items
    changes = answer.changes if items.gets == "marks" else answer.replacements
    changed = copy_changes(changes, answer.transcript.text, spelling.texts)
    kept: list[tuple[Json, str, list[str]]] = []
    for item, old, word in zip(spelling.found, spelling.texts, changed, strict=True):
        if items.are_words and word.continues and kept:
            kept[-1][2].append(word.text)
            _extend(kept[-1][0], item, items)
            yield item
        elif items.are_words and old.strip() and not word.text.strip():
            yield item
        else:
            kept.append((item, old, [word.text]))
    for item, old, texts in kept:
        new = "".join(texts)
        new = tidy(new) if answer.options.tidy and items.gets == "marks" else new
        if new != old:
            _put_text(item, items, new)


def _put_text(item: Json, items: Items, text: str) -> None:
    word = text.rstrip(MARK_CHARACTERS + " ") if get(item, items.mark) is not None else text
    put(item, items.text, word)
    put(item, items.mark, text[len(word) :])


def _extend(word: Json, last: Json, items: Items) -> None:
    """Make a word end where a later one does."""
    if (end := get(last, items.end)) is not None:
        put(word, items.end, end)
    times = [get(last, items.start), get(last, items.duration), get(word, items.start)]
    if all(isinstance(time, int | float) for time in times):
        put(word, items.duration, times[0] + times[1] - times[2])
