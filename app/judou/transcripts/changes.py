"""Making a result's changes to a text that a file keeps in pieces, or spells more than once."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel

from judou.text.edits import Edit, deleted_offsets
from judou.text.marks import KIND_OF_MARK
from judou.text.markup import regroup
from judou.text.passages import split_passages
from judou.transcripts.alignment import letter_offsets, match_letters
from judou.transcripts.options import TranscriptOptions

MARK_CHARACTERS = "".join(KIND_OF_MARK)

_SPACE_BEFORE_HAN = regex.compile(r"[\t\p{Zs}]++(?=\p{Han}|[「『“《（])")
_SPACES = regex.compile(r"[\t\p{Zs}]*+")
_SPACES_BEFORE = regex.compile(r"(?r)[\t\p{Zs}]*+")
_MARKS = regex.compile(rf"(?:[\t\p{{Zs}}]*+[{MARK_CHARACTERS}…])*+")
_MARKS_BEFORE = regex.compile(rf"(?r)(?:[{MARK_CHARACTERS}…][\t\p{{Zs}}]*+)*+")
_SPACED_MARKS = regex.compile(r"(?m)[，。]++[\t\p{Zs}]*+(?P<last>$|(?=[\p{Pe}\p{Pf}]))?")
_HALF_WIDTH = str.maketrans("，。？！：；", ",.?!:;")


def change_characters(changes: Sequence[Edit], text: str) -> list[str]:
    """Say what each character becomes. A new spelling and its mark go to the first character."""
    characters = list(text)
    owners = {}
    for edit in changes:
        if not edit.is_insertion:
            characters[edit.start : edit.end] = [edit.text] + [""] * (edit.end - edit.start - 1)
            owners[edit.end - 1] = edit.start
    for mark in changes:
        if mark.is_insertion:
            characters[owners.get(mark.end - 1, mark.end - 1)] += mark.text
    return characters


def apply_changes(changes: Sequence[Edit], pieces: Sequence[str]) -> list[str]:
    """Change the text that the pieces spell, and give it back in the same pieces."""
    return regroup(change_characters(changes, "".join(pieces)), pieces)


def respace(pieces: Sequence[str], clean: Callable[[str], str]) -> list[str]:
    """Clean the text that the pieces spell, as `tidy` does, and give it back in the same pieces."""
    old = "".join(pieces)
    if (new := clean(old)) == old:
        return list(pieces)
    characters = [""] * len(old)
    for step in Indel.opcodes(old.translate(_HALF_WIDTH), new.translate(_HALF_WIDTH)):
        text = new[step.dest_start : step.dest_end]
        if step.tag == "equal":
            characters[step.src_start : step.src_end] = text
        else:
            characters[max(step.src_start - 1, 0)] += text
    return regroup(characters, pieces)


def style_cue(text: str, options: TranscriptOptions, *, ends_cue: bool = True) -> str:
    """Drop a cue's last ， or 。, or write spaces for all of them, as Chinese subtitles do."""
    if options.spaces_for_marks:
        return _SPACED_MARKS.sub(lambda marks: "" if marks["last"] is not None else " ", text)
    if options.end_marks or not ends_cue:
        return text
    said = text.rstrip()
    return said.rstrip("，。") + text[len(said) :]


def split_capitals(changes: Iterable[Edit], text: str) -> Iterator[Edit]:
    """Make a change of case letter by letter, so that subwords and markup keep their places."""
    for edit in changes:
        old, new = text[edit.start : edit.end], edit.text
        if len(old) == len(new) and old.lower() == new.lower():
            yield from (Edit(at, at + 1, letter) for at, letter in enumerate(new, edit.start))
        else:
            yield edit


def _deletion(text: str, start: int, end: int) -> Edit:
    """Delete some words, along with the space that would be left over beside them."""
    before, after = _reach_back(_SPACES_BEFORE, text, start), _reach(_SPACES, text, end)
    if not text[after : after + 1].strip(MARK_CHARACTERS + "\n"):
        return Edit(before, end, "")
    return Edit(start, after if before < start or not text[start - 1 : start].strip() else end, "")


def close_up(changes: Sequence[Edit], text: str) -> list[Edit]:
    """Add the changes by which a Chinese mark replaces the space that stood for it."""
    marks = (each for each in changes if each.is_insertion and not each.text.isascii())
    spaces = (_SPACE_BEFORE_HAN.match(text, mark.end) for mark in marks)
    return [*changes, *(Edit(*space.span(), "") for space in spaces if space)]


class ChangedWord(NamedTuple):
    text: str
    continues: bool
    """Whether a new spelling that began in an earlier word took some of this one."""


def copy_changes(changes: Sequence[Edit], source: str, words: Sequence[str]) -> list[ChangedWord]:
    """Make the changes of `source` to words or segments that spell the same speech."""
    pieces = list(_kept_apart(words))
    target = "".join(pieces)
    edits = changes if target == source else list(_align(changes, source, target))
    respelled = {at for edit in edits if edit.text for at in range(edit.start + 1, edit.end)}
    deleted = deleted_offsets(edits)
    texts = apply_changes(close_up(edits, target), pieces)
    starts = accumulate(map(len, pieces), initial=0)
    return [
        ChangedWord(_indented_as(old, new) if at in deleted else new, at in respelled)
        for old, new, at in islice(zip(pieces, texts, starts, strict=False), 0, None, 2)
    ]


def _indented_as(old: str, new: str) -> str:
    """Whisper starts a word with a space, which must not go with a filler before it."""
    return " " + new.lstrip() if old.startswith(" ") and new else new


def _kept_apart(words: Sequence[str]) -> Iterator[str]:
    """Put back the spaces that may have been stripped from between words."""
    for word, following in pairwise([*words, ""]):
        yield word
        yield " " if following[:1].isalnum() else ""


def _align(changes: Sequence[Edit], source: str, target: str) -> Iterator[Edit]:
    """A change is left out where the target says something else, or has a mark already."""
    source_letters, target_letters = letter_offsets(source), letter_offsets(target)
    counterparts = match_letters(
        (source[at] for at in source_letters), (target[at] for at in target_letters)
    )
    place_after_letter = {
        bisect_left(target_letters, unit.end) - 1: unit.end + gap.mark_at
        for passage in split_passages(target)
        for unit, gap in zip(passage.units, passage.gaps, strict=True)
        if gap.mark_at is not None
    }
    for change in changes:
        first, stop = (bisect_left(source_letters, at) for at in (change.start, change.end))
        if stop - 1 not in counterparts:
            continue
        final = counterparts[stop - 1][-1]
        if change.is_insertion:
            if final in place_after_letter:
                yield Edit(place_after_letter[final], place_after_letter[final], change.text)
        elif first == stop:  # It deletes a mark, which makes room for another.
            start = target_letters[final] + 1
            if not change.text and (end := _reach(_MARKS, target, start)) > start:
                place_after_letter[final] = start
                yield Edit(start, end, "")
        elif first in counterparts:
            start, end = target_letters[counterparts[first][0]], target_letters[final] + 1
            old = source[change.start : change.end].strip()
            if _letters(old) != _letters(target[start:end]):
                continue
            if change.text:
                yield Edit(start, end, change.text)
            else:
                start = start if old[0].isalnum() else _reach_back(_MARKS_BEFORE, target, start)
                end = end if old[-1].isalnum() else _reach(_MARKS, target, end)
                yield _deletion(target, start, end)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _reach(pattern: regex.Pattern[str], text: str, start: int) -> int:
    return found.end() if (found := pattern.match(text, start)) else start


def _reach_back(pattern: regex.Pattern[str], text: str, end: int) -> int:
    return found.start() if (found := pattern.match(text, 0, end)) else end
