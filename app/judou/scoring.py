"""The one thing that the pipeline asks of a model."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from judou.text.windows import plan_windows

Scores: TypeAlias = NDArray[np.float32]
"""Log-probabilities of shape (units, labels)."""

CUE_COUNT = 4


class Window(NamedTuple):
    keys: Sequence[str]
    cues: Sequence[int]
    """What else is known at each unit: the mode for a punctuator, the next mark for a tagger."""


class Scorer(Protocol):
    @property
    def window_size(self) -> int: ...

    def score(self, windows: Sequence[Window]) -> list[Scores]: ...


def score_whole(
    scorer: Scorer, texts: Sequence[Window], cut_after: Collection[int] = ()
) -> list[Scores]:
    """Score texts of any length in one call, preferring to cut long ones after certain cues."""
    size = scorer.window_size
    if all(len(text.keys) <= size for text in texts):
        return scorer.score(texts)
    plans = [
        plan_windows(len(cues), size, [at + 1 for at, cue in enumerate(cues) if cue in cut_after])
        for _, cues in texts
    ]
    windows = [
        Window(text.keys[plan.start : plan.end], text.cues[plan.start : plan.end])
        for text, text_plans in zip(texts, plans, strict=True)
        for plan in text_plans
    ]
    scores = iter(scorer.score(windows))
    return [
        np.concatenate([next(scores)[start - base : end - base] for base, _, start, end in kept])
        for kept in plans
    ]


def score_groups(
    scorer: Scorer, groups: Sequence[Sequence[Window]], cut_after: Collection[int] = ()
) -> list[list[Scores]]:
    """Score several requests' passages together, and hand each request its own."""
    scores = iter(score_whole(scorer, [text for group in groups for text in group], cut_after))
    return [[next(scores) for _ in group] for group in groups]
