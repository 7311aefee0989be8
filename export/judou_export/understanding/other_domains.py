"""What the turns that were written for other domains can teach a new one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, pairwise
from statistics import fmean

from rapidfuzz import fuzz, process

from judou.understanding.intents import OUT_OF_DOMAIN, REPLIES
from judou_export.corpora.registry import REGISTRY
from judou_export.corpora.store import CorpusStore
from judou_export.corpora.turn_readers.written import read_written_turns
from judou_export.understanding.alignment import align_all
from judou_export.understanding.tagged import UNLABELLED, Tagged

WRITTEN_DOMAINS = "written-domains"

_WIDEST_KEYWORD = 1 / 6  # A pair of characters in a larger share of the domains names no topic.
_UNLIKE_SHARE = 2 / 3  # The other written domains may well be about the same things.
_LEAST_LIKENESS = 75  # This is out of 100, between a turn and its nearest written reply.
_MOST_COMPARED = 50  # So many of an intent's examples show whether it is a reply.
_MOST_UNITS_AROUND_AN_ANSWER = 8


class OtherDomains:
    def __init__(self, turns: Sequence[Tagged]) -> None:
        """`turns` are the new domain's. If it has no intents, give none."""
        self._turns = turns
        self.reply_names = _reply_names(turns)
        """The intent under which the new domain has each kind of reply."""

    def replies(self) -> list[Tagged]:
        """Return ways to say yes, no and "again", but none that the domain labels itself."""
        known = {turn.keys for turn in self._turns}
        return [
            Tagged(keys).asking(name)
            for reply, name in self.reply_names.items()
            for keys in _written_replies()[reply]
            if known and keys not in known
        ]

    def answers(self) -> list[Tagged]:
        """Return short replies to a question, which do nothing but give or refuse its values."""
        return [
            turn
            for turn in chain(*_written_domains())
            if {span.slot for span in turn.spans} == {turn.asked}
            and len(turn.requests) == 1
            and len(turn.keys) - sum(len(span.units) for span in turn.spans)
            <= _MOST_UNITS_AROUND_AN_ANSWER
        ]

    def unlike_turns(self) -> list[Tagged]:
        """Return turns of the written domains least like this one, which share no keyword."""
        domains = _written_domains() if self._turns else []
        spread = Counter(pair for domain in domains for pair in _pairs(domain))
        keywords = {p for p in _pairs(self._turns) if spread[p] <= _WIDEST_KEYWORD * len(domains)}

        def is_apart(turn: Tagged) -> bool:
            return keywords.isdisjoint(pairwise(turn.keys))

        least_alike_first = sorted(domains, key=lambda domain: -fmean(map(is_apart, domain)))
        return [
            self._as_outside(turn)
            for turn in chain(*least_alike_first[: round(_UNLIKE_SHARE * len(domains))])
            if turn.asked is None and turn.intent not in REPLIES and is_apart(turn)
        ]

    def _as_outside(self, turn: Tagged) -> Tagged:
        """Keep what means the same in any domain: where requests start, and what is refused."""
        # Its times and names are no values here, but must not teach that none ever is.
        spans = [span._replace(slot=UNLABELLED, meaning=None) for span in turn.spans]
        requests = [
            request._replace(intent=self.reply_names.get(str(request.intent), OUT_OF_DOMAIN))
            for request in turn.requests
        ]
        return turn._replace(spans=(*spans,), requests=(*requests,))


def _reply_names(turns: Iterable[Tagged]) -> dict[str, str]:
    """Give each reply the intent whose examples are mostly such replies, or else its usual name."""
    examples = defaultdict(list)
    for turn in turns:
        examples[turn.intent].append(turn)
    names = {reply: reply for reply in REPLIES}
    if not examples or examples.keys() >= names.keys():
        return names
    wordings = {keys: reply for reply, texts in _written_replies().items() for keys in texts}
    choices = [*wordings]

    def nearest_reply(turn: Tagged) -> str | None:
        nearest = None if turn.spans else process.extractOne(turn.keys, choices, scorer=fuzz.ratio)
        return wordings[nearest[0]] if nearest and nearest[1] >= _LEAST_LIKENESS else None

    heard = {
        intent: [*map(nearest_reply, sample[:_MOST_COMPARED])]
        for intent, sample in examples.items()
        if intent and intent not in (OUT_OF_DOMAIN, *REPLIES)
    }
    for reply in names.keys() - examples.keys():
        shares = {intent: kinds.count(reply) / len(kinds) for intent, kinds in heard.items()}
        if max(shares.values(), default=0) >= 0.5:
            names[reply] = max(shares, key=shares.__getitem__)
    return names


@cache
def _written_domains() -> list[list[Tagged]]:
    files = CorpusStore().read(REGISTRY[WRITTEN_DOMAINS])
    return [align_all(read_written_turns(file.decode()).turns) for file in files]


@cache
def _written_replies() -> dict[str, list[tuple[str, ...]]]:
    alone = [turn for turn in chain(*_written_domains()) if len(turn.requests) == 1]
    return {reply: [turn.keys for turn in alone if turn.intent == reply] for reply in REPLIES}


def _pairs(turns: Iterable[Tagged]) -> set[tuple[str, str]]:
    return {pair for turn in turns for pair in pairwise(turn.keys)}
