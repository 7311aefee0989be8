"""The steps between marking and rendering. Each yields edits, and may withdraw a mark."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import pairwise, starmap
from operator import attrgetter

import numpy as np

from judou.punctuation.capitals import (
    find_shouted,
    join_spelt_letters,
    restore_capitals,
    spell_terms,
)
from judou.punctuation.deletions import Deleter
from judou.punctuation.marked import MarkedPassage
from judou.punctuation.parsing import ParsedRequest
from judou.punctuation.redoing import settle_lifted
from judou.punctuation.sentences import find_sentences
from judou.scoring import Scores
from judou.text.edits import Edit
from judou.text.hallucinations import find_hallucinations
from judou.text.languages import language_of
from judou.text.marks import MarkKind
from judou.text.scripts import Script, convert_script
from judou.text.timed_text import LONG_PAUSE


def edit_passages(parsed: ParsedRequest, passages: Sequence[MarkedPassage]) -> None:
    """Give each passage its sentences and its edits. After this, its marks are final."""
    in_chinese = any(each.passage.has_han(range(len(each.inserted))) for each in passages)
    request = parsed.request
    if request.fluent:
        _drop_hallucinations(parsed, passages)
    is_cantonese = bool(request.script) and language_of(parsed.text) == "cantonese"
    for marked in passages:
        # A number may withdraw a full stop, so numbers come before sentences.
        edits = _restore_digits(parsed, marked) if request.restores("digits") else []
        deleted_marks = settle_lifted(marked)
        marked.sentences = list(find_sentences(marked, in_chinese=in_chinese))
        if marked.dropped:
            edits += _delete_dropped(parsed, marked)
        if marked.cases is not None:
            edits += _restore_case(marked, marked.cases)
        if request.script:
            edits = _convert_script(marked, edits, request.script, is_cantonese=is_cantonese)
        if marked.cases is not None or request.script or request.restores("terms"):
            edits += spell_terms(parsed.text, marked.passage, marked.terms)
        if edits := edits + deleted_marks:
            marked.edits = _without_overlaps(edits)
            _share_full_stops(marked)


def _drop_hallucinations(parsed: ParsedRequest, passages: Sequence[MarkedPassage]) -> None:
    """What a stream has sent of one stays."""
    found = find_hallucinations(parsed.speech)
    offsets = {offset for each in found for offset in range(each.start, each.end)}
    sent = parsed.live.committed if parsed.live else 0
    for marked in passages if found else ():
        starts = marked.passage.starts
        marked.hallucinated = {index for index, start in enumerate(starts) if start in offsets}
        marked.dropped.update(index for index in marked.hallucinated if starts[index] >= sent)


def _restore_digits(parsed: ParsedRequest, marked: MarkedPassage) -> list[Edit]:
    """Return the edits that write numbers in figures, and remove any mark inside those numbers."""
    from judou.values.digits import write_digits  # Its grammar is slow to compile.

    pauses = parsed.speech.pauses_in(marked.passage)
    numbers = write_digits(
        marked.passage,
        breaks={index for index, pause in pauses.items() if pause.seconds >= LONG_PAUSE},
        mark_chances=(1 - np.exp(marked.scores[:, MarkKind.NONE])).tolist(),
        kept=marked.dropped | marked.units_in_terms(),
    )
    for number in numbers:
        inside = marked.passage.gaps_within(number.start, number.end)
        marked.keep_whole(inside.start, inside.stop)
    return numbers


def _delete_dropped(parsed: ParsedRequest, marked: MarkedPassage) -> list[Edit]:
    passage = marked.passage
    sent = bisect_right(passage.ends, parsed.live.committed) if parsed.live else 0
    deleter = Deleter(
        parsed.text, passage, marked.inserted, marked.dropped, marked.hallucinated, sent
    )
    edits = []
    for sentence in marked.sentences:
        sentence.kept, deletions = deleter.delete_from(sentence.units)
        edits += deletions
    return edits


def _restore_case(marked: MarkedPassage, cases: Scores) -> list[Edit]:
    passage, in_terms = marked.passage, marked.units_in_terms()
    shouted = find_shouted(passage)
    edits = list(join_spelt_letters(passage, in_terms | marked.dropped))
    for sentence in marked.sentences:
        words = [index for index in sentence.kept if index not in in_terms]
        first = sentence.kept[0] if sentence.is_english and sentence.kept else None
        edits += restore_capitals(passage, words, cases, first, shouted)
    return edits


def _convert_script(
    marked: MarkedPassage, edits: Sequence[Edit], script: Script, *, is_cantonese: bool
) -> list[Edit]:
    """Return the edits so far in a script, and one more for each other character that changes."""
    passage, in_terms = marked.passage, marked.units_in_terms()
    convert = partial(convert_script, script=script, is_cantonese=is_cantonese)
    converted = [Edit(edit.start, edit.end, convert(edit.text)) for edit in edits]
    clause_ends = [index + 1 for index, kind in enumerate(marked.kinds()[:-1]) if kind]
    for clause in starmap(range, pairwise([0, *clause_ends, len(passage.keys)])):
        written = [
            passage.speech[passage.starts[at]] if passage.is_han(at) else " " for at in clause
        ]
        for index, old, new in zip(clause, written, convert("".join(written)), strict=True):
            if old != new and index not in in_terms:
                converted.append(Edit(passage.starts[index], passage.ends[index], new))
    return converted


def _without_overlaps(edits: list[Edit]) -> list[Edit]:
    """Sort edits. Of two that overlap, the first is kept, so a number's words get no capital."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=attrgetter("start")):
        if not kept or kept[-1].end <= edit.start:
            kept.append(edit)
    return kept


def _share_full_stops(marked: MarkedPassage) -> None:
    """Let a sentence's full stop serve as the last dot of an edit such as `9 a.m.`."""
    passage = marked.passage
    if dotted := [edit for edit in marked.edits if edit.text.endswith(".")]:
        full_stops = {
            passage.ends[index] + (passage.gaps[index].mark_at or 0)
            for sentence in marked.sentences
            for index in (sentence.units if sentence.is_english else ())
            if marked.inserted[index] == MarkKind.PERIOD and index not in marked.finer
        }
        for edit in dotted:
            if edit.end in full_stops or passage.speech.startswith(".", edit.end):
                edit.text = edit.text[:-1]
