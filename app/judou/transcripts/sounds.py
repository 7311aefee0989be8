"""Cues and segments that only describe a sound, such as [音乐], （电话铃响） or ♪ a lyric ♪."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from judou.text.markup import CAPTION
from judou.transcripts.alignment import letter_offsets
from judou.transcripts.segments import Segment, locate_segments

_SOUND = regex.compile(rf"(?:{CAPTION}|\s)++|[♪♫♬](?:.*[♪♫♬])?")
_SHORTEST = 0.5  # Anything that takes fewer seconds may be a word in brackets, within a sentence.


class Sound(NamedTuple):
    left: int
    right: int
    start: float
    end: float
    has_units: bool
    """Whether the pipeline would take it for speech. It knows the common tags, and skips them."""


def find_sounds(text: str, segments: Sequence[Segment]) -> Iterator[Sound]:
    for left, right, segment in locate_segments(text, segments):
        said, start, end = text[left:right], segment.start, segment.end
        if start is None or end is None or not 0 <= start <= end:
            continue
        if segment.is_sound or (end - start >= _SHORTEST and _SOUND.fullmatch(said)):
            yield Sound(left, right, start, end, bool(letter_offsets(said)))
