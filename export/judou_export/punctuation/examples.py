"""Cutting a stream of sentences into the kinds of text that each mode will meet."""

from collections.abc import Iterator, Sequence
from random import Random

from judou.scoring import MARKS, MODE, Window
from judou.text.modes import MODES, Mode
from judou_export.punctuation.sentences import Labelled, join
from judou_export.task import Example

_SHORT_RUNS = 0.12  # a share of the examples; those neither single nor short are long runs


def example(text: Labelled, mode: Mode) -> Example:
    return Example(
        Window(text.keys, {MODE: [MODES.index(mode)] * len(text.keys)}), {MARKS: text.labels}
    )


def cut_examples(
    sentences: Sequence[Labelled], size: int, random: Random, *, single_share: float
) -> Iterator[Example]:
    """`auto` sees every kind of text, so it learns to tell them apart."""
    position = 0
    while position < len(sentences):
        draw = random.random()
        mode: Mode
        if draw < single_share:
            count, mode = 1, "auto" if random.random() < 0.5 else "utterance"
        elif draw < single_share + _SHORT_RUNS:
            count, mode = random.randint(2, 4), "auto" if random.random() < 0.35 else "transcript"
        else:
            count, mode = random.randint(5, 12), "auto" if random.random() < 0.35 else "transcript"
        keys, labels = join(sentences[position : position + count])
        position += count
        # Windows and live captions start and stop in mid-sentence.
        ragged = mode == "transcript" and random.random() < 0.5
        first = random.randrange(min(6, len(keys))) if ragged and count > 4 else 0
        last = len(keys) - (random.randrange(min(10, len(keys) - first)) if ragged else 0)
        for start in range(first, last, size):
            end = min(start + size, last)
            piece = Labelled(keys[start:end], labels[start:end])
            yield example(piece, mode if len(keys) <= size else "transcript")
