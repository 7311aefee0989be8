"""Reading a bare reply as the value that the dialogue has just asked for."""

from collections.abc import Sequence, Set
from itertools import product

import numpy as np

from judou.scoring import Scores
from judou.text.passages import Passage
from judou.text.units import unit_keys
from judou.understanding.matching.lexicon import LONGEST_INEXACT
from judou.understanding.matching.sounds import ALIKE
from judou.understanding.resolution import Resolver, heard_in
from judou.understanding.tags import Span

_FILLER_WORDS = (
    "唔該晒 唔該你 唔該 麻煩你 麻煩 謝謝 多謝 不如 還是 那個 嗰個 嗰度 那裏 那邊 好的 "
    "我說 我話 我講 我在 我喺 在 喺 叫 "
    "嗯 呃 哦 噢 啊 誒 喂 咁 那 就 是 係 請 好 吧 啦 吖 喇 囉 喎 唄 嘛 呢 先 了 "
    "please thanks um uh er ok okay"
)
_FILLERS = [unit_keys(word) for word in _FILLER_WORDS.split()]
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
    """The spans of a passage that is a bare value, and perhaps commands after it. Otherwise None.

    A word such as "from" or "not" says more than the question did, so the tagger's reading stands.
    """
    is_command = {span: _is_command(passage, span, resolver, expect) for span in spans}
    commands = [span for span in spans if is_command[span]]
    names = [span for span in spans if not is_command[span]]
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
    """A closed wording or a typed value, unless another slot of that type was asked for."""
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
    """The first and last unit, as more and more fillers are left off either end."""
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
