"""How alike two characters sound, in Mandarin and in Cantonese."""

import re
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
_ACCENT = 0.1
_NEAR_INITIAL, _OTHER_INITIAL = 0.2, 0.4
_NEAR_FINAL, _OTHER_FINAL = 0.3, 0.4

ALIKE = 0.3
"""Up to this cost, many speakers say two characters the same but for the tone."""
UNLIKE = 1.0

_PARTS = re.compile("([^aeiouv]*)(.*)")
_FIRST_SOUND_CODE = 0xF0000  # private use, so that no spelling has one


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
    """The last two are as an accent leaves them."""


class Language:
    def __init__(self, rows: list[tuple[str, str]], phonology: Phonology) -> None:
        """Each row holds some readings, the usual one first, and the characters that have them."""
        spelt = {toned for readings, _ in rows for toned in readings.split()}
        syllables = {toned: _syllable(toned, phonology.mergers) for toned in sorted(spelt)}
        self._near = {(a, b) for group in phonology.near_initials for a in group for b in group}
        self._readings: dict[str, list[Syllable]] = {}
        self._codes: dict[int, int] = {}
        codes: dict[tuple[str, str], int] = {}
        for readings, characters in rows:
            if own := [syllables[toned] for toned in readings.split()]:
                sound = own[0].initial, own[0].final
                code = codes.setdefault(sound, _FIRST_SOUND_CODE + len(codes))
                for character in characters:
                    self._readings[character] = own
                    self._codes[ord(character)] = code
        self.cost = lru_cache(maxsize=1 << 15)(self._cost)

    def blur(self, spelling: str) -> str:
        """Write characters that usually sound alike as the same code point."""
        return spelling.translate(self._codes)

    def _cost(self, heard: str, meant: str) -> float:
        if heard == meant:
            return 0.0
        ours, theirs = self._readings.get(heard, ()), self._readings.get(meant, ())
        costs = [
            self._syllable_cost(a, b) + _RARER_READING * (our_rank + their_rank)
            for our_rank, a in enumerate(ours)
            for their_rank, b in enumerate(theirs)
        ]
        return round(min([UNLIKE, *costs]), 2)

    def _syllable_cost(self, a: Syllable, b: Syllable) -> float:
        cost = HOMOPHONE + _OTHER_TONE * (a.tone != b.tone)
        if (a.initial, a.final) == (b.initial, b.final):
            return cost + _ACCENT * (a.toneless != b.toneless)
        if a.initial != b.initial:
            cost += _NEAR_INITIAL if (a.initial, b.initial) in self._near else _OTHER_INITIAL
        if a.final != b.final:
            cost += _NEAR_FINAL if Levenshtein.distance(a.final, b.final) == 1 else _OTHER_FINAL
        return cost


@cache
def languages() -> tuple[Language, Language]:
    lines = READINGS_FILE.read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    return (
        Language([(pinyin, characters) for pinyin, _, characters in rows], _PINYIN),
        Language([(jyutping, characters) for _, jyutping, characters in rows], _JYUTPING),
    )


def _syllable(toned: str, mergers: dict[str, str]) -> Syllable:
    merged = toneless = toned.rstrip("123456")
    for pattern, replacement in mergers.items():
        merged = re.sub(pattern, replacement, merged)
    initial, final = _PARTS.findall(merged)[0]
    return Syllable(toneless, toned.removeprefix(toneless), initial, final)
