"""SRT, WebVTT and ASS, punctuated as running text with the markup left where it is."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Literal, TypeAlias

from judou.text.joining import needs_space
from judou.text.markup import tidy
from judou.text.syllables import speaking_time
from judou.text.timed_text import Speaker
from judou.transcripts.changes import change_characters, close_up, respace, style_cue
from judou.transcripts.readers.cue_text import (
    ASS_MARKUP,
    HTML_MARKUP,
    CueLine,
    CuePart,
    ShownCue,
    join_line,
    read_cue,
)
from judou.transcripts.readers.cues import find_cues, find_events
from judou.transcripts.readers.repeats import mark_growing_lines, mark_highlights, mark_rolled_lines
from judou.transcripts.readers.tracks import in_time_order, split_tracks
from judou.transcripts.segments import Segment
from judou.transcripts.transcript import Answer, Transcript, TranscriptFile

_NewCharacters: TypeAlias = dict[CueLine, list[str]]
"""What each spoken character has become, for the lines that have been answered."""


def read_subtitles(lines: Iterable[str], kind: Literal["srt", "vtt", "ass"]) -> TranscriptFile:
    rows = list(lines)
    found, bad = find_events(rows) if kind == "ass" else find_cues(rows, webvtt=kind == "vtt")
    cues = [read_cue(cue, rows, ASS_MARKUP if kind == "ass" else HTML_MARKUP) for cue in found]
    distinct = mark_growing_lines(mark_highlights(in_time_order(cues)))
    is_rolling = mark_rolled_lines(distinct)
    changed: _NewCharacters = {}
    transcripts = []
    for number, track in enumerate(split_tracks(distinct)):
        segments = list(_segments(track, is_rolling)) or [Segment("")]
        text, starts = _join_lines(track)
        write_back = partial(_change_lines, track, starts, changed)
        transcripts.append(Transcript("the cues", text, write_back, segments, track=number))
    return TranscriptFile([*bad, *transcripts], whole=lambda: [_join_rows(rows, cues, changed)])


def _join_lines(cues: Sequence[ShownCue]) -> tuple[str, dict[CueLine, int]]:
    """Return the speech, and where each line starts in it. A line's end is no space in Chinese."""
    pieces, starts, length = [""], {}, 0
    for line in (line for each in cues for line in each.lines):
        space = " " if needs_space(pieces[-1], line.trimmed) else ""
        starts[line] = length + len(space)
        pieces.append(space + line.trimmed)
        length += len(pieces[-1])
    return "".join(pieces), starts


def _segments(cues: Sequence[ShownCue], is_rolling: bool) -> Iterator[Segment]:
    times_words = any(part.time for each in cues for line in each.lines for part in line.parts)
    for each in cues:
        cue, words = each.cue, _tagged_words(each)
        words = [word._replace(speaker=words[0].speaker) for word in each.words] or words
        words = [word._replace(text=word.text.lstrip()) for word in words]
        last = words[-1]
        is_open = last.start is not None and last.end is None
        if is_open and (len(words) > 1 or (is_rolling and times_words)):
            end = min(cue.end, (last.start or 0) + speaking_time(last.text))
            words[-1] = last._replace(end=end)
        yield Segment(_join_lines([each])[0], cue.start, cue.end, cue.speaker, words)


def _tagged_words(shown: ShownCue) -> list[Segment]:
    """A cue's words begin at each time or voice that it names. No tag says when they end."""
    voice: Speaker = None
    starts: list[tuple[float | None, Speaker, list[str]]] = [(shown.cue.start, voice, [])]
    for part in (part for line in shown.lines for part in [*line.parts, CuePart("", " ")]):
        voice = voice if part.voice is None else part.voice or None
        if part.time is not None or part.voice is not None:
            unused = starts.pop()[0] if not "".join(starts[-1][2]).strip() else None
            starts.append((unused if part.time is None else part.time, voice, []))
        starts[-1][2].append(part.spoken)
    return [Segment("".join(texts), start, None, who) for start, who, texts in starts]


def _change_lines(
    cues: Sequence[ShownCue], starts: dict[CueLine, int], changed: _NewCharacters, answer: Answer
) -> str:
    """Note what each line has become. Nothing is written until every track has been answered."""
    transcript = answer.transcript
    # Digits that took words from the next cue would be shown at the wrong time.
    cuts = [starts[each.lines[0]] for each in cues]
    changes = [
        change
        for change in answer.changes
        if not change.text or bisect_right(cuts, change.start) >= bisect_right(cuts, change.end - 1)
    ]
    characters = change_characters(close_up(changes, transcript.text), transcript.text)
    for each in cues:
        for line in each.lines:
            new, indent = list(line.spoken), line.spoken.index(line.trimmed)
            start, length = starts[line], len(line.trimmed)
            new[indent : indent + length] = characters[start : start + length]
            new = respace(new, tidy) if answer.options.tidy else new
            style = partial(style_cue, options=answer.options, ends_cue=line is each.lines[-1])
            changed[line] = respace(new, style)
    return ""


def _join_rows(rows: list[str], cues: Sequence[ShownCue], changed: _NewCharacters) -> str:
    written: list[str | None] = list(rows)
    lines = (line for each in cues for line in each.lines)
    for row, in_row in groupby(lines, lambda line: line.place.row):
        pieces, done = [], 0
        for line in in_row:
            text = join_line(line.parts, _new_characters(line, changed))
            pieces += [rows[row][done : line.place.left], text]
            done = line.place.right
        text = "".join(pieces) + rows[row][done:]
        written[row] = text if text.strip() else None  # A blank line would end the cue.
    for each in cues:
        if _is_emptied(each, changed):
            stop = each.lines[-1].place.row + 1
            stop += stop < len(rows) and not rows[stop].strip() and each.cue.first_row < stop - 1
            written[each.cue.first_row : stop] = [None] * (stop - each.cue.first_row)
    return "".join(f"{row}\n" for row in written if row is not None)


def _is_emptied(cue: ShownCue, changed: _NewCharacters) -> bool:
    """Tell whether all of a cue's words were fillers or tags that have been dropped."""
    left = "".join(new for line in cue.lines for new in _new_characters(line, changed))
    return any(map(str.isalnum, cue.text)) and not any(map(str.isalnum, left))


def _new_characters(line: CueLine, changed: _NewCharacters) -> list[str]:
    """A line that is shown again changes like the copy that was read, whatever its indent."""
    first = line
    while first.repeats:
        first = first.repeats
    if first is line or first not in changed:
        return changed.get(line, list(line.spoken))
    indent, original = (len(each.spoken) - len(each.spoken.lstrip()) for each in (line, first))
    length = len(line.spoken.strip())
    characters = list(line.spoken)
    characters[indent : indent + length] = changed[first][original : original + length]
    return characters
