"""Finding the terms that a recogniser has written with other characters of much the same sound.

The matcher of slot values decides, but here no tagger has said that the words are a name. So they
must also be too unlikely as ordinary words.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, compress, count, islice, pairwise
from weakref import WeakKeyDictionary

from judou.text.languages import count_everyday_words
from judou.text.passages import Passage
from judou.text.terms import TermMatch, Terms, find_terms
from judou.text.words import CANTONESE_KEYS, is_word, surprise
from judou.understanding.matching.acceptance import SHORT_LIST, choose, term_rule
from judou.understanding.matching.lexicon import Match, ranked
from judou.understanding.matching.sounds import ALIKE, Language, languages

_SHORTEST, _LONGEST = 3, 16  # Two characters sound like some term in every other sentence.
_SHORTEST_WITH_OTHER_SOUND = 4
_MOST_NAMESAKES = 8
_CONTEXT = 3  # A word that runs into the span from outside has at most so many more characters.
# These were chosen on training text. Words must be this surprising, in nats, to be replaced, and
# more so the less they sound like the term.
_LEAST_SURPRISE, _SURPRISE_A_COST = 16.0, 20.0
_COMMON_WORD = 11.0  # 市场经理 is not a slip for 市场经济, since 经理 is less surprising than this.

_Listed = dict[str, str]
"""Terms as they were listed, by their folded spellings."""


class MisheardTerms(Terms):
    """Finds only the terms of `listed` that are misheard. It changes none that was heard right."""

    def __init__(self, listed: Sequence[Terms]) -> None:
        super().__init__()
        self._listed = listed
        self._rule = term_rule(sum(map(len, listed)))

    def find(self, passage: Passage) -> Iterator[TermMatch]:
        text = passage.outline
        found: list[tuple[TermMatch, list[int]]] = []
        for language in _languages_of(text):
            spans: dict[range, _Listed] = {}
            hits = chain.from_iterable(_index(each, language).find(text) for each in self._listed)
            for units, alike in islice(hits, len(text)):  # No real speech has more.
                spans[units] = alike | spans.get(units, {})
            found += filter(
                None, (self._correct(passage, *each, language) for each in spans.items())
            )
        terms = find_terms(passage, self._listed) if found else []
        taken = {index for term in terms for index in term.units}
        for match, changed in sorted(found, key=lambda each: -each[0].score):
            if taken.isdisjoint(changed):
                taken.update(match.units)
                yield match

    def _correct(
        self, passage: Passage, units: range, alike: _Listed, language: Language
    ) -> tuple[TermMatch, list[int]] | None:
        """Return the term that some units stand for, if any, and which of them it changes."""
        text, start, stop = passage.outline, units.start, units.stop
        heard = text[start:stop]
        is_parted = any(gap.written for gap in passage.gaps[start : stop - 1])
        if heard in alike or is_parted or is_word(heard):
            return None
        costs = {term: [*map(language.cost, heard, folded)] for folded, term in alike.items()}
        matches = ranked(
            Match(term, None, term, round(sum(each), 2), len(heard)) for term, each in costs.items()
        )
        before, after = text[max(start - _CONTEXT, 0) : start], text[stop : stop + _CONTEXT]
        oddness = surprise(before + heard + after) - surprise(before) - surprise(after)
        best, is_cantonese = matches[0], language is languages()[1]
        changed = {at: cost for at, cost in enumerate(costs[best.value], start) if cost}
        if (
            oddness < _LEAST_SURPRISE + _SURPRISE_A_COST * best.cost
            or any(cost > ALIKE and _is_in_common_word(text, at) for at, cost in changed.items())
            or (is_cantonese and any(text[at] in CANTONESE_KEYS for at in changed))
            or choose(heard, matches, self._rule) != best
        ):
            return None
        return TermMatch(units, best.value, best.score), list(changed)


def _languages_of(text: str) -> Sequence[Language]:
    """崔 and 徐 sound the same only in Cantonese. A short text may not show which it is in."""
    (mandarin, cantonese), (in_mandarin, in_cantonese) = languages(), count_everyday_words(text)
    if in_cantonese > in_mandarin / 2:
        return [cantonese]
    return [mandarin] if in_mandarin else [mandarin, cantonese]


def _is_in_common_word(text: str, index: int) -> bool:
    pairs = text[max(index - 1, 0) : index + 1], text[index : index + 2]
    return any(len(pair) == 2 and is_word(pair) and surprise(pair) < _COMMON_WORD for pair in pairs)


class _TermsBySound:
    """The Chinese terms of one list, with a quick way to find where one may have been said."""

    def __init__(self, terms: Terms, language: Language) -> None:
        self._language, self._is_short = language, len(terms) <= SHORT_LIST
        self._terms: dict[str, _Listed] = {}
        self._anchors: dict[tuple[str, str], set[tuple[int, int]]] = {}
        """For a pair of sounds, where it stands in terms, and how long those are."""
        for keys, spelling in terms.spellings.items():
            folded = "".join(keys)
            if _SHORTEST <= len(keys) == len(folded) <= _LONGEST and not any(
                map(str.isascii, keys)
            ):
                self._add(folded, spelling)

    def find(self, text: str) -> Iterator[tuple[range, _Listed]]:
        """Yield the spans that sound like terms or, in a short list, like all but one unit."""
        sounds = self._language.phonetic_key(text)
        for at in compress(count(), map(self._anchors.__contains__, pairwise(sounds))):
            for offset, length in self._anchors[sounds[at], sounds[at + 1]]:
                start, stop = at - offset, at - offset + length
                if start >= 0 and stop <= len(text):
                    patterns = filter(self._terms.__contains__, self._patterns(sounds[start:stop]))
                    if alike := [each for key in patterns for each in self._terms[key].items()]:
                        yield range(start, stop), dict(alike)

    def _add(self, folded: str, spelling: str) -> None:
        sounds = self._language.phonetic_key(folded)
        patterns = self._patterns(sounds)
        for pattern in patterns:
            if len(namesakes := self._terms.setdefault(pattern, {})) < _MOST_NAMESAKES:
                namesakes[folded] = spelling
        for at in (0, 2) if len(patterns) > 1 else (0,):  # One of two pairs is heard right.
            self._anchors.setdefault((sounds[at], sounds[at + 1]), set()).add((at, len(sounds)))

    def _patterns(self, sounds: str) -> list[str]:
        if self._is_short and len(sounds) >= _SHORTEST_WITH_OTHER_SOUND:
            return [f"{sounds[:at]}?{sounds[at + 1 :]}" for at in range(len(sounds))]
        return [sounds]


_INDICES: WeakKeyDictionary[Terms, dict[Language, _TermsBySound]] = WeakKeyDictionary()


def _index(terms: Terms, language: Language) -> _TermsBySound:
    """A list is indexed by sound when that is first needed, and for as long as it is in use."""
    indices = _INDICES.setdefault(terms, {})
    if language not in indices:
        indices[language] = _TermsBySound(terms, language)
    return indices[language]
