"""SRT, WebVTT and ASS, punctuated as one running text with the markup left where it is."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, groupby, pairwise
from typing import Literal

from judou.text.markup import tidy
from judou.transcripts.edits import close_up, edit_characters
from judou.transcripts.readers.cue_text import (
    ASS_MARKUP,
    HTML_MARKUP,
    CuePart,
    Markup,
    join_line,
    split_line,
)
from judou.transcripts.readers.cues import Cue, LinePlace, find_cues, find_events
from judou.transcripts.segments import Segment, Speaker, speaking_time
from judou.transcripts.transcript import Answer, Transcript, TranscriptFile

_FLASH = 0.05  # seconds; YouTube shows a finished line in a cue of 10 ms
_MOST_ROLLED_LINES = 3


@dataclass(eq=False)
class _Line:
    place: LinePlace
    parts: list[CuePart]
    spoken: str = field(init=False)
    repeats: "_Line | None" = None
    """The first copy, if this line only shows it again."""
    offset: int = 0
    """Where its speech starts in the transcript."""

    def __post_init__(self) -> None:
        self.spoken = "".join(part.spoken for part in self.parts)


def read_subtitles(stream: Iterable[str], kind: Literal["srt", "vtt", "ass"]) -> TranscriptFile:
    rows = list(stream)
    cues, bad = find_events(rows) if kind == "ass" else find_cues(rows, webvtt=kind == "vtt")
    markup = ASS_MARKUP if kind == "ass" else HTML_MARKUP
    lines = [_split(cue, rows, markup) for cue in cues]
    is_rolling = _mark_repeats(cues, lines)
    spoken = [[line for line in own if not line.repeats] for own in lines]
    segments = list(_segments(cues, spoken, is_rolling))
    length = 0
    for line in (line for own in spoken for line in own):
        line.offset, length = length, length + len(line.spoken) + 1
    text = "".join(segment.text for segment in segments)
    write_back = partial(_write_back, rows, [line for own in lines for line in own])
    return TranscriptFile(
        [*bad, Transcript("the cues", text, write_back, segments or [Segment("")])]
    )


def _split(cue: Cue, rows: Sequence[str], markup: Markup) -> list[_Line]:
    texts = [rows[row][left:right] for row, left, right in cue.lines]
    dialogue = sum(bool(markup.leading_dash.match(text)) for text in texts) > 1
    return [
        _Line(place, list(split_line(text, markup, dialogue=dialogue)))
        for place, text in zip(cue.lines, texts, strict=True)
    ]


def _mark_repeats(cues: Sequence[Cue], lines: Sequence[list[_Line]]) -> bool:
    """Find the lines that are only shown again, and return whether the captions roll.

    A singer may repeat a line too, so the whole file must look like rolling captions.
    """
    rolled = []
    flashes = 0
    shown = [[line for line in own if line.spoken.strip()] for own in lines]
    for (before, earlier), (cue, own) in pairwise(zip(cues, shown, strict=True)):
        is_flash = 0 < cue.end - cue.start <= _FLASH
        is_layer = cue.start < cue.end and (before.start, before.end) == (cue.start, cue.end)
        most = min(len(earlier), len(own) - (not is_flash and not is_layer), _MOST_ROLLED_LINES)
        for count in range(most, 0, -1):
            pairs = list(zip(own[:count], earlier[-count:], strict=True))
            if all(line.spoken.strip() == first.spoken.strip() for line, first in pairs):
                rolled.append((is_layer and before.speaker == cue.speaker, pairs))
                flashes += is_flash
                break
    count = sum(not is_layer for is_layer, _ in rolled)
    is_rolling = flashes > 0 or count >= max(len(cues) / 2, 2)
    for is_layer, pairs in rolled:
        for line, first in pairs if is_rolling or is_layer else ():
            line.repeats = first.repeats or first
    return is_rolling


def _segments(
    cues: Sequence[Cue], lines: Sequence[list[_Line]], is_rolling: bool
) -> Iterator[Segment]:
    """A cue's words begin at each time or voice that it names. No tag says when they end."""
    times_words = any(part.time for own in lines for line in own for part in line.parts)
    voice: Speaker = None
    for cue, own in zip(cues, lines, strict=True):
        starts: list[tuple[float | None, Speaker, list[str]]] = [(cue.start, voice, [])]
        for part in (part for line in own for part in [*line.parts, CuePart("", " ")]):
            voice = part.voice or voice
            if part.time is not None or part.voice:
                unused = starts.pop()[0] if not "".join(starts[-1][2]).strip() else None
                starts.append((unused if part.time is None else part.time, voice, []))
            starts[-1][2].append(part.spoken)
        words = [Segment("".join(texts), start, None, who) for start, who, texts in starts]
        last = words[-1]
        if last.start is not None and (len(words) > 1 or (is_rolling and times_words)):
            words[-1] = last._replace(end=min(cue.end, last.start + speaking_time(last.text)))
        text = "".join(f"{line.spoken} " for line in own)
        yield Segment(text, cue.start, cue.end, cue.speaker, words)


def _write_back(rows: list[str], lines: list[_Line], answer: Answer) -> str:
    transcript = answer.transcript
    # Digits that took words from the next cue would be shown at the wrong time.
    ends = list(accumulate(len(segment.text) for segment in transcript.segments))
    edits = [
        e for e in answer.edits if bisect_right(ends, e.start) >= bisect_right(ends, e.end - 1)
    ]
    characters = edit_characters(close_up(edits, transcript.text), transcript.text)
    written: list[str | None] = list(rows)
    for row, own in groupby(lines, lambda line: line.place.row):
        pieces, done = [], 0
        for line in own:
            text = join_line(line.parts, _edited(line, characters))
            pieces += [rows[row][done : line.place.left], tidy(text) if answer.tidied else text]
            done = line.place.right
        text = "".join(pieces) + rows[row][done:]
        written[row] = text if text.strip() else None  # a blank line would end the cue
    return "".join(f"{row}\n" for row in written if row is not None)


def _edited(line: _Line, characters: list[str]) -> list[str]:
    first = line.repeats or line
    indents = [len(each.spoken) - len(each.spoken.lstrip()) for each in (line, first)]
    length, start = len(line.spoken.strip()), first.offset + indents[1]
    edited = list(line.spoken)
    edited[indents[0] : indents[0] + length] = characters[start : start + length]
    return edited
