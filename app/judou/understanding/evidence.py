"""When a match is good enough to replace what was heard.

The limits were chosen on the navigation training set, with each right answer listed and removed.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from judou.understanding.matching.contrasts import Contrast, contrast
from judou.understanding.matching.edits import Edit, edits
from judou.understanding.matching.lexicon import Match
from judou.understanding.matching.sounds import ACCENT, ALIKE, HOMOPHONE, UNLIKE
from judou.understanding.matching.spelling import spell

_SIMILAR = 0.5  # the dearest edit that still keeps half of a syllable
_HEAD = 2  # names of a kind differ at the start: 南京火车站, 南昌火车站
_SHORTEST_WITH_UNLIKE = 8
_FEW = 1000


class Standard(NamedTuple):
    accepts: Callable[[Match, Sequence[Edit]], bool]
    lead: float
    """How much more any other entry must cost."""
    tolerates: Contrast = Contrast.NONE
    least_score: float = 0.7


def _sounds_the_same(_: Match, changes: Sequence[Edit]) -> bool:
    return all(edit.cost <= ALIKE for edit in changes)


def _is_strong(
    match: Match, changes: Sequence[Edit], per_character: float = 0.35, at_head: float = _SIMILAR
) -> bool:
    """The more of a name was heard right, the more of it may be wrong."""
    elsewhere = UNLIKE if match.length >= _SHORTEST_WITH_UNLIKE else _SIMILAR
    replaced = [edit for edit in changes if edit.heard and edit.listed]
    return (
        match.cost <= round(per_character * (match.length - _HEAD), 2)
        and sum(edit.cost > _SIMILAR for edit in changes) <= 1
        and all(edit.cost <= (at_head if edit.at < _HEAD else elsewhere) for edit in replaced)
    )


def _is_likely(match: Match, changes: Sequence[Edit]) -> bool:
    """A short list has few chance homophones, but no rivals to show that an ending is common."""
    return _sounds_the_same(match, changes) or _is_strong(match, changes, 0.275, at_head=ALIKE)


def _is_strong_among_few(match: Match, changes: Sequence[Edit]) -> bool:
    """A name of two characters must keep its tones: 陕西 is not 山西."""
    long_enough = match.length > _HEAD or match.cost <= round(HOMOPHONE + ACCENT, 2)
    return long_enough and _is_likely(match, changes)


def _is_same_wording(match: Match, changes: Sequence[Edit]) -> bool:
    """Misheard or clipped. Another word is another meaning: 不走高架 is not 不走高速."""
    clipped = [(edit.at, edit.heard) for edit in changes] == [(0, "")]
    similar = match.score >= 1 - ALIKE and all(edit.cost <= _SIMILAR for edit in changes)
    return clipped or similar


HOMOPHONOUS = Standard(_sounds_the_same, lead=0.1)
HINTED = Standard(_is_likely, lead=0.1)
CLOSED = Standard(_is_same_wording, lead=0.1, least_score=0.6)
CAUTIOUS = Standard(_is_strong, lead=0.5)
CAUTIOUS_AMONG_FEW = Standard(_is_strong_among_few, lead=0.3)
BOLD = Standard(lambda *_: True, lead=0, tolerates=Contrast.DETAIL, least_score=0.5)


def cautious(names: int) -> Standard:
    """In a long list, some entry sounds like a short name by chance."""
    return CAUTIOUS_AMONG_FEW if names <= _FEW else CAUTIOUS


def choose(heard: str, matches: Sequence[Match], standard: Standard) -> Match | None:
    """The best of some ranked matches, unless it is too weak or another is as good."""
    if matches and not matches[0].cost:
        return _choose_exact(heard, [match for match in matches if not match.cost])
    good = [match for match in matches if match.score >= standard.least_score]
    fitting = _fitting(heard, good, standard.tolerates)
    best, changes, difference = next(fitting, (None, [], Contrast.NONE))
    if not best or not standard.accepts(best, changes):
        return None
    # Of 第一医院 and 第二医院, neither is 医院 by more than a guess.
    lead = max(standard.lead, HOMOPHONE if difference else 0)
    rivals = [
        match
        for match in matches[matches.index(best) + 1 :]
        if round(abs(match.cost - best.cost), 2) < lead and _identity(match) != _identity(best)
    ]
    return None if any(_fitting(heard, rivals, standard.tolerates)) else best


def _fitting(
    heard: str, matches: Sequence[Match], tolerated: Contrast
) -> Iterator[tuple[Match, list[Edit], Contrast]]:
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
