"""Turns that a domain's own data lacks: from other corpora, and noise."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

from judou.text.units import unit_keys
from judou.understanding.intents import OUT_OF_DOMAIN
from judou.understanding.tags import Span
from judou_export.understanding.domain_file import Borrowing, DomainFile, built_in_phrases
from judou_export.understanding.tagged import UNLABELLED, Tagged

_COMMON_IN_TALK = 1200
_LONGEST_PLAIN_REPLY = 3
_NOISE_LENGTHS = (4, 24)  # Anything shorter could as well be a name.


class Sorter:
    """Finds the intent of a turn that has neither triples nor a label of this domain."""

    def __init__(self, domain: DomainFile, labelled: Iterable[Tagged]) -> None:
        self._command_words = ["".join(unit_keys(word)) for word in domain.command_words]
        self._replies = {
            turn.keys: turn.intent
            for turn in labelled
            if not turn.spans and turn.intent not in (None, OUT_OF_DOMAIN, domain.default_intent)
        }
        short = [keys for keys in self._replies if len(keys) <= _LONGEST_PLAIN_REPLY]
        self._own_units = {key for keys in [*short, *_wordings(domain)] for key in keys}

    def intent(self, keys: tuple[str, ...]) -> str | None:
        """Return None if the turn may well belong to the domain."""
        if keys in self._replies:
            return self._replies[keys]
        text = "".join(keys)
        doubtful = self._own_units.issuperset(keys) or any(w in text for w in self._command_words)
        return None if doubtful else OUT_OF_DOMAIN

    def small_talk(self, texts: Iterable[tuple[str, ...]]) -> list[Tagged]:
        return [Tagged(keys).asking(intent) for keys in texts if (intent := self.intent(keys))]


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
        relabelled.append(Tagged(turn.keys, in_order).asking(intent))
    return relabelled


def noise(
    count: int, characters: Sequence[str], turns: Sequence[Tagged], random: Random
) -> list[Tagged]:
    """Return strings of unrelated characters, such as a recogniser makes of music or a cough.

    A recogniser that is tuned to a domain makes them of that domain's characters, as in `turns`.
    """
    shortest, longest = _NOISE_LENGTHS
    spoken = Counter(key for turn in turns for key in turn.keys if not key.isascii())
    pools = characters, [key for key, _ in spoken.most_common(_COMMON_IN_TALK)] or characters
    made = []
    for pool in random.choices(pools, k=count):
        # The commonest characters come first, so strings differ in how ordinary they look.
        drawn_from = pool[: 1 + round(len(pool) / 12 ** random.random())]
        length = round(random.triangular(shortest, longest, 2 * shortest))
        made.append(Tagged(tuple(random.choices(drawn_from, k=length))).asking(OUT_OF_DOMAIN))
    return made


def common_characters(small_talk: Iterable[Tagged]) -> list[str]:
    """Return the commonest characters of writing, and then those of the small talk."""
    written = unit_keys("".join(built_in_phrases("common")["noise.characters"]))
    spoken = Counter(key for turn in small_talk for key in turn.keys if not key.isascii())
    return [*dict.fromkeys([*written, *(key for key, _ in spoken.most_common(_COMMON_IN_TALK))])]


def _wordings(domain: DomainFile) -> set[tuple[str, ...]]:
    meanings = [meaning for listed in domain.closed_values().values() for meaning in listed]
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
