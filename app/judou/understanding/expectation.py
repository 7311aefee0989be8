"""Reading a reply as the value that the dialogue has just asked for."""

from collections.abc import Sequence, Set
from itertools import product

import numpy as np

from judou.scoring import Scores
from judou.text.function_words import FILLERS
from judou.text.passages import Passage
from judou.text.units import unit_keys
from judou.understanding.listed_names import spell_passage
from judou.understanding.matching.lexicon import LONGEST_INEXACT
from judou.understanding.matching.sounds import ALIKE
from judou.understanding.resolution import Resolver, heard_in
from judou.understanding.tags import DENY, Span
from judou.understanding.typed_spans import complete_values
from judou.values.finding import find_values

_AROUND_ANSWERS = (
    "那個 嗰個 嗰度 那裏 那邊 那 好的 我說 我話 我講 我在 我喺 在 喺 "
    "叫 大概 大約 左右 就行 就得 呢 先"
)
_FILLERS = [unit_keys(word) for word in (*_AROUND_ANSWERS.split(), *FILLERS)]
_MOST_FILLERS = 4  # at each end
_CONVERSATIONAL = frozenset(
    unit_keys("不唔沒冇無未別我你嗎麼咩乜")
)  # rare in names, common in talk

# The least chance, by the tagger, that each unit of an unlisted answer is in some value.
_LEAST_CHANCE = 0.02
_LEAST_CHANCE_IF_CONVERSATIONAL = 0.5
_LEAST_SHARE_OF_BEST = 0.03


def read_as_answer(
    passage: Passage,
    scores: Scores,
    spans: Sequence[Span],
    resolver: Resolver,
    expect: Set[str],
) -> list[Span] | None:
    """Return the spans of a passage that only answers the question, or else None.

    A word such as "from" says more than the question did, so the tagger's reading then stands.
    """
    commands = [span for span in spans if _is_command(passage, span, resolver, expect)]
    return (
        _read_typed_value(passage, scores, spans, resolver, expect)
        or _read_choice(passage, commands, resolver)
        or _read_bare_value(passage, scores, spans, commands, resolver, expect)
    )


def _read_typed_value(
    passage: Passage, scores: Scores, spans: Sequence[Span], resolver: Resolver, expect: Set[str]
) -> list[Span] | None:
    """Read a reply that is one time, number or amount, whatever the tagger made of it."""
    domain = resolver.domain
    kinds = [domain.plain_kinds[slot] for slot in sorted(expect) if slot in domain.types]
    if not kinds or len(scores) > LONGEST_INEXACT:
        return None
    kinds.sort(key=lambda kind: -scores[:, kind.begin].max())
    stretches = _without_fillers(passage.keys)
    for action, slot, *_ in kinds:
        for _, start, stop in find_values(passage.keys, [domain.types[slot]]):
            if (start, stop - 1) in stretches:
                # The tagger may leave a measure word out, as its training turns do.
                pieces = [Span(action, slot, span.first, span.last) for span in spans]
                whole = Span(action, slot, start, stop - 1)
                inside = [piece for piece in pieces if start <= piece.first <= piece.last < stop]
                return complete_values(passage, inside or [whole], resolver)
    return None


def _read_choice(passage: Passage, commands: Sequence[Span], resolver: Resolver) -> list[Span]:
    """Read a reply that chooses or refuses entries of the hints, by any part of their names."""
    if not resolver.choices or len(passage.keys) > LONGEST_INEXACT:
        return []
    pieces, spelling, offsets = spell_passage(passage)
    units = dict(zip(offsets, [*(piece.start for piece in pieces), len(passage.keys)], strict=True))
    offset_of = {unit: offset for offset, unit in units.items()}
    passed_over = {
        offset_of[span.first]: offset_of[span.last + 1]
        for span in commands
        if {span.first, span.last + 1} <= offset_of.keys()
    }
    for slot, choices in resolver.choices.items():
        mentions = choices.mentions(spelling, passed_over)
        if mentions and all(start in units and end in units for start, end, _ in mentions):
            action = resolver.domain.plain_kinds[slot].action
            chosen = [
                Span(DENY if refused else action, slot, units[start], units[end] - 1)
                for start, end, refused in mentions
            ]
            apart = [span for span in commands if not any(map(span.overlaps, chosen))]
            return sorted([*chosen, *apart], key=lambda span: span.first)
    return []


def _read_bare_value(
    passage: Passage,
    scores: Scores,
    spans: Sequence[Span],
    commands: Sequence[Span],
    resolver: Resolver,
    expect: Set[str],
) -> list[Span] | None:
    """Read a reply that is one value, and perhaps commands after it."""
    names = [span for span in spans if span not in commands]
    end = commands[0].first if commands else len(scores)
    if not 0 < end <= LONGEST_INEXACT or any(span.last >= end for span in names):
        return None
    chances = 1 - np.exp(scores[:end, resolver.domain.outside])
    keys = passage.keys[:end]
    # Names have such characters too (酒吧, 那曲), so a filler is what the tagger also sets apart.
    first, last = _without_fillers(tuple(np.where(chances < chances.max() / 2, keys, "")))[-1]
    kinds = [kind for slot, kind in resolver.domain.plain_kinds.items() if slot in expect]
    kinds.sort(key=lambda kind: -scores[first, kind.begin])
    for stretch, (action, slot, *_) in product(_without_fillers(keys), kinds):
        heard = heard_in(passage, *stretch)
        if stretch == (first, last) or resolver.listed_in(slot, heard):
            match = resolver.resolve(slot, heard).match
            # A looser match of a name could take in a word such as "from".
            if match and (match.cost <= ALIKE or slot not in resolver.domain.open_slots):
                return [Span(action, slot, *stretch, match.score), *commands]
    own = slice(first, last + 1)
    if any(span.slot in expect for span in names) or not _is_name(keys[own], chances[own]):
        return None
    for action, slot, *_ in kinds:
        if slot in resolver.domain.open_slots:
            return [Span(action, slot, first, last, float(chances[own].mean())), *commands]
    return None


def _is_command(passage: Passage, span: Span, resolver: Resolver, expect: Set[str]) -> bool:
    """Return whether a span is a closed wording or a typed value, and so no name.

    A typed value does not count if another slot of its type was asked for.
    """
    types = resolver.domain.types
    if (
        span.slot not in expect
        and span.slot in types
        and types[span.slot] in map(types.get, expect)
    ):
        return False
    return span.slot not in resolver.domain.open_slots and bool(
        resolver.resolve(span.slot, heard_in(passage, span.first, span.last)).match
    )


def _without_fillers(keys: tuple[str, ...]) -> list[tuple[int, int]]:
    """List the first and last unit as more and more fillers are left off either end."""
    firsts, ends = [0], [len(keys)]
    for _ in range(_MOST_FILLERS):
        after, before = keys[firsts[-1] :], keys[: ends[-1]]
        firsts += [firsts[-1] + len(f) for f in _FILLERS if after[: len(f)] == f][:1]
        ends += [ends[-1] - len(f) for f in _FILLERS if before[-len(f) :] == f][:1]
    return [(first, end - 1) for first, end in product(firsts, ends) if first < end]


def _is_name(keys: tuple[str, ...], chances: Scores) -> bool:
    conversational = not _CONVERSATIONAL.isdisjoint(keys) or keys in _FILLERS
    least = _LEAST_CHANCE_IF_CONVERSATIONAL if conversational else _LEAST_CHANCE
    return bool(chances.min() >= max(least, _LEAST_SHARE_OF_BEST * chances.max()))
