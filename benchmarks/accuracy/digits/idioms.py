"""Cases whose idioms and names must stay in words.

Those that the rules list as set phrases would be right by construction, so they are left out.
"""

from collections.abc import Iterator

import pycantonese
import regex
from benchmarks.accuracy.digits.cases import Case

from judou.text.numbers import NUMERAL
from judou.text.units import unit_keys
from judou.values.digits.chinese.set_phrases import SET_PHRASE

IDIOMS_AND_NAMES = {"i", "l", "nr", "ns", "nt", "nz"}


def cantonese_cases() -> Iterator[Case]:
    """Yield cases from HKCanCor's conversations, none of which are for development."""
    for utterance in pycantonese.hkcancor().tokens(by_utterance=True):
        yield from idioms_stay("HKCanCor", [(token.word, token.pos) for token in utterance])


def idioms_stay(source: str, tagged: list[tuple[str, str]]) -> Iterator[Case]:
    """Yield a case if one of a tagged sentence's idioms and names has a numeral."""
    text = "".join(word for word, _ in tagged)
    kept = [word for word, tag in tagged if tag in IDIOMS_AND_NAMES and has_numeral(word)]
    if kept and not has_listed_phrase(text):
        yield Case(
            f"{source}: idioms and names stay",
            text,
            lambda written: all(written.count(word) == text.count(word) for word in kept),
        )


def has_numeral(word: str) -> bool:
    return bool(regex.search(NUMERAL, "".join(unit_keys(word)).replace("么", "")))


def has_listed_phrase(text: str) -> bool:
    return bool(SET_PHRASE.search("".join(unit_keys(text))))
