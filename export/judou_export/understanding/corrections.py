"""Turns in which the speaker corrects a value, refuses a value or a request, or only answers.

Few users write such examples, yet every dialogue has them. So they are made from the domain's own
turns, by putting a value into a written reply or one of the frames in `phrases/common.toml`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random

import regex

from judou.text.units import unit_keys
from judou.understanding.tags import DENY, Span
from judou_export.corpora.turns import Request
from judou_export.understanding.tagged import UNLABELLED, Tagged, Value, join
from judou_export.understanding.templates import Templates

_PIECE = regex.compile(r"\{(\w+)\}|([^{}，]+)|，")
_MEASURE_WORDS = frozenset(unit_keys("個位人度號張份杯間歲層樓次天晚分"))
_LEAD_REPEATED = 0.3
_LONGEST_LEAD = 2
_LEAST_SHARE_OF_AN_ANSWER = 0.6


class Corrector:
    def __init__(
        self,
        templates: Templates,
        other_value: Callable[[str, Value, Random], Value | None],
        own_turns: Iterable[Tagged],
        written_answers: Sequence[Tagged] = (),
    ) -> None:
        """`other_value` draws a value of a slot that differs from the one given."""
        self._templates, self._other_value = templates, other_value
        self._written_answers = written_answers
        self._answer_intents = [turn.intent for turn in own_turns if _is_answer(turn)]

    def correct(self, turn: Tagged, random: Random) -> list[Tagged]:
        """Say another value and take it back, within the turn: 七点叫我不对八点."""
        return self._minimal_pair("<frame.correction>", turn, random)

    def negate(self, turn: Tagged, random: Random) -> list[Tagged]:
        """Refuse a value, without the rest of the turn: 不是二十度是二十三度."""
        return self._minimal_pair("<frame.refusal>", self._as_answer(turn, random), random)

    def answer(self, turn: Tagged, random: Random) -> list[Tagged]:
        """Give a value alone, as if it had been asked for: 八点吧."""
        return self._minimal_pair("<frame.answer>", self._as_answer(turn, random), random)

    def choose(self, turn: Tagged, random: Random) -> list[Tagged]:
        """Put the turn's value, and others of its slot, into a written reply to a question."""
        span, reply = random.choice(turn.spans), random.choice(self._written_answers)
        value = turn.value(span)
        reply = reply.with_values(lambda _: self._other_value(span.slot, value, random) or value)
        spans = [each._replace(slot=span.slot) for each in reply.spans]
        intent = self._as_answer(turn, random).intent
        return [reply._replace(spans=(*spans,), asked=span.slot).asking(intent)]

    def refuse(self, turn: Tagged, random: Random) -> Tagged:
        """Refuse a whole request: 先别挂失."""
        first = turn.spans[0].first if turn.spans else len(turn.keys) // 2
        # A turn's first words are often 我要 or 帮我, which a refusal leaves out.
        request = _cut(turn, random.randint(0, min(first, _LONGEST_LEAD)), len(turn.keys))
        frame = self._templates.write("<frame.refused_request>", random)
        refused = _fill(frame, {"request": request})
        spans = [span._replace(action=DENY) for span in refused.spans]
        return refused._replace(spans=(*spans,), requests=(Request(0, turn.intent, True),))

    def _as_answer(self, turn: Tagged, random: Random) -> Tagged:
        """Give the turn the intent that the domain's own bare answers have, if it has any."""
        return turn.asking(random.choice(self._answer_intents or [turn.intent]))

    def _minimal_pair(self, frames: str, turn: Tagged, random: Random) -> list[Tagged]:
        """Fill one frame twice, with the values exchanged, so that only the frame gives it away."""
        if not can_be_corrected(turn):
            return []
        span = random.choice(turn.spans)
        said = turn.value(span)
        if not (other := self._other_value(span.slot, said, random)):
            return []
        frame = self._templates.write(frames, random)
        start, end = _phrase_around(turn, span, random)
        lead, measure = turn.keys[start : span.first], turn.keys[span.last + 1 : end]

        def phrase(action: str, value: Value) -> Tagged:
            labelled = Span(action, span.slot, len(lead), len(lead) + len(value) - 1)
            return Tagged((*lead, *value, *measure), (labelled,))

        rest = {"before": _cut(turn, 0, start), "after": _cut(turn, end, len(turn.keys))}
        pair = [
            _fill(frame, rest | {"old": phrase(DENY, old), "new": phrase(span.action, new)})
            for old, new in ((other, said), (said, other))
        ]
        return [each.asking(turn.intent) for each in pair]


def can_be_corrected(turn: Tagged) -> bool:
    """Return whether the turn is one request with values, all labelled and none refused."""
    is_plain = all(span.action != DENY and span.slot != UNLABELLED for span in turn.spans)
    return is_plain and bool(turn.spans) and len(turn.requests) == 1 and turn.asked is None


def _is_answer(turn: Tagged) -> bool:
    return len(turn.spans) == 1 and (
        len(turn.value(turn.spans[0])) >= _LEAST_SHARE_OF_AN_ANSWER * len(turn.keys)
    )


def _phrase_around(turn: Tagged, span: Span, random: Random) -> tuple[int, int]:
    """Return the units that are said again with a value: its measure word, and perhaps a verb."""
    labelled = {at for each in turn.spans for at in range(each.first, each.last + 1)}
    start, end = span.first, span.last + 1
    if random.random() < _LEAD_REPEATED:
        while start > max(span.first - _LONGEST_LEAD, 0) and start - 1 not in labelled:
            start -= 1
    while end < len(turn.keys) and turn.keys[end] in _MEASURE_WORDS and end not in labelled:
        end += 1
    return start, end


def _cut(turn: Tagged, start: int, end: int) -> Tagged:
    spans = [span for span in turn.spans if start <= span.first < end]
    moved = [span._replace(first=span.first - start, last=span.last - start) for span in spans]
    return Tagged(turn.keys[start:end], tuple(moved))


def _fill(frame: str, parts: Mapping[str, Tagged]) -> Tagged:
    pieces, pauses, length = [], [], 0
    for name, words in _PIECE.findall(frame):
        pieces.append(parts[name] if name else Tagged(unit_keys(words), ()))
        length += len(pieces[-1].keys)
        if not name and not words:
            pauses.append(length - 1)
    return join(pieces)._replace(pauses=tuple(pauses))
