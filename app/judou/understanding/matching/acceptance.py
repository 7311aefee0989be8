"""When a match is good enough to replace what was heard.

The limits were chosen on the navigation training set, with each right answer listed and removed. A
wrong place is worse than a misheard one, so a list that lacks the answer must seldom change it.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from judou.text.words import is_personal_name
from judou.understanding.matching.contrasts import Contrast, contrast
from judou.understanding.matching.edits import Mishearing, edits
from judou.understanding.matching.lexicon import Match
from judou.understanding.matching.sounds import ACCENT, ALIKE, HOMOPHONE, UNLIKE
from judou.understanding.matching.spelling import spell

_SIMILAR = 0.5  # the costliest edit that still keeps half of a syllable
_PREFIX = 2  # names of a kind differ at the start: 兰州火车站, 常州火车站
_SHORTEST_WITH_UNLIKE = 8
_RHYME = 0.6  # another initial and another tone
_SHORTEST_WITH_RHYME = 4
SHORT_LIST = 1000


class MatchRule(NamedTuple):
    accepts: Callable[[Match, Sequence[Mishearing]], bool]
    margin: float
    """How much more any other entry must cost."""
    tolerates: Contrast = Contrast.NONE
    least_score: float = 0.7


def _sounds_the_same(_: Match, changes: Sequence[Mishearing]) -> bool:
    return all(edit.cost <= ALIKE for edit in changes)


def _is_strong(match: Match, changes: Sequence[Mishearing], per_character: float = 0.15) -> bool:
    """The more of a name was heard right, the more of it may be wrong."""
    elsewhere = UNLIKE if match.length >= _SHORTEST_WITH_UNLIKE else _SIMILAR
    replaced = [edit for edit in changes if edit.heard and edit.listed]
    return (
        match.cost <= round(per_character * (match.length - _PREFIX), 2)
        and sum(edit.cost > _SIMILAR for edit in changes) <= 1
        and all(edit.cost <= (ALIKE if edit.at < _PREFIX else elsewhere) for edit in replaced)
    )


def _is_likely(match: Match, changes: Sequence[Mishearing]) -> bool:
    """A short list has few names that sound alike by chance, so it may forgive more."""
    return _sounds_the_same(match, changes) or _is_strong(match, changes, 0.275)


def _is_strong_in_short_list(match: Match, changes: Sequence[Mishearing]) -> bool:
    """A name of two characters must keep its tones: 陕西 is not 山西."""
    long_enough = match.length > _PREFIX or match.cost <= round(HOMOPHONE + ACCENT, 2)
    return long_enough and _is_likely(match, changes)


def _is_alike_or_rhymes(match: Match, changes: Sequence[Mishearing]) -> bool:
    """Three characters that were heard right vouch for a fourth that only rhymes."""
    rhymes = len(changes) == 1 and match.cost <= _RHYME and match.length >= _SHORTEST_WITH_RHYME
    return rhymes or _sounds_the_same(match, changes)


def _is_same_wording(match: Match, changes: Sequence[Mishearing]) -> bool:
    """Misheard or clipped. Another word is another meaning: 不走高架 is not 不走高速."""
    clipped = [(edit.at, edit.heard) for edit in changes] == [(0, "")]
    similar = match.score >= 1 - ALIKE and all(edit.cost <= _SIMILAR for edit in changes)
    return clipped or similar


HOMOPHONOUS = MatchRule(_sounds_the_same, margin=0.1)
HINTED = MatchRule(_is_likely, margin=0.1)
CLOSED = MatchRule(_is_same_wording, margin=0.1, least_score=0.6)
STRICT = MatchRule(_is_strong, margin=0.5)
STRICT_SHORT_LIST = MatchRule(_is_strong_in_short_list, margin=0.3)
NEAREST = MatchRule(lambda *_: True, margin=0, tolerates=Contrast.DETAIL, least_score=0.5)


def strict_rule(names: int) -> MatchRule:
    """In a long list, some entry sounds like a short name by chance."""
    return STRICT_SHORT_LIST if names <= SHORT_LIST else STRICT


def term_rule(names: int) -> MatchRule:
    """For running text, whose caller has found the words unlikely as they were heard."""
    return MatchRule(_is_alike_or_rhymes if names <= SHORT_LIST else _sounds_the_same, margin=0.1)


def choose(heard: str, matches: Sequence[Match], rule: MatchRule) -> Match | None:
    """Return the best of some ranked matches, unless it is too weak or another is as good."""
    if matches and not matches[0].cost:
        return _choose_exact(heard, [match for match in matches if not match.cost])
    good = [match for match in matches if match.score >= rule.least_score]
    fitting = _fitting(heard, good, rule.tolerates)
    best, changes, difference = next(fitting, (None, [], Contrast.NONE))
    if not best or not rule.accepts(best, changes):
        return None
    # 王丽 and 王力 sound the same, and a payment to one is not for the other.
    if best.length == _PREFIX and all(is_personal_name(spell(name)) for name in (heard, best.name)):
        return None
    # Of 第一医院 and 第二医院, neither is 医院 by more than a guess.
    margin = max(rule.margin, HOMOPHONE if difference else 0)
    rivals = [
        match
        for match in matches[matches.index(best) + 1 :]
        if round(abs(match.cost - best.cost), 2) < margin and _identity(match) != _identity(best)
    ]
    return None if any(_fitting(heard, rivals, rule.tolerates)) else best


def _fitting(
    heard: str, matches: Sequence[Match], tolerated: Contrast
) -> Iterator[tuple[Match, list[Mishearing], Contrast]]:
    for match in matches:
        changes = edits(spell(heard), spell(match.name))
        if (difference := contrast(heard, match.name, changes)) <= tolerated:
            yield match, changes, difference


def _choose_exact(heard: str, matches: Sequence[Match]) -> Match | None:
    named = [match for match in matches if spell(match.value) == spell(heard)]
    matches = named or matches  # an entry's own name outranks another's alias
    if len({*map(_identity, matches)}) > 1:
        return None
    return max(matches, key=lambda match: match.value == heard)


def _identity(match: Match) -> object:
    return spell(match.value) if match.id is None else (match.id,)
