"""Choosing the mark after each unit."""

from collections.abc import Collection, Mapping, Sequence
from itertools import compress

import numpy as np

from judou.scoring import Scores
from judou.text.gaps import EMPTY_GAP, Gap
from judou.text.marks import FINER_MARKS, KIND_LABELS, MARK_LABELS, SENTENCE_ENDS, MarkKind
from judou.text.words import find_word_interiors

# These were chosen on validation data. A writer does put a mark inside a dictionary's word now and
# then, as in 好，多谢, so it is only held back.
_INSIDE_A_WORD = 3  # This is in log-odds.
_AT_A_SPACE, _BESIDE_A_SPACE = 20, 4  # These are too.
_NEAR = 3  # So many units on either side of a space are beside it.
_USUAL_SENTENCE = 30  # This is in units.
_RUN_ON = 0.07  # Each further unit adds these log-odds to a sentence end, against a comma.


def bias_vector(biases: Mapping[str, float]) -> Scores:
    return np.array([biases.get(label, 0.0) for label in KIND_LABELS], np.float32)


def coarse_scores(scores: Scores) -> Scores:
    """Give the probability of 、 to the comma, and that of ！ to the full stop."""
    if scores.shape[1] == len(MarkKind):
        return scores
    coarse = scores[:, : len(MarkKind)].copy()
    shared = coarse[:, MarkKind.COMMA : MarkKind.PERIOD + 1]
    np.logaddexp(shared, scores[:, len(MarkKind) :], out=shared)
    return coarse


def weigh_words(scores: Scores, keys: Sequence[str]) -> Scores:
    """Make every mark less likely inside a dictionary word or an idiom."""
    return hold_back(scores, find_word_interiors(keys), _INSIDE_A_WORD)


def weigh_spaces(scores: Scores, spaces: Collection[int]) -> Scores:
    """Move marks to the spaces that stand for pauses. The model, which sees none, may just miss."""
    near = {index + step for index in spaces for step in range(-_NEAR, _NEAR + 1)}
    beside = {index for index in near.difference(spaces) if 0 <= index < len(scores) - 1}
    return normalise(hold_back(hold_back(scores, beside, _BESIDE_A_SPACE), spaces, -_AT_A_SPACE))


def normalise(scores: Scores) -> Scores:
    normalised: Scores = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
    return normalised


def hold_back(scores: Scores, units: Collection[int], log_odds: float) -> Scores:
    if units:
        held = np.zeros(scores.shape, np.float32)
        held[[*units], 1:] = log_odds
        return scores - held
    return scores


def choose_kinds(
    scores: Scores,
    bias: Scores,
    *,
    final: bool,
    paused: bool = False,
    gaps: Sequence[Gap] = (),
    sentence_length: int = 0,
) -> list[int]:
    """Pick the `MarkKind` to insert after each unit, where its gap in `gaps` has room for one.

    Finished speech ends a sentence. Unfinished speech has no last mark, unless it has paused. The
    longer a sentence has run, counting `sentence_length` units before these, the sooner a comma
    gives way to its end.
    """
    biased = scores + bias
    kinds: list[int] = biased.argmax(axis=1).tolist()
    if kinds and final and kinds[-1] < MarkKind.PERIOD:
        kinds[-1] = MarkKind.PERIOD + int(biased[-1, MarkKind.PERIOD :].argmax())
    elif kinds and not final and not paused:
        kinds[-1] = MarkKind.NONE

    units = range(len(kinds))
    written = [index for index, gap in enumerate(gaps) if gap.written in SENTENCE_ENDS]
    last_end = -1 - sentence_length
    for index in sorted({*compress(units, kinds), *written}):
        gap = gaps[index] if gaps else EMPTY_GAP
        if gap.mark_at is None:
            kinds[index] = MarkKind.NONE
        elif kinds[index] == MarkKind.COMMA and index - last_end > _USUAL_SENTENCE:
            _, comma, period, question = biased[index].tolist()
            if max(period, question) + _RUN_ON * (index - last_end - _USUAL_SENTENCE) > comma:
                kinds[index] = MarkKind.PERIOD if period >= question else MarkKind.QUESTION
        if max(kinds[index], gap.written) >= MarkKind.PERIOD:
            last_end = index
    return kinds


def prefer_finer(scores: Scores, kinds: Sequence[int], biases: Mapping[str, float]) -> set[int]:
    """Return the units whose mark is likelier to be one of the finer labels in `biases`."""
    finer: set[int] = set()
    for label, bias in biases.items():
        kind = FINER_MARKS[label]
        likelier = scores[:, MARK_LABELS.index(label)] + bias > scores[:, kind]
        finer.update(np.flatnonzero(likelier & np.equal(kinds, kind)).tolist())
    return finer
