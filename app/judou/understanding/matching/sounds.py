"""How alike two characters sound, in Mandarin and in Cantonese."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

READINGS_FILE = Path(__file__).with_name("readings.tsv")

# What it costs to hear one character as another: the sum of what differs between their sounds.
# The parts follow how often each kind of difference is a mishearing in the navigation corpus.
HOMOPHONE = 0.1
_OTHER_TONE = 0.1
_RARER_READING = 0.1
ACCENT = 0.05
_NEAR_INITIAL, _OTHER_INITIAL = 0.2, 0.4
_NEAR_FINAL, _OTHER_FINAL = 0.3, 0.4

ALIKE = 0.3
"""Up to this cost, many speakers say two characters the same but for the tone."""
UNLIKE = 1.0

_PARTS = re.compile("([^aeiouv]*)(.*)")
_FIRST_SOUND_CODE = 0xE000  # private use, so that no spelling has one


class Phonology(NamedTuple):
    mergers: dict[str, str]
    """Patterns for the sounds that many speakers merge."""
    near_initials: list[list[str]]


_PINYIN = Phonology(  # the mergers are southern Mandarin's
    {"^([zcs])h": r"\1", "^[nr]": "l", "^h(?=u$)": "f", "(?<=[aei])ng$": "n"},
    [[*"bpm"], [*"dtl"], [*"gkh"], [*"zcsjqx"], [*"fhw"], [*"ml"], ["y", "l", ""]],
)
_JYUTPING = Phonology(  # the mergers are Hong Kong's "lazy sounds"
    {
        "^ng$": "m",
        "^ng": "",
        "^n": "l",
        "^([gk])w(?=o)": r"\1",
        "(?<=.)ng$": "n",
        "(?<=.)k$": "t",
    },
    [[*"bp"], [*"dt"], [*"gk"], ["gw", "kw", "w"], [*"zcs"], ["zy", "cy", "sy"]],
)


class Syllable(NamedTuple):
    toneless: str
    tone: str
    initial: str
    final: str
    """It and the initial are as an accent leaves them."""
    rarity: float = 0.0
    """The cost of its not being the character's usual reading."""


class Language:
    def __init__(self, rows: list[tuple[str, str]], phonology: Phonology) -> None:
        """Each row holds some readings, the usual one first, and the characters that have them."""
        heard = {toned for readings, _ in rows for toned in readings.split()}
        syllables = {toned: _syllable(toned, phonology.mergers) for toned in sorted(heard)}
        self._initials = _cost_table(
            {each.initial for each in syllables.values()},
            lambda a, b: any(a in group and b in group for group in phonology.near_initials),
            (_NEAR_INITIAL, _OTHER_INITIAL),
        )
        self._finals = _cost_table(
            {each.final for each in syllables.values()},
            lambda a, b: Levenshtein.distance(a, b) == 1,
            (_NEAR_FINAL, _OTHER_FINAL),
        )
        self._readings: dict[str, list[Syllable]] = {}
        self._codes: dict[int, int] = {}
        codes: dict[tuple[str, str], int] = {}
        for spelt, characters in rows:
            readings = [
                syllables[toned]._replace(rarity=_RARER_READING * rank)
                if rank
                else syllables[toned]
                for rank, toned in enumerate(spelt.split())
            ]
            if readings:
                sound = readings[0].initial, readings[0].final
                code = codes.setdefault(sound, _FIRST_SOUND_CODE + len(codes))
                for character in characters:
                    self._readings[character] = readings
                    self._codes[ord(character)] = code
        self.cost = lru_cache(maxsize=1 << 15)(self._cost)

    def phonetic_key(self, spelling: str) -> str:
        """Write characters that usually sound alike as the same code point."""
        return spelling.translate(self._codes)

    def _cost(self, heard: str, meant: str) -> float:
        if heard == meant:
            return 0.0
        least = UNLIKE
        for toneless, tone, initial, final, rarity in self._readings.get(heard, ()):
            for other in self._readings.get(meant, ()):
                cost = self._initials[initial][other.initial] + self._finals[final][other.final]
                cost = cost or ACCENT * (toneless != other.toneless)
                cost += HOMOPHONE + _OTHER_TONE * (tone != other.tone) + rarity + other.rarity
                if cost < least:
                    least = round(cost, 2)
        return least


@cache
def languages() -> tuple[Language, Language]:
    lines = READINGS_FILE.read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    return (
        Language([(pinyin, characters) for pinyin, _, characters in rows], _PINYIN),
        Language([(jyutping, characters) for _, jyutping, characters in rows], _JYUTPING),
    )


def _cost_table(
    parts: set[str], are_near: Callable[[str, str], bool], costs: tuple[float, float]
) -> dict[str, dict[str, float]]:
    near, other = costs
    return {
        a: {b: 0 if a == b else near if are_near(a, b) else other for b in parts} for a in parts
    }


def _syllable(toned: str, mergers: dict[str, str]) -> Syllable:
    merged = toneless = toned.rstrip("123456")
    for pattern, replacement in mergers.items():
        merged = re.sub(pattern, replacement, merged)
    initial, final = _PARTS.findall(merged)[0]
    return Syllable(toneless, toned.removeprefix(toneless), initial, final)
