"""Turns that a domain's own data lacks: from other corpora, and on other topics."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from random import Random

from judou.text.units import unit_keys
from judou.understanding.intents import OUT_OF_DOMAIN
from judou.understanding.tags import Span
from judou_export.understanding.alignment import UNLABELLED, Tagged, without_tags
from judou_export.understanding.domain_file import Borrowing, DomainFile, built_in_phrases
from judou_export.understanding.templates import Templates

_SENTENCES_A_TOPIC = 150
_MOST_TOPICS_OF_A_KEYWORD = 3
_MOST_OVERLAP = 0.3  # of a topic's sentences
_COMMON_IN_TALK = 1200
_NOISE_LENGTHS = (4, 24)  # Anything shorter could as well be a name.


class Sorter:
    """Finds the intent of a turn that has neither triples nor a label of this domain."""

    def __init__(self, domain: DomainFile, generated: Iterable[Tagged]) -> None:
        self._command_words = ["".join(unit_keys(word)) for word in domain.command_words]
        self._replies = {
            turn.keys: turn.intent
            for turn in generated
            if not turn.spans and turn.intent not in (None, OUT_OF_DOMAIN)
        }
        self._own_units = {key for keys in [*self._replies, *_wordings(domain)] for key in keys}

    def intent(self, keys: tuple[str, ...]) -> str | None:
        """Return None if the turn may well belong to the domain."""
        if keys in self._replies:
            return self._replies[keys]
        text = "".join(keys)
        doubtful = self._own_units.issuperset(keys) or any(w in text for w in self._command_words)
        return None if doubtful else OUT_OF_DOMAIN

    def small_talk(self, texts: Iterable[tuple[str, ...]]) -> list[Tagged]:
        return [Tagged(keys, (), (), intent) for keys in texts if (intent := self.intent(keys))]


def relabel(turns: Iterable[Tagged], rules: Borrowing, domain: DomainFile) -> list[Tagged]:
    """Give another corpus's turns this domain's labels. It does not label closed wordings."""
    intents = {theirs: ours for ours, names in rules.intents.items() for theirs in names}
    wordings, relabelled = _wordings(domain), []
    for turn in turns:
        if turn.intent not in intents:
            continue
        intent, spans = intents[turn.intent], []
        if intent != OUT_OF_DOMAIN:
            spans = [
                s._replace(slot=rules.slots[s.slot]) for s in turn.spans if s.slot in rules.slots
            ]
            if rules.bare_slot and [*map(turn.value, spans)] == [turn.keys]:
                spans = [spans[0]._replace(slot=rules.bare_slot)]
            spans += _unlabelled(turn.keys, spans, wordings)
        in_order = tuple(sorted(spans, key=lambda span: span.first))
        relabelled.append(Tagged(turn.keys, in_order, intent=intent))
    return relabelled


def other_topics(own: Iterable[Tagged], random: Random) -> list[Tagged]:
    """Return requests on common topics, less those that share a keyword with the domain."""
    phrases = built_in_phrases("other-topics")
    templates = Templates(DomainFile(phrases=phrases))
    topics = [
        [unit_keys(templates.write(f"<{name}>", random)) for _ in range(_SENTENCES_A_TOPIC)]
        for name in phrases
        if name.startswith("topic.")
    ]
    spread = Counter(pair for topic in topics for pair in _pairs(topic))
    own_pairs = _pairs(turn.keys for turn in own)
    keywords = {pair for pair in own_pairs if spread[pair] <= _MOST_TOPICS_OF_A_KEYWORD}
    turns = []
    for topic in topics:
        apart = [keys for keys in topic if keywords.isdisjoint(pairwise(keys))]
        if len(apart) >= (1 - _MOST_OVERLAP) * len(topic):
            # Its times and names are no values here, but must not teach that none ever is.
            turns += [without_tags(keys, OUT_OF_DOMAIN) for keys in apart]
    return turns


def noise(count: int, characters: Sequence[str], random: Random) -> list[Tagged]:
    """Return strings of unrelated characters, such as a recogniser makes of music or a cough."""
    shortest, longest = _NOISE_LENGTHS
    turns = []
    for _ in range(count):
        # The commonest characters come first, so strings differ in how ordinary they look.
        drawn_from = characters[: random.randint(len(characters) // 12, len(characters))]
        length = round(random.triangular(shortest, longest, 2 * shortest))
        turns.append(Tagged(tuple(random.choices(drawn_from, k=length)), (), (), OUT_OF_DOMAIN))
    return turns


def common_characters(small_talk: Iterable[Tagged]) -> list[str]:
    """Return the commonest characters of writing, and then those of the small talk."""
    written = unit_keys("".join(built_in_phrases("common")["noise.characters"]))
    spoken = Counter(key for turn in small_talk for key in turn.keys if not key.isascii())
    return [*dict.fromkeys([*written, *(key for key, _ in spoken.most_common(_COMMON_IN_TALK))])]


def _pairs(texts: Iterable[Sequence[str]]) -> set[tuple[str, str]]:
    return {pair for keys in texts for pair in pairwise(keys)}


def _wordings(domain: DomainFile) -> set[tuple[str, ...]]:
    meanings = [meaning for own in domain.closed_values().values() for meaning in own]
    return {unit_keys(wording) for meaning in meanings for wording in meaning.wordings}


def _unlabelled(
    keys: tuple[str, ...], spans: Sequence[Span], wordings: set[tuple[str, ...]]
) -> list[Span]:
    longest = max(map(len, wordings), default=0)
    units = {
        at
        for start in range(len(keys))
        for end in range(start + 1, min(start + longest, len(keys)) + 1)
        if keys[start:end] in wordings
        for at in range(start, end)
    }
    taken = {at for span in spans for at in range(span.first, span.last + 1)}
    return [Span(UNLABELLED, UNLABELLED, at, at) for at in units - taken]
