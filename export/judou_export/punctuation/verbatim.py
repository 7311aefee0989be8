"""Makes tidied text look as a recogniser writes speech: with hesitations, repeats and mishearings.

What is inserted is labelled for the `fluency` head to drop, and the real words keep their marks.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np
import rjieba
from numpy.typing import NDArray

from judou.text.languages import Language
from judou.text.numbers import NUMERALS
from judou.text.units import unit_keys
from judou.understanding.matching.sounds import READINGS_FILE
from judou_export.punctuation.labels import FILLERS, Cases, Fluency, LabelledText, Marks

_RATES = (0.005, 0.06)  # Speakers differ, from this few to this many disfluencies a unit.
_MISHEARD = 0.012
# Other verbs, adjectives and measure words are doubled by grammar: 看看, 研究研究, 好好, 个个.
_DOUBLED_BY_GRAMMAR = ("v", "a", "q", "m", "e", "o", "y", "z")
_AUXILIARIES = frozenset(["是", "有", "要", "会", "能", "可以", "没有", "应该", "可能", "系"])


class _Word(NamedTuple):
    keys: list[str]
    start: int
    part_of_speech: str


class _Insertion(NamedTuple):
    at: int
    """The index of the unit that it goes before."""
    keys: Sequence[str]
    last_mark: Marks = Marks.NONE
    fluency: Fluency = Fluency.DROP


def make_verbatim(text: LabelledText, share: float, random: Random) -> LabelledText:
    """Add disfluencies and homophones to about `share` of the text's documents."""
    if not share or not text.units.size:
        return text
    generator = np.random.default_rng(random.getrandbits(64))
    count = text.documents.max() + 1
    rates = (generator.uniform(*_RATES, count) * (generator.random(count) < share))[text.documents]
    chinese: Language = "cantonese" if text.language() == "cantonese" else "mandarin"
    keys, starts = text.keys(), text.starts
    wanted = generator.poisson(rates * text.lengths)
    insertions: list[_Insertion] = []
    for sentence in np.flatnonzero(wanted):
        words = [*_words(keys, starts[sentence], starts[sentence] + text.lengths[sentence])]
        for _ in range(wanted[sentence]):
            insertions += _disfluency(words, text.marks, chinese, random)
    misheard = generator.random(len(keys)) < _MISHEARD * np.repeat(rates > 0, text.lengths)
    return _insert(_mishear(text, misheard, chinese, generator), insertions)


def _words(keys: list[str], start: int, end: int) -> Iterator[_Word]:
    # Each Latin word stands as one letter between spaces, so that offsets count units.
    spelt = "".join(key if len(key) == 1 and not key.isascii() else " " for key in keys[start:end])
    for word, part_of_speech in rjieba.tag(spelt):
        for size in [1] * len(word) if word.isspace() else [len(word)]:
            yield _Word(keys[start : start + size], start, part_of_speech)
            start += size


def _disfluency(
    words: list[_Word], marks: NDArray[np.uint8], chinese: Language, random: Random
) -> Iterator[_Insertion]:
    """Yield one hesitation, stutter or false start for a sentence, or a doubling that must stay."""
    openers = [0, *(at for at in range(1, len(words)) if not marks[words[at].start - 1] & 1)]
    at = random.choice(openers) if random.random() < 0.45 else random.randrange(len(words))
    word = words[at]
    fillers = FILLERS["english" if word.keys[0].isascii() else chinese]
    filler = unit_keys(random.choices([*fillers], [*fillers.values()])[0])
    clause_end = next((each for each in openers if each > at), len(words))
    phrase = words[at : min(at + random.randint(2, 3), clause_end - 1)]
    said = [key for each in phrase for key in each.keys]
    draw = random.random()
    if draw < 0.42:
        yield _Insertion(word.start, filler, Marks.NONE | Marks.COMMA)
    elif word.keys[0] in NUMERALS or word.keys[0][0].isdigit():
        return  # A figure that is said twice is meant twice.
    elif draw < 0.72:
        if _can_stutter(word.keys, word.part_of_speech):
            yield _Insertion(word.start, word.keys * random.choices([1, 2], [9, 1])[0])
    elif draw < 0.8:
        if len(word.keys) > 1 and len(rjieba.cut(word.keys[0] * 2, False)) > 1:
            yield _Insertion(word.start, word.keys[:1])
    elif draw < 0.96:
        if len(phrase) > 1:
            abandoned = said[: random.choice([len(said), len(said), max(len(said) - 1, 2)])]
            hesitation = filler if random.random() < 0.2 else ()
            yield _Insertion(word.start, [*abandoned, *hesitation], Marks.NONE | Marks.COMMA)
    elif (verb := words[clause_end - 1]).part_of_speech in ("v", "vn") and len(verb.keys) == 2:
        yield _Insertion(verb.start, verb.keys, fluency=Fluency.KEEP)


def _can_stutter(keys: list[str], part_of_speech: str) -> bool:
    word = "".join(keys)
    if word.isascii() or word in _AUXILIARIES:
        return True
    return (
        not part_of_speech.startswith(_DOUBLED_BY_GRAMMAR) and len(rjieba.cut(word * 2, False)) > 1
    )


def _insert(text: LabelledText, insertions: list[_Insertion]) -> LabelledText:
    indices = {key: index for index, key in enumerate(text.spellings.tolist())}
    at, units, marks, fluency = [], [], [], []
    for each in insertions:
        at += [each.at] * len(each.keys)
        units += [indices.setdefault(key, len(indices)) for key in each.keys]
        marks += [Marks.NONE] * (len(each.keys) - 1) + [each.last_mark]
        fluency += [each.fluency] * len(each.keys)
    sentences = np.searchsorted(text.starts, at, "right") - 1
    return replace(
        text,
        spellings=np.array([*indices], np.str_),
        units=np.insert(text.units, at, units),
        marks=np.insert(text.marks, at, marks),
        cases=np.insert(text.cases, at, int(Cases.ANY)),
        fluency=np.insert(text.fluency, at, fluency),
        lengths=text.lengths + np.bincount(sentences, minlength=len(text.lengths)),
    )


def _mishear(
    text: LabelledText, chosen: NDArray[np.bool_], chinese: Language, generator: np.random.Generator
) -> LabelledText:
    """Replace the chosen units with others of the text that sound the same, common ones oftener."""
    syllables = _syllables(chinese)
    _, sounds = np.unique(
        [syllables.get(key, f"={key}") for key in text.spellings.tolist()], return_inverse=True
    )
    heard = sounds[text.units]
    by_sound = np.argsort(heard, kind="stable")
    counts = np.bincount(heard)
    firsts = np.cumsum(counts) - counts
    units = text.units.copy()
    wanted = heard[chosen]
    units[chosen] = text.units[by_sound[firsts[wanted] + generator.integers(counts[wanted])]]
    return replace(text, units=units)


@cache
def _syllables(chinese: Language) -> dict[str, str]:
    """Map each Han character to its usual reading, without the tone."""
    lines = READINGS_FILE.read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    readings = ((row[chinese == "cantonese"].split(), row[2]) for row in rows)
    return {key: sounds[0].rstrip("123456") for sounds, keys in readings if sounds for key in keys}
