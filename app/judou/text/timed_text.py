"""Speech as the engine takes it: a text, its passages, and the times and speakers of its units.

Requests, streams and the readers of files all build a `TimedText`, and results index its text.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, pairwise
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from judou.text.english_numbers import SCALES, WORD_VALUES
from judou.text.joining import are_subwords, space_words
from judou.text.markup import blank_tags
from judou.text.numbers import may_go_on
from judou.text.passages import Passage, split_passages
from judou.text.spaces import find_pause_spaces
from judou.text.syllables import SLOW_SYLLABLE, count_syllables
from judou.text.word_times import TimedWord

Speaker: TypeAlias = str | int | None

LONG_PAUSE = 1.5  # So many seconds end a number; a telephone number may have shorter pauses.
# A segment that lasts longer than this, and takes more seconds a syllable, ends in silence.
_LONGEST_DRAWL, _SLOWEST_SYLLABLE = 7, 0.75
_START, _END = attrgetter("start"), attrgetter("end")


class TimedSpan(NamedTuple):
    """A word, a segment or a unit: where it is in a text, and when and by whom it was said."""

    start: int
    end: int
    start_time: float
    end_time: float
    speaker: Speaker = None
    is_estimate: bool = False
    """Whether its start is only estimated, so that a pause before it proves nothing."""
    follows_space: bool = False
    """Whether the recogniser wrote a space before it, which the text may not have."""

    def shift(self, by: int) -> "TimedSpan":
        return self._replace(start=self.start + by, end=self.end + by)


class SegmentSpan(NamedTuple):
    """Where a cue or a recogniser's segment is in a text, with Whisper's figures for it."""

    start: int
    end: int
    no_speech_prob: float = 0
    compression_ratio: float = 0


class Pause(NamedTuple):
    """The silence between two words, which may last no time at all."""

    offset: int
    """Where the speech that follows the pause starts."""
    seconds: float
    since_onset: float = 0
    """The seconds from the start of the word before to the start of the next, if they are known."""


class TimedText:
    """A text with whatever times are known for it, which may be none.

    `words` are the spans that the recogniser timed, in the order of the text. A passage ends at a
    line break, a new speaker and each of `breaks`. `pauses` are silences that a stream reported.
    """

    __slots__ = ("is_recording", "passages", "pauses", "segments", "text", "units", "words")

    def __init__(
        self,
        text: str,
        words: Sequence[TimedSpan] = (),
        *,
        breaks: Sequence[int] = (),
        pauses: Sequence[Pause] = (),
        segments: Sequence[SegmentSpan] = (),
        is_recording: bool = False,
    ) -> None:
        self.text, self.words, self.pauses, self.segments = text, words, pauses, segments
        self.is_recording = is_recording
        """Whether it is running speech in timed words or cues, rather than a line or a record."""
        self.units: Sequence[TimedSpan] = ()
        """The units that have times. Inside a word, those are shared out by syllables."""
        if not words and not pauses:  # Most requests take this cheaper way.
            self.passages = split_passages(text, breaks)
            return
        long_pauses = sorted([*_long_pauses(text, words), *_offsets_of_long(pauses)])
        self.passages = split_passages(text, [*breaks, *self.speaker_changes()], long_pauses)
        self.units, heard = _time_units(text, self.passages, words)
        self.pauses = sorted({pause.offset: pause for pause in (*pauses, *heard)}.values())

    @property
    def has_paused(self) -> bool:
        """Whether a stream has reported silence after all of the text."""
        return bool(self.pauses) and self.pauses[-1].offset == len(self.text)

    def waits_for_number(self) -> bool:
        """Tell whether speech has paused in what may be a number, too briefly to have ended it."""
        if not (self.has_paused and self.passages and self.pauses[-1].seconds < LONG_PAUSE):
            return False
        last = self.passages[-1]
        is_open = last.end == len(self.text) and last.gaps[-1].mark_at is not None
        if last.outline[-1] == "a":
            return is_open and (last.keys[-1] in WORD_VALUES or last.keys[-1] in SCALES)
        return is_open and may_go_on(last.outline)

    def speaker_changes(self) -> list[int]:
        pairs = pairwise(self.words)
        return [after.start for before, after in pairs if before.speaker != after.speaker]

    def units_in(self, start: int, end: int, deleted: Collection[int] = ()) -> list[TimedSpan]:
        """Return the timed units of a span, except those that start at an offset in `deleted`."""
        first, stop = self._indices(start, end)
        return [unit for unit in self.units[first:stop] if unit.start not in deleted]

    def span(self, start: int, end: int) -> TimedSpan | None:
        """Return when a span was said and who began it, if any of its units has times."""
        first, stop = self._indices(start, end)
        if first >= stop:
            return None
        began, ended = self.units[first], self.units[stop - 1]
        return TimedSpan(start, end, began.start_time, ended.end_time, began.speaker)

    def pauses_in(self, passage: Passage) -> dict[int, Pause]:
        """Return the pauses after a passage's units, by their indices."""
        ends_in_pause = self.has_paused and passage.end == len(self.text)
        last = passage.end if ends_in_pause else passage.starts[-1]
        first, stop = (bisect_left(self.pauses, (at + 1,)) for at in (passage.starts[0], last))
        return {
            bisect_left(passage.starts, pause.offset) - 1: pause
            for pause in self.pauses[first:stop]
        }

    def pause_spaces(self, passage: Passage) -> set[int]:
        """Return the units after which the recogniser wrote a space for a pause."""
        if not self.words and passage.end - passage.start == len(passage.keys):
            return set()
        first = bisect_right(self.words, passage.start, key=_START)
        words = self.words[first : bisect_left(self.words, passage.end, key=_START)]
        return find_pause_spaces(passage, (word.start for word in words if word.follows_space))

    def _indices(self, start: int, end: int) -> tuple[int, int]:
        return bisect_right(self.units, start, key=_END), bisect_left(self.units, end, key=_START)


def join_words(words: Sequence[TimedWord]) -> TimedText:
    """Return the timed text of a request's words."""
    text, spans = place_words(words, subwords=are_subwords(word.word for word in words))
    return TimedText(text, spans, is_recording=True)


def place_words(words: Sequence[TimedWord], *, subwords: bool) -> tuple[str, list[TimedSpan]]:
    """Join words into a text, and find the span of each one that is not blank."""
    pieces = list(space_words(((word.word, word.speaker) for word in words), subwords=subwords))
    spans = [
        TimedSpan(
            end - len(piece.lstrip()),
            end,
            word.start,
            word.end,
            word.speaker,
            follows_space=word.word[0] == " ",
        )
        for word, piece, end in zip(words, pieces, accumulate(map(len, pieces)), strict=True)
        if piece
    ]
    return "".join(pieces), spans


def share_time(start: float, end: float, syllables: Sequence[float]) -> list[tuple[float, float]]:
    """Share a stretch of time among its parts. If it is far too long, they come at its start."""
    if len(syllables) == 1:
        return [(start, end)]
    pace = (end - start) / sum(syllables)
    if end - start > _LONGEST_DRAWL and pace > _SLOWEST_SYLLABLE:
        pace = SLOW_SYLLABLE
    cuts = (round(start + pace * said, 3) for said in accumulate(syllables[:-1]))
    return list(pairwise([start, *(min(max(cut, start), end) for cut in cuts), end]))


def _offsets_of_long(pauses: Iterable[Pause]) -> list[int]:
    return [pause.offset for pause in pauses if pause.seconds >= LONG_PAUSE]


def _long_pauses(text: str, words: Sequence[TimedSpan]) -> list[int]:
    """A word that is only a tag or a mark counts as silence."""
    speech = blank_tags(text)
    spoken = (word for word in words if any(map(str.isalnum, speech[word.start : word.end])))
    return [
        after.start
        for before, after in pairwise(spoken)
        if after.start_time - before.end_time >= LONG_PAUSE and not after.is_estimate
    ]


def _time_units(
    text: str, passages: Sequence[Passage], words: Sequence[TimedSpan]
) -> tuple[list[TimedSpan], list[Pause]]:
    """Return the units that the words cover, and a pause wherever a word starts a unit."""
    starts = [start for passage in passages for start in passage.starts]
    ends = [end for passage in passages for end in passage.ends]
    units: list[TimedSpan] = []
    pauses: list[Pause] = []
    done, onset = 0, 0.0
    for word in words:
        first, stop = bisect_right(ends, word.start), bisect_left(starts, word.end)
        if first >= stop:
            continue
        if first >= done and not word.is_estimate:
            if units and first == done:
                silence, since = word.start_time - units[-1].end_time, word.start_time - onset
                pauses.append(Pause(starts[first], max(silence, 0), max(since, 0)))
            onset = word.start_time
        syllables = [
            count_syllables(text[max(starts[at], word.start) : min(ends[at], word.end)])
            for at in range(first, stop)
        ]
        for at, times in enumerate(share_time(word.start_time, word.end_time, syllables), first):
            if at < done:  # An earlier word began this unit, as Py begins PyTorch.
                units[-1] = units[-1]._replace(end_time=max(units[-1].start_time, times[1]))
            elif (starts[at], ends[at]) == word[:2]:  # Hours of such words then take less memory.
                units.append(word)
            else:
                units.append(TimedSpan(starts[at], ends[at], *times, word.speaker))
        done = stop
    return units, pauses
