"""Cutting an answer into new cues, which end where sentences do."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from math import inf
from typing import NamedTuple

from judou.text.gaps import read_gap
from judou.text.markup import blank_tags, tidy, unspace
from judou.text.terms import Terms, find_terms
from judou.text.timed_text import Speaker, TimedSpan
from judou.transcripts.changes import change_characters, respace
from judou.transcripts.sounds import find_sounds
from judou.transcripts.transcript import Answer
from judou.transcripts.writers.cue_times import SHORTEST_CUE, NewCue
from judou.transcripts.writers.line_breaks import break_into_cues
from judou.transcripts.writers.recordings import LATE_MARKS, voice_of
from judou.transcripts.writers.words import PAUSE, CueUnit

_FLASH = 0.5  # A sentence of fewer seconds than this shares its neighbour's cue.


class _Sentences(NamedTuple):
    """A sentence, with any neighbours that are too brief to be shown alone."""

    start: int
    end: int
    units: list[TimedSpan]


def cut_into_cues(
    answer: Answer, indents: Mapping[Speaker, int], terms: Sequence[Terms]
) -> Iterator[NewCue]:
    """`indents` has the room that each speaker's name takes in the first line of a cue."""
    characters = change_characters(answer.changes, answer.transcript.text)
    yield from _take_sounds(answer, characters)
    in_terms = {
        passage.starts[index]
        for passage in answer.transcript.speech.passages
        for term in find_terms(passage, terms)
        for index in term.units[1:]
    }
    groups = _group_sentences(answer)
    for group, following in zip(groups, [*groups[1:], None], strict=False):
        if not (pieces := _pieces(answer, characters, group, in_terms)):
            continue
        speaker = group.units[0].speaker
        until = following.units[0].start_time if following else inf
        for lines in break_into_cues(pieces, answer.options, indents.get(speaker, 0), until):
            text = "\n".join("".join(each.text for each in line).strip() for line in lines)
            yield NewCue(lines[0][0].start, lines[-1][-1].end, text, voice_of(answer, speaker))


def _group_sentences(answer: Answer) -> list[_Sentences]:
    starts = [passage.start for passage in answer.transcript.speech.passages]
    groups: list[_Sentences] = []
    for _, passage in groupby(answer.result.sentences, lambda s: bisect_right(starts, s.start)):
        before: list[TimedSpan] = []
        for sentence in passage:
            units = answer.kept_units(sentence.start, sentence.end)
            if before and _belong_together(before, units):
                groups[-1].units.extend(units)
                groups[-1] = groups[-1]._replace(end=sentence.end)
            else:
                groups.append(_Sentences(sentence.start, sentence.end, list(units)))
            before = units
    return groups


def _belong_together(before: list[TimedSpan], after: list[TimedSpan]) -> bool:
    is_brief = min(units[-1].end_time - units[0].start_time for units in (before, after)) < _FLASH
    is_close = after[0].start_time - before[-1].end_time <= PAUSE
    is_crowded = after[0].start_time - before[0].start_time < SHORTEST_CUE
    return is_crowded or (is_brief and is_close)


def _take_sounds(answer: Answer, characters: list[str]) -> Iterator[NewCue]:
    """Move each sound that is not a sentence already out of `characters`, and into a cue."""
    transcript = answer.transcript
    for left, right, start, end, has_units in find_sounds(transcript.text, transcript.segments):
        if not has_units:
            text = " ".join(transcript.text[left:right].split())
            characters[left:right] = " " * (right - left)
            if shown := tidy(text) if answer.options.tidy else text:
                yield NewCue(start, end, shown, voice_of(answer, None), is_sound=True)


def _pieces(
    answer: Answer, characters: list[str], group: _Sentences, in_terms: set[int]
) -> list[CueUnit]:
    """Give each unit the quotes and marks that belong to it. A term or a number is one piece."""
    text, units = answer.transcript.text, group.units
    cuts = [group.start, *(_cut_between(text, *pair) for pair in pairwise(units)), group.end]
    texts = ["".join(characters[start:end]) for start, end in pairwise(cuts)]
    texts = respace(texts, lambda text: unspace(tidy(text) if answer.options.tidy else text))
    pieces: list[CueUnit] = []
    for unit, text in zip(units, texts, strict=True):
        if pieces and (unit.start in in_terms or not (characters[unit.start] and text)):
            pieces[-1] = CueUnit(pieces[-1].text + text, pieces[-1].start, unit.end_time)
        elif shown := text if pieces else text.lstrip(LATE_MARKS):
            pieces.append(CueUnit(shown, unit.start_time, unit.end_time))
    return pieces


def _cut_between(text: str, before: TimedSpan, after: TimedSpan) -> int:
    gap = blank_tags(text[before.end : after.start])
    tail = read_gap(gap, last=False).tail
    is_sign = tail == len(gap) and " " in gap and text[after.start].isascii()  # +852 has one.
    return before.end + (gap.rindex(" ") if is_sign else tail)
