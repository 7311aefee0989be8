"""Making a timed text of a file's text and the segments that spell it, more or less."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import regex

from judou.text.gaps import read_gap
from judou.text.marks import KIND_OF_MARK
from judou.text.syllables import count_syllables
from judou.text.timed_text import SegmentSpan, TimedSpan, TimedText
from judou.text.word_times import JITTER, Interval, clamp_jitter
from judou.transcripts.alignment import letter_offsets, match_letters
from judou.transcripts.segments import Segment, estimate_times, locate_segments
from judou.transcripts.sounds import find_sounds

_OPENING = regex.compile(rf"[\s{''.join(KIND_OF_MARK)}]*+([^\p{{L}}\p{{N}}]*+)")


def time_text(text: str, segments: Sequence[Segment], *, is_recording: bool = False) -> TimedText:
    """The text is what gets punctuated, since tokens may be subwords or lack its punctuation.

    A passage ends around each sound, and at each step back in time that is more than jitter.
    """
    if not segments:
        return TimedText(text)
    placed = list(_place(text, list(estimate_times(segments)))) or [TimedSpan(0, 0, 0, 0)]
    cuts = pairwise([0, *(word.start for word in placed[1:]), len(text)])
    times = clamp_jitter(Interval(each.start_time, each.end_time, each.speaker) for each in placed)
    words = [
        TimedSpan(*cut, said.start, said.end, word.speaker, word.is_estimate, word.follows_space)
        for word, cut, said in zip(placed, cuts, times, strict=True)
    ]
    sounds = [sound for sound in find_sounds(text, segments) if sound.has_units]
    breaks = [at for sound in sounds for at in (sound.left, sound.right)]
    breaks += [new.start for old, new in pairwise(words) if _steps_back(text, old, new)]
    spans = [
        SegmentSpan(start, end, segment.no_speech_prob, segment.compression_ratio)
        for start, end, segment in locate_segments(text, segments)
    ]
    return TimedText(text, words, breaks=breaks, segments=spans, is_recording=is_recording)


def _steps_back(text: str, old: TimedSpan, new: TimedSpan) -> bool:
    """Tell whether a word starts before the last syllable of the word before it."""
    if new.start_time >= old.end_time:
        return False
    syllable = (old.end_time - old.start_time) / count_syllables(text[old.start : old.end])
    return new.start_time < max(old.start_time, old.end_time - syllable - JITTER)


def _place(text: str, words: Sequence[Segment]) -> Iterator[TimedSpan]:
    """Find where each word starts. Words that the text writes as one, such as 25, are merged."""
    offsets = letter_offsets(text)
    letters = [[word.text[at] for at in letter_offsets(word.text)] for word in words]
    counterparts = match_letters(
        (letter for spelling in letters for letter in spelling), (text[at] for at in offsets)
    )
    span, taken = None, -1
    bounds = pairwise(accumulate(map(len, letters), initial=0))
    for word, (first, stop) in zip(words, bounds, strict=True):
        matched = [counterparts[at] for at in range(first, stop) if at in counterparts]
        if not matched:
            continue
        letter, end_time = max(matched[0][0], taken + 1), word.end or 0
        if span and letter > matched[-1][-1]:
            span = span._replace(end_time=max(span.end_time, end_time))
            continue
        if span:
            yield span
        start = _cut_before(word, text, offsets[letter - 1] + 1, offsets[letter]) if letter else 0
        said = word.start or 0, end_time, word.speaker
        span = TimedSpan(start, start, *said, word.is_estimate, word.text[0] == " ")
        taken = matched[-1][-1]
    if span:
        yield span


def _cut_before(word: Segment, text: str, gap_start: int, letter: int) -> int:
    """Share out the gap before a word's first letter. It keeps its opening quote or its sign."""
    gap, opening = text[gap_start:letter], _OPENING.match(word.text)
    if opening and opening[1] and gap.endswith(opening[1]):
        return letter - len(opening[1])
    return gap_start + (gap.rindex("\n") if "\n" in gap else read_gap(gap, last=False).tail)
