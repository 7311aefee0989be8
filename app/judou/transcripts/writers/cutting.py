"""Cutting an answer into new cues, which end where sentences do."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from math import inf

from judou.text.markup import tidy, unspace
from judou.text.passages import split_passages
from judou.text.terms import Terms, find_terms
from judou.transcripts.changes import change_characters, respace
from judou.transcripts.segments import Speaker
from judou.transcripts.timing import TimedUnit
from judou.transcripts.transcript import Answer
from judou.transcripts.writers.cue_times import SHORTEST_CUE, NewCue
from judou.transcripts.writers.line_breaks import break_into_cues
from judou.transcripts.writers.recordings import LATE_MARKS, voice_of
from judou.transcripts.writers.words import PAUSE, Piece

_FLASH = 0.5  # seconds; a briefer sentence shares its neighbour's cue


def cut_into_cues(
    answer: Answer, indents: Mapping[Speaker, int], terms: Sequence[Terms]
) -> Iterator[NewCue]:
    """`indents` has the room that each speaker's name takes in the first line of a cue."""
    characters = change_characters(answer.changes, answer.transcript.text)
    yield from _take_sounds(answer, characters)
    groups = _sentences(answer)
    for (units, left, right), following in zip(groups, [*groups[1:], None], strict=False):
        if not (pieces := _join_terms(_pieces(answer, characters, units, left, right), terms)):
            continue
        speaker = units[0].speaker
        until = following[0][0].start if following else inf
        for lines in break_into_cues(pieces, answer.options, indents.get(speaker, 0), until):
            text = "\n".join("".join(each.text for each in line).strip() for line in lines)
            yield NewCue(lines[0][0].start, lines[-1][-1].end, text, voice_of(answer, speaker))


def _sentences(answer: Answer) -> list[tuple[list[TimedUnit], int, int]]:
    """Give each one's units and range. One that is too brief to read joins its neighbour."""
    found: list[tuple[list[TimedUnit], int, int]] = []
    before: list[TimedUnit] = []
    for sentence in answer.result.sentences:
        left, right = answer.locate(sentence.start, sentence.end)
        units = answer.units_of(sentence)
        if before and _belong_together(before, units):
            joined, left, _ = found.pop()
            joined += units
            found.append((joined, left, right))
        else:
            found.append((list(units), left, right))
        before = units
    return found


def _belong_together(before: list[TimedUnit], after: list[TimedUnit]) -> bool:
    is_brief = min(units[-1].end - units[0].start for units in (before, after)) < _FLASH
    is_close = after[0].start - before[-1].end <= PAUSE
    is_crowded = after[0].start - before[0].start < SHORTEST_CUE
    return before[-1].turn == after[0].turn and (is_crowded or (is_brief and is_close))


def _take_sounds(answer: Answer, characters: list[str]) -> Iterator[NewCue]:
    """Move each sound that is not a sentence already out of `characters`, and into a cue."""
    for left, right, start, end, has_units in answer.transcript.timing.sounds:
        if not has_units:
            text = " ".join(answer.transcript.text[left:right].split())
            characters[left:right] = " " * (right - left)
            if shown := tidy(text) if answer.options.tidy else text:
                yield NewCue(start, end, shown, voice_of(answer, None), is_sound=True)


def _pieces(
    answer: Answer, characters: list[str], units: list[TimedUnit], left: int, right: int
) -> list[Piece]:
    """What is left of a dropped unit, such as a quote, goes with the unit after it."""
    cuts = [left, *(unit.right for unit in units[:-1]), right]
    texts = ["".join(characters[start:end]) for start, end in pairwise(cuts)]
    texts = respace(texts, lambda text: unspace(tidy(text) if answer.options.tidy else text))
    pieces: list[Piece] = []
    for unit, text in zip(units, texts, strict=True):
        if pieces and not (characters[unit.letter] and text):  # it is part of a number now
            pieces[-1] = Piece(pieces[-1].text + text, pieces[-1].start, unit.end)
        elif shown := text if pieces else text.lstrip(LATE_MARKS):
            pieces.append(Piece(shown, unit.start, unit.end))
    return pieces


def _join_terms(pieces: list[Piece], terms: Sequence[Terms]) -> list[Piece]:
    """Make one piece of each term, so that no line is broken inside it."""
    if not any(terms):
        return pieces
    ends = list(accumulate(len(piece.text) for piece in pieces))
    continuing: set[int] = set()
    for passage in split_passages("".join(piece.text for piece in pieces)):
        for units, _ in find_terms(passage, terms):
            first, last = (bisect_right(ends, passage.starts[at]) for at in (units[0], units[-1]))
            continuing.update(range(first + 1, last + 1))
    joined: list[Piece] = []
    for index, piece in enumerate(pieces):
        if index in continuing:
            joined[-1] = Piece(joined[-1].text + piece.text, joined[-1].start, piece.end)
        else:
            joined.append(piece)
    return joined
