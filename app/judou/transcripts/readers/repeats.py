"""Captions that show a line more than once, though it was said once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from judou.transcripts.readers.cue_text import ShownCue
from judou.transcripts.segments import Segment

_FLASH = 0.05  # seconds; YouTube shows a finished line in a cue of 10 ms
_MOST_ROLLED_LINES = 3
_LONGEST_GAP = 2.0  # seconds between two highlighted words of one line


def mark_highlights(cues: Sequence[ShownCue]) -> list[ShownCue]:
    """Find lines that are shown again for each highlighted word, and return the other cues.

    The first cue of such a run comes to stand for all of it, with a time for each word.
    """
    distinct = []
    for run in _runs(cues):
        first, text = run[0], _text(run[0])
        if len(run) == 1 or not any(map(_tags, run)):
            distinct += run
            continue
        first.words = list(_highlighted_words(run, text))
        first.cue = replace(first.cue, end=run[-1].cue.end)
        for later in run[1:]:
            for line, original in zip(later.lines, first.lines, strict=True):
                line.repeats = original
        distinct.append(first)
    return distinct


def mark_rolled_lines(cues: Sequence[ShownCue]) -> bool:
    """Find the lines that scroll up or are drawn in layers, and return whether the captions roll.

    A singer may repeat a line too, so the whole file must look like rolling captions.
    """
    rolled = []
    flashes = 0
    shown = [(each.cue, each.speech) for each in cues]
    for (before, earlier), (cue, own) in pairwise(shown):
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


def _runs(cues: Sequence[ShownCue]) -> Iterator[list[ShownCue]]:
    """Group the cues that say the same, for as long as their markup only moves forward."""
    run: list[ShownCue] = []
    reached: list[int] = []
    for each in cues:
        tags = _tags(each)
        if run and not (_shows_again(run[-1], each) and (not tags or tags > reached)):
            yield run
            run, reached = [], []
        run.append(each)
        reached = tags or reached
    if run:
        yield run


def _shows_again(before: ShownCue, after: ShownCue) -> bool:
    old, new = before.cue, after.cue
    follows = (old.start, old.end) != (new.start, new.end) and new.start - old.end <= _LONGEST_GAP
    return follows and [x.spoken for x in before.lines] == [x.spoken for x in after.lines]


def _text(cue: ShownCue) -> str:
    return "".join(f"{line.spoken} " for line in cue.lines)


def _tags(cue: ShownCue) -> list[int]:
    """Return where each tag stands in a cue's speech, if they could be those of a highlight."""
    if any(part.time is not None for line in cue.lines for part in line.parts):
        return []
    offsets: list[int] = []
    start = 0
    for line in cue.lines:
        ends = accumulate((len(part.spoken) for part in line.parts), initial=start)
        offsets += (
            at for at, p in zip(ends, line.parts, strict=False) if p.written and not p.spoken
        )
        start += len(line.spoken) + 1
    return offsets if any(0 < at < start - 1 for at in offsets) else []


def _highlighted_words(run: Sequence[ShownCue], text: str) -> Iterator[Segment]:
    done = 0
    for each in run:
        if tags := _tags(each):
            stop = next((at for at in tags if text[done:at].strip()), len(text))
            yield Segment(text[done:stop], each.cue.start, each.cue.end)
            done = stop
    yield Segment(text[done:])
