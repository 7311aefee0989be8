"""Cutting labelled sentences into the kinds of text that each mode will meet."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random

import numpy as np
from numpy.typing import NDArray

from judou.scoring import (
    CASES,
    FLUENCY,
    FLUENCY_LABELS,
    MARKS,
    MODE,
    TURN_END,
    TURN_END_LABELS,
    Window,
)
from judou.text.marks import CASE_LABELS, MARK_LABELS, MarkKind
from judou.text.modes import LONGEST_AUTO, MODES, Mode
from judou.text.words import find_word_interiors
from judou_export.punctuation.labels import LabelledText, Marks
from judou_export.task import Example

_SHORT_RUNS = 0.12  # a share of the examples; those neither single nor short are long runs
_AUTO_SHARE = 0.5
_RAGGED_SHARE = 0.5
_SENTENCES_BEFORE_AN_END = (0, 0, 0, 0, 1, 1, 2)
_LIVE_MODES: tuple[Mode, ...] = ("transcript", "transcript", "transcript", "auto", "utterance")


class ExampleCutter:
    def __init__(self, text: LabelledText, *, readable: bool, marks_cut_offs: bool = False) -> None:
        """Unless `readable`, there are only the four kinds of mark, and no cases.

        With `marks_cut_offs`, a line that has no sentence end is one whose speaker was cut off.
        """
        self.count = len(text.lengths)
        self._bounds: list[int] = [0, *np.cumsum(text.lengths).tolist()]
        self._keys = text.keys()
        marks = _flags(text.marks, len(MARK_LABELS))
        self._labels = {MARKS: marks if readable else coarse_flags(marks)}
        self._labels[FLUENCY] = _flags(text.fluency, len(FLUENCY_LABELS))
        self._labels[TURN_END] = np.ones((len(marks), len(TURN_END_LABELS)), bool)
        self._has_no_end = text.marks == Marks.ENDS
        self._marks_cut_offs = marks_cut_offs
        if readable:
            self._labels[CASES] = _flags(text.cases, len(CASE_LABELS))
        # Within one utterance, a comma or a full stop can only be a comma.
        either = text.marks & int(Marks.COMMA) > 0
        inner = _flags(np.where(either, text.marks & int(~Marks.ENDS), text.marks), marks.shape[1])
        self._utterance_labels = self._labels | {MARKS: inner if readable else coarse_flags(inner)}

    def runs(self, length: int, mode: Mode) -> list[Example]:
        """Each `length` sentences as one example, however long."""
        bounds = [*self._bounds[:-1:length], self._bounds[-1]]
        return [self._example(*span, mode) for span in pairwise(bounds)]

    def live_sentences(self, *, whole: bool) -> list[Example]:
        """Return the sentences that have an end mark, or else those whose speaker was cut off."""
        if not whole and not self._marks_cut_offs:
            return []
        spans = pairwise(self._bounds)
        return [
            self._example(start, end, "transcript")
            for start, end in spans
            if self._has_no_end[end - 1] != whole
        ]

    def mixed(self, size: int, random: Random, *, single_share: float) -> Iterator[Example]:
        """Every sentence once, alone or in a run, in windows of at most `size` units."""
        first = 0
        while first < self.count:
            draw = random.random() - single_share
            count = 1 if draw < 0 else random.randint(*((2, 4) if draw < _SHORT_RUNS else (5, 12)))
            last = min(first + count, self.count)
            start, end = self._bounds[first], self._bounds[last]
            mode: Mode = "utterance" if count == 1 and end - start <= size else "transcript"
            if end - start <= LONGEST_AUTO and random.random() < _AUTO_SHARE:
                mode = "auto"
            elif count > 1 and random.random() < _RAGGED_SHARE:
                # Windows and live captions start and stop in mid-sentence.
                start += random.randrange(min(self._bounds[first + 1] - start, 20)) * (count > 4)
                end -= random.randrange(min(end - start, 10))
            for left in range(start, end, size):
                yield self._example(left, min(left + size, end), mode)
            first = last

    def turns(self, size: int, random: Random, *, share: float) -> Iterator[Example]:
        """Yield a share of the sentences as live speech: half whole, half cut inside a clause."""
        for last in random.sample(range(self.count), round(share * self.count)):
            opening, end = self._bounds[last : last + 2]
            is_whole = not self._has_no_end[end - 1]
            if random.random() < 0.5:
                inside = find_word_interiors(self._keys[opening:end])
                # After a whole clause, the words alone cannot tell whether more will come.
                open_ended = np.flatnonzero(self._labels[MARKS][opening : end - 1, MarkKind.NONE])
                if not (cuts := [at for at in open_ended.tolist() if at not in inside]):
                    continue
                end, is_whole = opening + random.choice(cuts) + 1, False
            elif not is_whole and not self._marks_cut_offs:
                continue
            first = max(last - random.choice(_SENTENCES_BEFORE_AN_END), 0)
            mode = random.choice(_LIVE_MODES) if first == last else "transcript"
            window, labels = self._example(max(self._bounds[first], end - size), end, mode)
            marks, finished = np.array(labels[MARKS]), np.array(labels[TURN_END])
            finished[-1] = not is_whole, is_whole
            # The other modes are for finished text, whose last mark a cut must not teach.
            marks[-1] |= not is_whole and (mode != "transcript" or self._has_no_end[end - 1])
            yield Example(window, {**labels, MARKS: marks, TURN_END: finished})

    def _example(self, start: int, end: int, mode: Mode) -> Example:
        window = Window(self._keys[start:end], {MODE: [MODES.index(mode)] * (end - start)})
        labels = self._utterance_labels if mode == "utterance" else self._labels
        return Example(window, {head: flags[start:end] for head, flags in labels.items()})


def coarse_flags(marks: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Count 、 as a comma, and ！ as a full stop."""
    coarse, finer = marks[:, : len(MarkKind)].copy(), marks[:, len(MarkKind) :]
    coarse[:, MarkKind.COMMA : MarkKind.COMMA + finer.shape[1]] |= finer
    return coarse


def _flags(sets: NDArray[np.uint8], count: int) -> NDArray[np.bool_]:
    return np.unpackbits(sets[:, None], axis=1, count=count, bitorder="little").view(bool)
