"""How alike two characters sound, in Mandarin and in Cantonese."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

READINGS_FILE = Path(__file__).with_name("readings.tsv")

# What it costs to hear one character as another.
HOMOPHONE = 0.1
OTHER_TONE = 0.2
ACCENTED = 0.35
HALF_ALIKE = 0.7
UNLIKE = 1.0

# Sounds that many speakers merge: southern Mandarin, then Hong Kong's "lazy" Cantonese.
_PINYIN_MERGERS = {"^([zcs])h": r"\1", "^[nr]": "l", "^h(?=u$)": "f", "(?<=[aei])ng$": "n"}
_JYUTPING_MERGERS = {
    "^ng$": "m",
    "^ng": "",
    "^n": "l",
    "^([gk])w(?=o)": r"\1",
    "(?<=.)ng$": "n",
    "(?<=.)k$": "t",
}
_PARTS = re.compile("([^aeiouv]*)(.*)")
_FIRST_SOUND_CODE = 0xF0000  # private use, so that no spelling has one


class Syllable(NamedTuple):
    toned: str
    toneless: str
    initial: str
    final: str
    """The last two are as an accent leaves them."""


class Language:
    def __init__(self, rows: list[tuple[str, str]], mergers: dict[str, str]) -> None:
        """Each row holds some readings, the usual one first, and the characters that have them."""
        spelt = {toned for readings, _ in rows for toned in readings.split()}
        syllables = {toned: _syllable(toned, mergers) for toned in sorted(spelt)}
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
        return min((_syllable_cost(a, b) for a in ours for b in theirs), default=UNLIKE)


@cache
def languages() -> tuple[Language, Language]:
    lines = READINGS_FILE.read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    return (
        Language([(pinyin, characters) for pinyin, _, characters in rows], _PINYIN_MERGERS),
        Language([(jyutping, characters) for _, jyutping, characters in rows], _JYUTPING_MERGERS),
    )


def _syllable(toned: str, mergers: dict[str, str]) -> Syllable:
    merged = toneless = toned.rstrip("123456")
    for pattern, replacement in mergers.items():
        merged = re.sub(pattern, replacement, merged)
    initial, final = _PARTS.findall(merged)[0]
    return Syllable(toned, toneless, initial, final)


def _syllable_cost(a: Syllable, b: Syllable) -> float:
    if a.toneless == b.toneless:
        return HOMOPHONE if a.toned == b.toned else OTHER_TONE
    return (UNLIKE, HALF_ALIKE, ACCENTED)[(a.initial == b.initial) + (a.final == b.final)]
