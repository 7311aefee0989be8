"""Writes `readings.tsv`: `python -m judou.understanding.matching.make_readings`.

Importing pypinyin and ToJyutping takes seconds and over 100 MB in each worker, mostly for
phrases, which misheard text does not keep to. The service loads this extract instead.
"""

from collections import defaultdict
from collections.abc import Iterable

import ToJyutping
from pypinyin.constants import PHRASES_DICT, PINYIN_DICT
from pypinyin.contrib.tone_convert import to_tone3

from judou.text.folding import fold_han
from judou.understanding.matching.sounds import READINGS_FILE

_HEADER = (
    "# Pinyin, Jyutping, and the characters read so. Written by make_readings.py from\n"
    "# pypinyin (MIT; mozillazg, 闲耘) and ToJyutping (BSD-2-Clause; CanCLID).\n"
)
_COMMON = range(0x4E00, 0xA000)
_MOST_READINGS = 3


def readings_table() -> str:
    # The character dictionary has archaic readings too. Those that phrases use are still alive.
    in_phrases = defaultdict(list)
    for phrase, syllables in PHRASES_DICT.items():
        for character, (syllable, *_) in zip(phrase, syllables, strict=False):
            in_phrases[character].append(syllable)
    pinyin: dict[str, list[str]] = defaultdict(list)
    jyutping: dict[str, list[str]] = defaultdict(list)
    for character in sorted(map(chr, PINYIN_DICT), key=lambda each: (fold_han(each) != each, each)):
        [(_, cantonese)] = ToJyutping.get_jyutping_candidates(character)
        if cantonese or ord(character) in _COMMON:
            usual = PINYIN_DICT[ord(character)].split(",")[0]
            mandarin = dict.fromkeys([usual, *in_phrases[character]])
            pinyin[fold_han(character)] += map(to_tone3, mandarin)
            jyutping[fold_han(character)] += [each for each in cantonese if " " not in each]
    rows: dict[str, str] = defaultdict(str)
    for character in sorted(pinyin):
        rows[f"{_first_few(pinyin[character])}\t{_first_few(jyutping[character])}"] += character
    return _HEADER + "".join(f"{sounds}\t{rows[sounds]}\n" for sounds in sorted(rows))


def _first_few(readings: Iterable[str]) -> str:
    return " ".join(list(dict.fromkeys(readings))[:_MOST_READINGS])


if __name__ == "__main__":
    READINGS_FILE.write_text(readings_table(), "utf-8", newline="\n")
