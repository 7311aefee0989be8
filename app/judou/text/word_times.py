"""What every source of timed words goes through: requests, live messages and files.

Recognisers count in seconds or in milliseconds, round so that time runs slightly backwards, and
shuffle the words of people who talk at once. Each of those is recognised here and nowhere else.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import Field, replace
from statistics import median_low
from typing import Any, ClassVar, NamedTuple, Protocol, TypeVar

from judou.text.units import unit_keys

JITTER = 0.25
"""The most seconds by which a time may run backwards and still be taken for a rounding error."""

# A pace is the time that one unit takes. Speech takes about a quarter of a second, or 250 ms.
_USUAL_PACE = 5  # Up to here, the times can only be seconds.
_SLOWEST_PACE = 40  # Whisper can draw a word out over its window of 30 seconds.
_USUAL_PACE_IN_MILLISECONDS = 80
_IMPOSSIBLE_PACE = 1000 * _SLOWEST_PACE
_ENOUGH_UNITS = 8  # With fewer, one drawn-out word could be mistaken for milliseconds.
_BREATH = 1.0  # After more seconds of silence, a speaker who was talked over starts a new turn.
_UNITS_SAMPLED = 400


class TimedWord(Protocol):
    """A dataclass that holds a word, such as a request's."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    @property
    def word(self) -> str: ...
    @property
    def start(self) -> float: ...
    @property
    def end(self) -> float: ...
    @property
    def speaker(self) -> str | int | None: ...


class Interval(NamedTuple):
    """When somebody spoke."""

    start: float
    end: float
    speaker: object = None


class Pace(NamedTuple):
    """How fast some speech is, in whatever unit its times have."""

    per_unit: float
    """The median time that a character or a word takes."""
    units: int
    has_fractions: bool
    """Whether any time has a fraction, as seconds nearly always do and milliseconds hardly ever."""

    @property
    def suggests_milliseconds(self) -> bool:
        return self.per_unit >= _SLOWEST_PACE and (self.is_sure or not self.has_fractions)

    @property
    def is_sure(self) -> bool:
        """Whether there is enough speech, at a pace that is ordinary in one of the two units."""
        is_odd = _USUAL_PACE < self.per_unit < _USUAL_PACE_IN_MILLISECONDS
        return self.units >= _ENOUGH_UNITS and not is_odd

    @property
    def is_impossible(self) -> bool:
        """Whether it is too slow even for milliseconds."""
        return self.per_unit >= _IMPOSSIBLE_PACE


_Word = TypeVar("_Word", bound=TimedWord)


def settle_words(words: Sequence[_Word]) -> list[_Word]:
    """Return a request's words with jitter clamped, and with each overlapping turn in one piece.

    Raise a ValueError that names the cause if the times cannot be those of speech, in seconds.
    """
    pace = measure_pace((word.word, word.start, word.end) for word in words)
    if pace and pace.suggests_milliseconds:
        raise ValueError("words: the times must be in seconds, and these look like milliseconds")
    spans = list(clamp_jitter(Interval(word.start, word.end, word.speaker) for word in words))
    _check_order(words, spans)
    return [_retimed(words[index], spans[index]) for index in order_turns(spans)]


def measure_pace(timed: Iterable[tuple[str, float, float]]) -> Pace | None:
    """Measure texts that each have a start and an end. Return None if none of them lasts."""
    paces: list[float] = []
    has_fractions = False
    for text, start, end in timed:
        if end > start and (units := len(unit_keys(text))):
            paces += [(end - start) / units] * min(units, _UNITS_SAMPLED)
            # Seconds that were multiplied by 1,000 may be off by a rounding error.
            has_fractions |= any(round(time, 4) % 1 for time in (start, end))
            if len(paces) >= _UNITS_SAMPLED:
                break
    return Pace(median_low(paces), len(paces), has_fractions) if paces else None


def clamp_jitter(spans: Iterable[Interval]) -> Iterator[Interval]:
    """Undo each small step back in time. A larger one is left for the caller to deal with."""
    latest_starts: dict[object, float] = {}
    for span in spans:
        start = _at_least(span.start, latest_starts.get(span.speaker, 0))
        end = max(span.end, start) if span.end >= span.start - JITTER else span.end
        latest_starts[span.speaker] = start
        yield span if (start, end) == span[:2] else Interval(start, end, span.speaker)


def order_turns(spans: Sequence[Interval]) -> list[int]:
    """Return the indices of words in an order that keeps a turn whole while others talk over it.

    A change of speaker ends a sentence, so overlapping talk in order of time would be shredded.
    """
    turns: list[list[int]] = []
    latest_turns: dict[object, list[int]] = {}
    for index, span in enumerate(spans):
        turn = latest_turns.get(span.speaker)
        if turn is None or (turn[-1] < index - 1 and not _is_talked_over(spans, turn[-1], index)):
            turn = latest_turns[span.speaker] = []
            turns.append(turn)
        turn.append(index)
    return [index for turn in turns for index in turn]


def _is_talked_over(spans: Sequence[Interval], last: int, following: int) -> bool:
    """Tell whether the words between two of one speaker's were said at the same time as those."""
    before, after = spans[last], spans[following]
    first_other, last_other = spans[last + 1], spans[following - 1]
    is_in_time_order = before.start <= first_other.start and last_other.start <= after.start
    overlaps = first_other.start < before.end or after.start < last_other.end
    return is_in_time_order and overlaps and after.start - before.end < _BREATH


def _at_least(time: float, earliest: float) -> float:
    return earliest if earliest - JITTER <= time < earliest else time


def _check_order(words: Sequence[TimedWord], spans: Sequence[Interval]) -> None:
    latest_starts: dict[object, float] = {}
    for index, (start, end, speaker) in enumerate(spans):
        if end < start or start < latest_starts.get(speaker, 0):
            fault = "starts before its speaker's previous word"
            fault = "ends before it starts" if end < start else fault
            raise ValueError(f"words.{index} ({words[index].word[:40]!r}) {fault}")
        latest_starts[speaker] = start


def _retimed(word: _Word, span: Interval) -> _Word:
    if (word.start, word.end) == span[:2]:
        return word
    return replace(word, start=span.start, end=span.end)
