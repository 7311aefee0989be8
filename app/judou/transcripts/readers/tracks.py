"""The order of a file's cues, and the separate texts that a bilingual file shows side by side."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

import regex

from judou.text.word_times import JITTER
from judou.transcripts.readers.cue_text import CueLine, ShownCue

_HAN = regex.compile(r"\p{Han}")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_WORD = regex.compile(r"\p{L}++")
_WORDS_OF_A_TRANSLATION = 3  # Fewer, in a single cue, may be a name on a line of its own.


def in_time_order(cues: Sequence[ShownCue]) -> Sequence[ShownCue]:
    """Sort the cues, unless they would then collide, as those of two joined files would."""
    by_start = sorted(cues, key=lambda each: each.cue.start)
    steps_back = sum(b.cue.start < a.cue.start for a, b in pairwise(cues))
    if not steps_back or _collisions(by_start) <= _collisions(cues):
        return by_start
    return cues


def split_tracks(cues: Sequence[ShownCue]) -> list[list[ShownCue]]:
    """Split cues into texts that each run on by themselves."""
    said = [replace(each, lines=each.speech) for each in cues if each.speech]
    return [track for group in _by_style(said) for track in _by_language(group)]


def _collisions(cues: Sequence[ShownCue]) -> int:
    """Count the cues that start before the last one of their style and language has ended."""
    ends: dict[object, float] = {}
    count = 0
    for each in cues:
        kind = (each.cue.style, any(map(_is_chinese, each.lines)))
        count += each.cue.start < ends.get(kind, 0) - JITTER
        ends[kind] = each.cue.end
    return count


def _by_style(cues: list[ShownCue]) -> list[list[ShownCue]]:
    """A style is a text of its own if it is mostly on screen together with the commonest style."""
    counts = Counter(each.cue.style for each in cues)
    if len(counts) < 2:
        return [cues]
    [(main, _)] = counts.most_common(1)
    spans = sorted((each.cue.start, each.cue.end) for each in cues if each.cue.style == main)
    latest_ends = list(accumulate((end for _, end in spans), max, initial=0.0))
    together = Counter(
        cue.style
        for cue in (each.cue for each in cues)
        if latest_ends[bisect_left(spans, (cue.end - JITTER,))] > cue.start + JITTER
    )
    tracks: dict[str, list[ShownCue]] = {main: []}
    for each in cues:
        style = each.cue.style
        tracks.setdefault(style if together[style] > counts[style] / 2 else main, []).append(each)
    return list(tracks.values())


def _by_language(cues: list[ShownCue]) -> list[list[ShownCue]]:
    """A text is bilingual if most of its Chinese is on screen together with another language."""
    screens = [
        [line for each in group for line in each.lines]
        for _, group in groupby(cues, lambda each: round(each.cue.start, 1))
    ]
    chinese = [lines for lines in screens if any(map(_is_chinese, lines))]
    beside = [foreign for lines in chinese if (foreign := list(filter(_is_foreign, lines)))]
    words = sum(len(_WORD.findall(line.spoken)) for lines in beside for line in lines)
    if len(beside) <= len(chinese) / 2 or (len(beside) < 2 and words < _WORDS_OF_A_TRANSLATION):
        return [cues]
    return [
        [
            replace(each, lines=lines)
            for each in cues
            if (lines := [line for line in each.lines if _is_foreign(line) == is_foreign])
        ]
        for is_foreign in (False, True)
    ]


def _is_chinese(line: CueLine) -> bool:
    return bool(_HAN.search(line.spoken)) and not _KANA.search(line.spoken)


def _is_foreign(line: CueLine) -> bool:
    return bool(_WORD.search(line.spoken)) and not _is_chinese(line)
