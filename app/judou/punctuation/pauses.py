"""What the times of words say about marks.

A long silence makes a mark likelier. How much likelier depends on the speaker and on the
recogniser, which may even stretch each word up to the next. So the weights start from a rule of
thumb, and are fitted to each recording as it grows. That needs no labels: the model's own
probabilities show which delays come with marks.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from judou.punctuation.choice import normalise
from judou.scoring import Scores
from judou.text.marks import MarkKind
from judou.text.passages import Passage
from judou.text.syllables import count_syllables
from judou.text.timed_text import Pause, TimedText

_SHORTEST_PAUSE = 0.3  # Fluent speech has gaps of up to about so many seconds.
_LONGEST_PAUSE = 2.0
_EVIDENCE_PER_SECOND = np.array([0, 3, 6, 6], np.float32)  # These are log-odds, by `MarkKind`.

# Delays fall into bands with these edges, in seconds. The band before them is for inside a word.
_EDGES = (-np.inf, 0.05, 0.15, 0.3, 0.5, 0.8, 1.3)
_LONGEST_WORD = 4  # A "word" of more units is a phrase, whose pace says nothing about its end.
# A Latin word in Chinese speech is said slowly or spelt out, so its length is given this slack.
_FOREIGN_SLACK, _LONGEST_ACRONYM = 2, 4
_HALF_TRUST = 30  # With so many observations, a fitted weight counts as much as the rule of thumb.
_SMOOTHING = 5
_ROUNDS = 8

Tally: TypeAlias = NDArray[np.float64]
"""How many units of each band are followed by each `MarkKind`, in expectation."""

EMPTY_TALLY: Tally = np.zeros((len(_EDGES) + 1, len(MarkKind)))


class Timing(NamedTuple):
    """What was heard after each unit of a passage."""

    silences: NDArray[np.float32]
    bands: NDArray[np.intp]


class _Word(NamedTuple):
    last_unit: int
    pause: Pause
    syllables: float
    """The most syllables that it may have taken, or 0 for a phrase."""


def time_passages(speech: TimedText) -> list[Timing]:
    """Return the timing of each passage.

    A word's delay is how much later the next word starts than the recording's usual pace predicts.
    """
    words_by_passage = [list(_words(speech, passage)) for passage in speech.passages]
    paces = [
        word.pause.since_onset / word.syllables
        for words in words_by_passage
        for word in words
        if word.pause.since_onset and word.syllables
    ]
    pace = median(paces) if paces else 0
    timings = []
    for passage, words in zip(speech.passages, words_by_passage, strict=True):
        delays = [
            max(pause.seconds, pause.since_onset - pace * syllables if syllables else 0)
            for _, pause, syllables in words
        ]
        length, last_units = len(passage.keys), [word.last_unit for word in words]
        timing = Timing(np.zeros(length, np.float32), np.zeros(length, np.intp))
        timing.silences[last_units] = [min(word.pause.seconds, _LONGEST_PAUSE) for word in words]
        timing.bands[last_units] = np.digitize(delays, _EDGES)
        timings.append(timing)
    return timings


def _words(speech: TimedText, passage: Passage) -> Iterator[_Word]:
    pauses = speech.pauses_in(passage)
    in_chinese = passage.has_han(range(len(passage.keys)))

    def most_syllables(index: int) -> float:
        written = passage.speech[passage.starts[index] : passage.ends[index]]
        if not in_chinese or passage.is_han(index):
            return count_syllables(written)
        return _FOREIGN_SLACK * max(count_syllables(written), min(len(written), _LONGEST_ACRONYM))

    for before, last in pairwise([-1, *pauses]):
        units = range(before + 1, last + 1)
        syllables = sum(map(most_syllables, units)) if len(units) <= _LONGEST_WORD else 0
        yield _Word(last, pauses[last], syllables)


def fit_tally(scores: Sequence[Scores], timings: Sequence[Timing]) -> Tally:
    """Fit the weights of a whole recording, by expectation maximisation.

    The last unit of a passage is left out, since the times do not say what follows it.
    """
    joined = np.concatenate([passage_scores[:-1] for passage_scores in scores])
    timing = Timing(
        np.concatenate([each.silences[:-1] for each in timings]),
        np.concatenate([each.bands[:-1] for each in timings]),
    )
    tally = EMPTY_TALLY
    for _ in range(_ROUNDS):
        tally = count_bands(weigh_pauses(joined, timing, tally), timing.bands)
    return tally


def count_bands(scores: Scores, bands: NDArray[np.intp]) -> Tally:
    chances = np.exp(scores).T
    return np.stack([np.bincount(bands, kind, len(EMPTY_TALLY)) for kind in chances], axis=1)


def weigh_pauses(scores: Scores, timing: Timing, tally: Tally) -> Scores:
    """Return the scores by `MarkKind`, given the times as well as the words."""
    excess = np.maximum(timing.silences - _SHORTEST_PAUSE, 0)
    evidence = excess[:, None] * _EVIDENCE_PER_SECOND
    if tally.any():
        fitted, trust = _fitted_evidence(tally)
        correction = trust[timing.bands] * (fitted[timing.bands] - evidence)
        correction[-1] *= timing.bands[-1] > 0  # A passage does not end inside a word.
        evidence += correction
    return normalise(scores + evidence)


def _fitted_evidence(tally: Tally) -> tuple[Tally, Tally]:
    """Return the log-odds that each band gives each kind, and how far to trust each band."""
    counts = tally.copy()
    counts[:, MarkKind.PERIOD :] = tally[:, MarkKind.PERIOD :].sum(axis=1, keepdims=True)
    in_band, marks = tally.sum(axis=1, keepdims=True), tally[:, MarkKind.COMMA :].sum()
    counts += _SMOOTHING * (in_band + 1) / (in_band + 1).sum()
    likelihoods = np.log(counts / counts.sum(axis=0))
    trust = in_band / (in_band + _HALF_TRUST) * marks / (marks + _HALF_TRUST)
    return likelihoods - likelihoods[:, [MarkKind.NONE]], trust
