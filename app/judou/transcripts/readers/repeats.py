"""Captions that show a line more than once, though it was said once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from judou.transcripts.readers.cue_text import ShownCue
from judou.transcripts.readers.cues import Cue
from judou.transcripts.segments import Segment

_FLASH = 0.05  # YouTube shows a finished line in a cue of 0.01 seconds.
_MOST_ROLLED_LINES = 3
_LONGEST_GAP = 2.0  # So many seconds may part two highlighted words of one line.


def mark_highlights(cues: Sequence[ShownCue]) -> list[ShownCue]:
    """Find lines that are shown again for each highlighted word, and return the other cues.

    The first cue of such a run comes to stand for all of it, with a time for each word.
    """
    distinct = []
    for run in _runs(cues):
        first = run[0]
        if len(run) == 1 or not any(map(_tags, run)):
            distinct += run
            continue
        first.words = list(_highlighted_words(run))
        first.cue = replace(first.cue, end=run[-1].cue.end)
        for later in run[1:]:
            for line, original in zip(later.lines, first.lines, strict=True):
                line.repeats = original
        distinct.append(first)
    return distinct


def mark_growing_lines(cues: Sequence[ShownCue]) -> Sequence[ShownCue]:
    """Find lines that are shown again with each new word, and return the other cues.

    The last cue of such a run comes to stand for all of it. A speaker may start a sentence again
    too, so most of the file must grow like this.
    """
    runs = [[each] for each in cues[:1]]
    for before, after in pairwise(cues):
        if _grows_into(before, after):
            runs[-1].append(after)
        else:
            runs.append([after])
    if len(cues) - len(runs) < max(len(cues) / 2, 2):
        return cues
    for *earlier, last in (run for run in runs if len(run) > 1):
        shown = [*earlier, last]
        cuts = pairwise([0, *(len(each.text.rstrip()) for each in shown)])
        last.words = [
            Segment(last.text[left:right], each.cue.start, each.cue.end)
            for each, (left, right) in zip(shown, cuts, strict=True)
        ]
        last.cue = replace(last.cue, start=earlier[0].cue.start)
        for each in earlier:
            for line, whole in zip(each.lines, last.lines, strict=False):
                line.repeats = whole
    return [run[-1] for run in runs]


def mark_rolled_lines(cues: Sequence[ShownCue]) -> bool:
    """Find the lines that scroll up or are drawn in layers, and return whether the captions roll.

    A singer may repeat a line too, so the whole file must look like rolling captions.
    """
    rolled = []
    flashes = 0
    shown = [(each.cue, each.speech) for each in cues]
    for (before, earlier), (cue, later) in pairwise(shown):
        is_flash = 0 < cue.end - cue.start <= _FLASH
        is_layer = cue.start < cue.end and (before.start, before.end) == (cue.start, cue.end)
        most = min(len(earlier), len(later) - (not is_flash and not is_layer), _MOST_ROLLED_LINES)
        for count in range(most, 0, -1):
            pairs = list(zip(later[:count], earlier[-count:], strict=True))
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
    is_same = [line.spoken for line in before.lines] == [line.spoken for line in after.lines]
    return is_same and _follows(before.cue, after.cue)


def _grows_into(before: ShownCue, after: ShownCue) -> bool:
    old, new = ("\n".join(line.spoken for line in each.lines).rstrip() for each in (before, after))
    is_longer = bool(old) and new != old and new.startswith(old)
    return is_longer and _follows(before.cue, after.cue)


def _follows(old: Cue, new: Cue) -> bool:
    return (old.start, old.end) != (new.start, new.end) and new.start - old.end <= _LONGEST_GAP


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


def _highlighted_words(run: Sequence[ShownCue]) -> Iterator[Segment]:
    text, done = run[0].text, 0
    for each in run:
        if tags := _tags(each):
            stop = next((at for at in tags if text[done:at].strip()), len(text))
            yield Segment(text[done:stop], each.cue.start, each.cue.end)
            done = stop
    yield Segment(text[done:])
