"""New tagged turns from old ones."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from judou.text.units import unit_keys
from judou.understanding.intents import OUT_OF_DOMAIN
from judou.understanding.matching.sounds import languages
from judou.understanding.tags import Span
from judou_export.understanding.domain_file import DomainFile
from judou_export.understanding.tagged import Tagged, Value, join
from judou_export.understanding.templates import Templates

_HOMOPHONE_RATE = 0.15
_JOINED_COUNTS = (2, 2, 2, 2, 3, 5)
_GENERATED_SHARE = 0.6  # of a typed slot's new values
_DRAWS = 5


class Augmenter:
    def __init__(
        self,
        values: Mapping[str, Sequence[Value]],
        domain: DomainFile,
        templates: Templates,
        transcripts: Iterable[tuple[Sequence[str], Sequence[str]]],
    ) -> None:
        """`values` are the open slots'. `transcripts` pair what was heard with what was said."""
        self._values, self._types, self._templates = values, domain.types, templates
        self._meanings = {
            slot: [[*map(unit_keys, meaning.wordings)] for meaning in meanings]
            for slot, meanings in domain.closed_values().items()
        }
        self._confusions: dict[str, list[str]] = defaultdict(list)
        self._sound = languages()[0].phonetic_key
        self._homophones: dict[str, list[str]] = defaultdict(list)
        for heard, said in transcripts:
            for key in heard:
                self._homophones[self._sound(key)].append(key)
            if len(heard) == len(said):
                for wrong, right in zip(heard, said, strict=True):
                    self._confusions[right].append(wrong)

    def swap(self, turn: Tagged, random: Random) -> Tagged:
        """Give each open slot another turn's value, so that the tagger learns from context."""
        return turn.with_values(
            lambda span: None if span.meaning else self._draw(span.slot, random)
        )

    def other_value(self, slot: str, value: Value, random: Random) -> Value | None:
        """Return a value of the slot that means something else, if one can be found."""
        if meanings := self._meanings.get(slot):
            others = [wordings for wordings in meanings if value not in wordings]
            return random.choice(random.choice(others)) if others else None
        drawn = (self._draw(slot, random) for _ in range(_DRAWS))
        return next((other for other in drawn if other != value), None)

    def rename(self, turn: Tagged, random: Random) -> Tagged:
        """Give each open slot a new value: parts of two others, with some homophones."""

        def invent(span: Span) -> Value | None:
            if span.meaning or span.slot in self._types or span.slot not in self._values:
                return None
            head, tail = random.choices(self._values[span.slot], k=2)
            parts = head[: random.randint(1, len(head))] + tail[random.randrange(len(tail)) :]
            return tuple(
                random.choice(self._homophones.get(self._sound(key)) or [key])
                if random.random() < _HOMOPHONE_RATE
                else key
                for key in parts
            )

        return turn.with_values(invent)

    def mishear(self, turn: Tagged, random: Random) -> Tagged:
        """Make the recogniser's own mistakes, as often as it does."""
        keys = tuple(random.choice(self._confusions.get(key) or [key]) for key in turn.keys)
        return turn._replace(keys=keys)

    def add_filler(self, turn: Tagged, random: Random) -> Tagged:
        """Add words that say nothing: at the start, at the end, or before a value."""
        places = [(0, "opening"), (0, "opening"), (len(turn.keys), "ending")]
        if inner := [span.first for span in turn.spans if span.first]:
            places.append((random.choice(inner), "hesitation"))
        at, kind = random.choice(places)
        return turn.edited(at, at, self._write(f"<filler.{kind}>", random))

    def _draw(self, slot: str, random: Random) -> Value | None:
        if slot in self._types and random.random() < _GENERATED_SHARE:
            return self._write(f"<type.{self._types[slot]}>", random)
        return random.choice(self._values[slot]) if slot in self._values else None

    def _write(self, template: str, random: Random) -> Value:
        return unit_keys(self._templates.write(template, random))


def splice(turns: Sequence[Tagged], count: int, random: Random) -> list[Tagged]:
    """Commands in one breath with each other, or with a turn about something else.

    A reply such as "no" would change what follows it, and a bare name would become a mention.
    """
    turns = [turn for turn in turns if turn.asked is None and not turn.is_refused]
    commands = [t for t in turns if t.spans and t.intent != OUT_OF_DOMAIN]
    others = [t for t in turns if not t.spans and t.intent in (None, OUT_OF_DOMAIN)]
    sentences = [t for t in commands if t.value(t.spans[0]) != t.keys]
    pools = [(commands, 6), (sentences + others, 4)]
    pools = [(pool, weight) for pool, weight in pools if pool]
    if not pools:
        return []
    chosen = random.choices([pool for pool, _ in pools], [w for _, w in pools], k=count)
    return [join(random.choices(pool, k=random.choice(_JOINED_COUNTS))) for pool in chosen]


def after_reply(reply: Tagged, turn: Tagged, *, marked: bool) -> Tagged:
    """Say yes or no, and then ask for something. Without a mark, a no could refuse the request."""
    joined = join([reply, turn])
    return joined._replace(marks=(*joined.marks, len(reply.keys) - 1)) if marked else joined
