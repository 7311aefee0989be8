"""The places in a result that an editor should look at."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import exp

import numpy as np

from judou.punctuation.choice import normalise
from judou.punctuation.fluency import consecutive
from judou.punctuation.marked import MarkedPassage
from judou.punctuation.parsing import ParsedRequest
from judou.punctuation.rendering import rewrite
from judou.results import Doubt, Punctuated
from judou.scoring import FLUENCY_LABELS
from judou.text.hallucinations import find_hallucinations
from judou.text.marks import MarkKind

_SURE = 0.98  # On validation text, a tenth to a fifth of all places are less sure than this.
_HALLUCINATED = 0.9  # No model scores a loop or a credit, so this is nominal.
_CONTEXT = 10  # So many characters are shown on either side.
_LONGEST_SHOWN = 60
_DROP = FLUENCY_LABELS.index("drop")

_Place = tuple[str, float, int, int]
"""A doubt's kind, confidence, start and end."""


@dataclass(slots=True, kw_only=True)
class Reviewed(Punctuated):
    doubts: list[Doubt]


def review(
    parsed: ParsedRequest, passages: Sequence[MarkedPassage], result: Punctuated
) -> Reviewed:
    chance = _HALLUCINATED if parsed.request.fluent else 1 - _HALLUCINATED
    places: list[_Place] = [
        (kind, chance, start, end) for start, end, kind in find_hallucinations(parsed.speech)
    ]
    for marked in passages:
        scores = marked.scores if marked.weighed is None else normalise(marked.weighed)
        breaks = (1 - np.exp(scores[:, MarkKind.NONE])).tolist()
        places += [*_marks(marked, breaks), *_edits(parsed.text, marked, breaks)]
    fields = {name: getattr(result, name) for name in Punctuated.__dataclass_fields__}
    return Reviewed(**fields, doubts=[_describe(parsed, result, place) for place in places])


def _marks(marked: MarkedPassage, breaks: Sequence[float]) -> Iterator[_Place]:
    passage, kinds = marked.passage, marked.kinds()
    for index, end in enumerate(passage.ends[:-1]):
        is_open = passage.gaps[index].mark_at is not None or index in marked.lifted
        chance = breaks[index] if kinds[index] else 1 - breaks[index]
        if is_open and chance < _SURE and marked.dropped.isdisjoint((index, index + 1)):
            yield "mark" if kinds[index] else "missing_mark", chance, end, end


def _edits(text: str, marked: MarkedPassage, breaks: Sequence[float]) -> Iterator[_Place]:
    starts, ends = marked.passage.starts, marked.passage.ends
    for start, end, new in ((edit.start, edit.end, edit.text) for edit in marked.edits):
        if any(map(str.isdigit, new)) and not any(map(str.isdigit, text[start:end])):
            # A break inside it would make it two numbers.
            inside = [breaks[index] for index in marked.passage.gaps_within(start, end)]
            yield "figure", min(1 - max(inside, default=0), _SURE), start, end
    for units, _, score in marked.terms:
        if score < 1:
            yield "correction", score, starts[units[0]], ends[units[-1]]
    if marked.fluency is not None:
        for run in consecutive(sorted(marked.dropped - marked.hallucinated)):
            chance = exp(marked.fluency[run.start : run.stop, _DROP].min())
            yield "deletion", chance, starts[run[0]], ends[run[-1]]


def _describe(parsed: ParsedRequest, result: Punctuated, place: _Place) -> Doubt:
    (kind, confidence, start, end), text, edits = place, parsed.text, result.edits or []
    left, right = max(start - _CONTEXT, 0), min(end, start + _LONGEST_SHOWN) + _CONTEXT
    # An edit is shown whole or not at all, so the text must not start or end inside one.
    first = bisect_right(edits, left, key=lambda edit: edit.end)
    if cut := edits[first : bisect_left(edits, right, key=lambda edit: edit.start)]:
        left, right = min(left, cut[0].start), max(right, cut[-1].end)
    shown = rewrite(text, result.marks, edits, left, min(right, len(text)))
    doubt = Doubt(kind, round(confidence, 4), shown, start, end, text[start:end] or None)
    # A mark has the times of the word before it.
    doubt.start_time, doubt.end_time = parsed.times(min(start, end - 1), end)
    return doubt
