"""When each part of a text was spoken, according to segments that spell it more or less."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from judou.requests import Word
from judou.text.markup import unspace
from judou.text.passages import Passage, split_passages
from judou.text.word_times import Span, clamp_jitter
from judou.transcripts.alignment import letter_offsets, match_letters
from judou.transcripts.segments import Letter, Segment, Speaker, time_letters
from judou.transcripts.sounds import find_sounds

_SLOWEST_UNIT = 30  # seconds; a request with slower words is refused, as being in milliseconds


class TimedUnit(NamedTuple):
    """A unit of a text, with the quotes and marks that belong to it."""

    left: int
    right: int
    letter: int
    """The offset of its first letter."""
    start: float
    end: float
    speaker: Speaker
    turn: int
    """A number that goes up at a line break, a sound, a new speaker or a step back in time."""
    stretch: int


class Timing:
    """The text is what gets punctuated, since tokens may be subwords or lack its punctuation."""

    def __init__(self, text: str, segments: Sequence[Segment]) -> None:
        self._text = text
        self.sounds = list(find_sounds(text, segments))
        breaks = [at for each in self.sounds if each.has_units for at in (each.left, each.right)]
        self.units = list(_number_turns(list(_time_units(text, segments, breaks))))
        self._lefts = [unit.left for unit in self.units]

    def units_in(self, left: int, right: int) -> list[TimedUnit]:
        first = max(bisect_right(self._lefts, left) - 1, 0)
        return self.units[first : bisect_left(self._lefts, right)]

    def request_words(self) -> list[Word]:
        """Cut the text only where the file gives a time, or a turn ends."""
        words = []
        for (turn, _), group in groupby(self.units, lambda unit: (unit.turn, unit.stretch)):
            units = list(group)
            text = unspace(self._text[units[0].left : units[-1].right])
            end = min(units[-1].end, units[0].start + _SLOWEST_UNIT * len(units))
            words.append(Word(word=text, start=units[0].start, end=end, speaker=turn))
        return words

    def text_offsets(self, request_text: str) -> Sequence[int]:
        """Find each character of the joined `request_words` in the text. Only spaces differ."""
        every = (at for unit in self.units for at in range(unit.left, unit.right))
        filled = (at for at in every if not self._text[at].isspace())
        offset = 0
        return [offset := offset if each.isspace() else next(filled) for each in request_text]


def _time_units(text: str, segments: Sequence[Segment], breaks: list[int]) -> Iterator[TimedUnit]:
    """Yield units whose `turn` counts only passages, so far."""
    letters, offsets = list(time_letters(segments)), letter_offsets(text)
    counterparts = match_letters([text[at] for at in offsets], [each.letter for each in letters])
    last = letters[0]._replace(end=letters[0].start) if letters else Letter("", 0, 0)
    for turn, passage in enumerate(split_passages(text, breaks)):
        for letter, (left, right) in zip(passage.starts, _unit_ranges(passage), strict=True):
            own = range(bisect_left(offsets, left), bisect_left(offsets, right))
            timed = [letters[index] for at in own for index in counterparts.get(at, ())]
            first, final = (timed[0], timed[-1]) if timed else (last._replace(start=last.end),) * 2
            last = first._replace(end=max(first.start, final.end))
            yield TimedUnit(
                left, right, letter, last.start, last.end, last.speaker, turn, last.stretch
            )


def _number_turns(units: list[TimedUnit]) -> Iterator[TimedUnit]:
    """Start a turn at each new speaker, and at each step back in time that is more than jitter."""
    spans = clamp_jitter(Span(unit.start, unit.end, unit.speaker) for unit in units)
    changes, before = 0, Span(0, 0)
    for unit, span in zip(units, spans, strict=True):
        changes += span.speaker != before.speaker or span.start < before.start
        yield unit._replace(start=span.start, end=span.end, turn=unit.turn + changes)
        before = span


def _unit_ranges(passage: Passage) -> Iterator[tuple[int, int]]:
    """Share a passage out among its units, each with the quotes and marks that belong to it."""
    cuts = []
    for (unit, following), gap in zip(pairwise(passage.units), passage.gaps, strict=False):
        cut = unit.end + gap.tail
        space = passage.speech.rfind(" ", unit.end, cut)
        is_prefix = cut == following.start and space > 0 and not following.han  # as in +852
        cuts.append(space if is_prefix else cut)
    return pairwise([passage.start, *cuts, passage.end])
