"""Finding the terms that a recogniser has written with other characters of much the same sound.

The matcher of slot values decides, but here no tagger has said that the words are a name. So they
must also be too unlikely as ordinary words.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress, count, pairwise
from weakref import WeakKeyDictionary

from judou.text.languages import count_everyday_words
from judou.text.passages import Passage
from judou.text.terms import TermMatch, Terms, find_terms
from judou.text.units import unit_keys
from judou.text.words import is_word, surprise
from judou.understanding.matching.acceptance import SHORT_LIST, choose, term_rule
from judou.understanding.matching.lexicon import LONGEST_INEXACT, Lexicon, ranked
from judou.understanding.matching.sounds import ALIKE, Language, languages
from judou.understanding.matching.spelling import spell

_SHORTEST = 3  # Two characters sound like some term by chance in every other sentence.
_SHORTEST_WITH_OTHER_SOUND = 4
_CONTEXT = 3  # A word that runs into the span from outside has at most so many more characters.
# These were chosen on validation text. Words must be this surprising, in nats, to be replaced, and
# more so the less they sound like the term.
_LEAST_SURPRISE, _SURPRISE_A_COST = 16.0, 20.0
_COMMON_WORD = 11.0  # 市场经理 is not a slip for 市场经济, since 经理 is less surprising than this.


class MisheardTerms(Terms):
    """Finds only the terms of `listed` that are misheard. It changes none that was heard right."""

    def __init__(self, listed: Sequence[Terms]) -> None:
        super().__init__()
        self._listed = listed
        self._indices = [_index(terms) for terms in listed]
        self._rule = term_rule(sum(map(len, listed)))

    def find(self, passage: Passage) -> Iterator[TermMatch]:
        found = [
            correction
            for language in _languages_of(passage.outline)
            for units in {
                s for each in self._indices for s in each.spans(passage.outline, language)
            }
            if (correction := self._correct(passage, units, language))
        ]
        if not found:
            return
        taken = {index for term in find_terms(passage, self._listed) for index in term.units}
        for match, changed in sorted(found, key=lambda each: (-each[0].score, each[0].units.start)):
            if taken.isdisjoint(changed):
                taken.update(match.units)
                yield match

    def _correct(
        self, passage: Passage, units: range, language: Language
    ) -> tuple[TermMatch, list[int]] | None:
        """Return the term that some units stand for, if any, and which of them it changes."""
        text, start, stop = passage.outline, units.start, units.stop
        heard = text[start:stop]
        before, after = text[max(start - _CONTEXT, 0) : start], text[stop : stop + _CONTEXT]
        oddness = surprise(before + heard + after) - surprise(before) - surprise(after)
        is_parted = any(gap.written for gap in passage.gaps[start : stop - 1])
        if oddness < _LEAST_SURPRISE or is_parted or is_word(heard):
            return None
        matches = ranked(each for index in self._indices for each in index.nearest(spell(heard)))
        match = choose(heard, matches, self._rule)
        if not match or len(listed := "".join(unit_keys(match.value))) != len(heard):
            return None
        costs = dict(zip(units, map(language.cost, heard, listed), strict=True))
        changed = [index for index in units if costs[index]]
        is_plain = any(costs[at] > ALIKE and _is_in_common_word(text, at) for at in changed)
        if is_plain or oddness < _LEAST_SURPRISE + _SURPRISE_A_COST * sum(costs.values()):
            return None
        return (TermMatch(units, match.value, match.score), changed) if match.cost else None


def _languages_of(text: str) -> Sequence[Language]:
    """崔 and 徐 sound the same only in Cantonese. A short text may not show which it is in."""
    (mandarin, cantonese), (in_mandarin, in_cantonese) = languages(), count_everyday_words(text)
    return (
        [cantonese]
        if in_cantonese > in_mandarin / 2
        else [mandarin]
        if in_mandarin
        else languages()
    )


def _is_in_common_word(text: str, index: int) -> bool:
    pairs = text[max(index - 1, 0) : index + 1], text[index : index + 2]
    return any(len(pair) == 2 and is_word(pair) and surprise(pair) < _COMMON_WORD for pair in pairs)


class _SoundedTerms:
    """The Chinese terms of one list, with a quick way to find where one may have been said."""

    def __init__(self, terms: Terms) -> None:
        spellings = {
            "".join(keys): spelling
            for keys, spelling in terms.spellings.items()
            if _SHORTEST <= len(keys) <= LONGEST_INEXACT and not any(map(str.isascii, keys))
        }
        # A loop says the same words hundreds of times.
        self.nearest = lru_cache(maxsize=1024)(Lexicon(spellings.values()).nearest)
        self._is_short = len(terms) <= SHORT_LIST
        self._tables = {each: self._tabulate(list(spellings), each) for each in languages()}

    def spans(self, text: str, language: Language) -> Iterator[range]:
        """Yield the spans that sound like a term or, in a short list, like all but one unit."""
        (anchors, patterns), sounds = self._tables[language], language.phonetic_key(text)
        for at in compress(count(), map(anchors.__contains__, pairwise(sounds))):
            for offset, length in anchors[sounds[at], sounds[at + 1]]:
                start, stop = at - offset, at - offset + length
                fits = start >= 0 and stop <= len(text)
                if fits and not patterns.isdisjoint(self._patterns(sounds[start:stop])):
                    yield range(start, stop)

    def _tabulate(
        self, spellings: list[str], language: Language
    ) -> tuple[dict[tuple[str, str], set[tuple[int, int]]], set[str]]:
        """Return each pair of sounds with its offsets and terms' lengths, and all the patterns."""
        anchors: dict[tuple[str, str], set[tuple[int, int]]] = {}
        patterns: set[str] = set()
        for sounds in map(language.phonetic_key, spellings):
            variants = self._patterns(sounds)
            patterns.update(variants)
            for at in (0, 2) if len(variants) > 1 else (0,):  # One of two pairs is heard right.
                anchors.setdefault((sounds[at], sounds[at + 1]), set()).add((at, len(sounds)))
        return anchors, patterns

    def _patterns(self, sounds: str) -> list[str]:
        if self._is_short and len(sounds) >= _SHORTEST_WITH_OTHER_SOUND:
            return [f"{sounds[:at]}?{sounds[at + 1 :]}" for at in range(len(sounds))]
        return [sounds]


_INDICES: WeakKeyDictionary[Terms, _SoundedTerms] = WeakKeyDictionary()


def _index(terms: Terms) -> _SoundedTerms:
    """A list is indexed by sound when that is first needed, and for as long as it is in use."""
    if terms not in _INDICES:
        _INDICES[terms] = _SoundedTerms(terms)
    return _INDICES[terms]
