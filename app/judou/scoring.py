"""The one thing that the pipeline asks of a model."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from judou.text.windows import WindowPlan, plan_windows

Scores: TypeAlias = NDArray[np.float32]
"""Log-probabilities: (units, labels) from a unit-level head, (labels,) from an utterance one."""

HeadScores: TypeAlias = dict[str, Scores]

# These name a punctuator's input and heads, and then a tagger's.
MODE, MARKS, CASES, FLUENCY, TURN_END = "mode", "marks", "cases", "fluency", "turn_end"
NEXT_MARK, WRITTEN_MARK = "next_mark", "written_mark"
BOUNDS, SLOTS, ACTIONS, MEANINGS = "bounds", "slots", "actions", "meanings"
TAGS = "tags"
"""One head of BIO tags, which a tagger may have in place of bounds, slots and actions."""
INTENT, REQUEST_STARTS, REFUSALS = "intent", "request_starts", "refusals"

ASKED_SLOT = "?"
"""The label of a value that answers the dialogue's question, whichever slot was asked for."""

FLUENCY_LABELS = ["keep", "drop"]
TURN_END_LABELS = ["unfinished", "finished"]
"""They are read at the last unit alone."""

REPEAT = "repeat"
"""An input that follows from the units themselves, so that no caller has to give it."""
LONGEST_REPEAT = 8

_TEXTS_AT_ONCE = 1024


class Window(NamedTuple):
    keys: Sequence[str]
    inputs: Mapping[str, Sequence[int]]
    """What else is known at each unit, by name. A model's input that is left out is all zeros."""

    def least_tokens(self) -> int:
        """Count a token for each unit, and the start and end tokens."""
        return len(self.keys) + 2

    def cut(self, start: int, end: int) -> "Window":
        inputs = {name: values[start:end] for name, values in self.inputs.items()}
        return Window(self.keys[start:end], inputs)


Boundaries: TypeAlias = Callable[[Window], Sequence[int]]
"""Where a long text is best handed from one window to the next."""


class Scorer(Protocol):
    @property
    def window_size(self) -> int: ...

    def score(self, windows: Sequence[Window]) -> list[HeadScores]: ...


def score_whole(
    scorer: Scorer, texts: Sequence[Window], boundaries: Boundaries = lambda text: ()
) -> list[HeadScores]:
    """Score texts of any length in one call."""
    size = scorer.window_size
    if all(len(text.keys) <= size for text in texts):
        return scorer.score(texts)
    plans = [plan_windows(len(text.keys), size, boundaries(text)) for text in texts]
    windows = [
        text.cut(plan.start, plan.end)
        for text, text_plans in zip(texts, plans, strict=True)
        for plan in text_plans
    ]
    scores = iter(scorer.score(windows))
    parts = [[next(scores) for _ in text_plans] for text_plans in plans]
    return [
        {head: _join([each[head] for each in text_parts], text_plans) for head in text_parts[0]}
        for text_parts, text_plans in zip(parts, plans, strict=True)
    ]


def score_in_chunks(
    scorer: Scorer, texts: Iterator[Window], boundaries: Boundaries = lambda text: ()
) -> Iterator[list[HeadScores]]:
    """Bounds the memory for very many short lines, if each chunk is let go once it is read."""
    while chunk := [*islice(texts, _TEXTS_AT_ONCE)]:
        yield score_whole(scorer, chunk, boundaries)


def repeat_distances(keys: Sequence[str]) -> list[int]:
    """Return how far ahead each unit comes again, or 0 if not soon. 这个这个好 gives 2 2 0 0 0."""
    distances = [0] * len(keys)
    seen: dict[str, int] = {}
    for index, key in enumerate(keys):
        earlier = seen.get(key)
        if earlier is not None and index - earlier <= LONGEST_REPEAT:
            distances[earlier] = index - earlier
        seen[key] = index
    return distances


def _join(parts: list[Scores], plans: list[WindowPlan]) -> Scores:
    """Each unit has one window's scores, and the utterance the mean of their probabilities."""
    if parts[0].ndim == 1:
        mean: Scores = np.logaddexp.reduce(parts) - np.log(len(parts), dtype=np.float32)
        return mean
    pairs = zip(parts, plans, strict=True)
    return np.concatenate(
        [part[start - base : end - base] for part, (base, _, start, end) in pairs]
    )
