"""How long each new cue stays on screen.

The limits follow Netflix's Timed Text Style Guide, which docs/files.md cites.
"""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

from judou.text.syllables import speaking_time
from judou.text.word_times import JITTER
from judou.transcripts.writers.recordings import Voice
from judou.transcripts.writers.words import width

SHORTEST_CUE = 0.834  # This is five sixths of a second, rounded up.
LONGEST_CUE = 7.0
_LEAST_HEAD_START = 0.1  # A cue needs this much before the next, or it would never be drawn.


class NewCue(NamedTuple):
    start: float
    end: float
    text: str
    voice: Voice
    is_sound: bool = False


def reading_time(columns: int, reading_speed: float) -> float:
    """Return the seconds that a text of some width needs. Two Latin letters read as one Han."""
    return max(columns / 2 / reading_speed, SHORTEST_CUE)


def time_cues(cues: Sequence[NewCue], reading_speed: float) -> list[NewCue]:
    """Sort cues, and keep each on screen until it can be read or the next one needs the room."""
    timed = []
    next_of_voice: dict[Voice, float] = {}
    next_of_track: dict[int, NewCue] = {}
    for cue in sorted(_spread_out(cues), key=lambda each: each.start)[::-1]:
        track = cue.voice[0]
        following = next_of_track.get(track)
        if following and _makes_way(cue, following, reading_speed):
            limit = following.start
        else:
            limit = next_of_voice.get(cue.voice, inf)
        timed.append(cue._replace(end=min(_wanted_end(cue, reading_speed), limit)))
        next_of_voice[cue.voice], next_of_track[track] = cue.start, cue
    return timed[::-1]


def _makes_way(cue: NewCue, following: NewCue, reading_speed: float) -> bool:
    """Tell whether a cue can end where the next starts. If not, two people talk at once."""
    shown = following.start - cue.start
    if following.start >= cue.end - JITTER:
        return shown >= _LEAST_HEAD_START
    return following.end >= cue.end and shown >= _time_to_read(cue, reading_speed)


def _spread_out(cues: Sequence[NewCue]) -> Iterator[NewCue]:
    """Delay a cue that would hide the last one of its voice before that had been seen."""
    latest: dict[Voice, NewCue] = {}
    for cue in sorted(cues, key=lambda each: each.start):
        last = latest.get(cue.voice)
        if last and cue.start < max(last.end - JITTER, last.start + _LEAST_HEAD_START):
            cue = cue._replace(start=max(cue.start, last.start + SHORTEST_CUE))
        latest[cue.voice] = cue
        yield cue


def _wanted_end(cue: NewCue, reading_speed: float) -> float:
    spoken = cue.end - cue.start if cue.end > cue.start else speaking_time(cue.text)
    return cue.start + min(max(spoken, _time_to_read(cue, reading_speed)), LONGEST_CUE)


def _time_to_read(cue: NewCue, reading_speed: float) -> float:
    return reading_time(width(cue.text.replace("\n", "")), reading_speed)
