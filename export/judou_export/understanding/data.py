"""All that a tagger learns from, and a fresh mixture of it for each epoch."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from random import Random

from judou.text.units import unit_keys
from judou.understanding.intents import NEGATE, OUT_OF_DOMAIN, REPEAT
from judou_export.corpora.registry import REGISTRY, CorpusError
from judou_export.corpora.sources import Sources
from judou_export.corpora.turns import Dataset, Dialogue, Turn
from judou_export.recipe import Recipe, Stage
from judou_export.task import hold_out, resample
from judou_export.understanding.alignment import align, align_all, heard_and_said
from judou_export.understanding.augmentation import Augmenter, after_reply, splice
from judou_export.understanding.corrections import Corrector, can_be_corrected
from judou_export.understanding.domain_file import load_domain
from judou_export.understanding.other_domains import OtherDomains
from judou_export.understanding.other_text import Sorter, common_characters, noise, relabel
from judou_export.understanding.tagged import UNLABELLED, Tagged, Value, without_tags
from judou_export.understanding.templates import Templates

_TEMPLATE_SAMPLE = 20_000  # enough to meet every label and nearly every word
_CORRECTION_SAMPLE = 2000
_TEMPLATES_AS_DATA = 2000
_PLAIN_TEMPLATES = 500
_LONGEST_LEADING_REPLY = 4

logger = logging.getLogger(__name__)


class TaggerData:
    def __init__(self, recipe: Recipe, sources: Sources, fold: int | None = None) -> None:
        self._shares, random = recipe.augmentation, Random(recipe.seed)
        self.domain = domain = load_domain(recipe.domain)
        datasets = {name: _read_dataset(name, sources) for name in recipe.corpora}
        self.synonyms = {k: v for each in datasets.values() for k, v in each.synonyms.items()}

        self.turns: list[Turn] = []
        self.validation = [t for name in recipe.validation for t in sources.dataset(name).turns]
        self._training: dict[str, list[Tagged]] = {}
        self._held_out: dict[str, list[Tagged]] = {}
        for name, dataset in datasets.items():
            split = (
                hold_out(dataset.dialogues, recipe.held_out.get(name, 0))
                if fold is None or not recipe.folds
                else hold_out_fold(dataset.dialogues, fold, recipe.folds)
            )
            training, held_out = ([*chain(*dialogues)] for dialogues in split)
            self.turns += training
            self.validation += held_out
            self._training[name] = [*map(self._without_readings, _align_and_warn(name, training))]
            self._held_out[name] = [*map(self._without_readings, align_all(held_out))]
        if recipe.folds and not self.validation:
            # These only show that a graph still works. Its scores come from cross-validation.
            self.validation = self.turns
        real = [*chain(*self._training.values())]
        if not self.validation or not any(turn.spans or turn.intent for turn in real):
            raise CorpusError("too few turns with a label in their text to train and validate on")

        borrowed, unsorted = self._borrow(sources, real)
        self.values = self._open_values(real + borrowed, datasets.values())
        self.named_slots = self.values.keys() - domain.types.keys()
        """The slots that take names."""
        self._templates = Templates(domain, self.values)
        written = domain.written if self._shares.templated else None
        self._written = align_all(sources.dataset(written).turns) if written else []
        generated = self._written or self._generate(
            _TEMPLATE_SAMPLE if self._shares.templated else 0, random
        )
        transcripts = map(heard_and_said, self.turns)
        self._augmenter = Augmenter(self.values, domain, self._templates, transcripts)

        self.has_intents = any(turn.intent for turn in chain(real, generated))
        self._sorter = Sorter(domain, chain(real, generated))
        for turns in (*self._training.values(), *self._held_out.values()):
            turns[:] = map(self._with_intent, turns)
        self._borrowed = borrowed + self._sorter.small_talk(unsorted)
        documents = chain.from_iterable(map(sources.documents, self._shares.small_talk_corpora))
        lines = chain.from_iterable(map(str.splitlines, documents))
        self._small_talk = self._sorter.small_talk(filter(None, map(unit_keys, lines)))
        self._characters = common_characters(self._small_talk)
        own_turns = [*chain(*self._training.values(), *self._held_out.values()), *generated]
        self.other_domains = others = OtherDomains(own_turns if self.has_intents else [])
        self._other_topics = others.unlike_turns() if self._shares.other_topics else []
        self._replies = others.replies() if self._shares.replies else []
        tagged = chain(*self._training.values())
        answers = others.answers() if self._shares.chosen else []
        self._corrector = Corrector(self._templates, self._augmenter.other_value, tagged, answers)
        corrections = self._corrections(own_turns, _CORRECTION_SAMPLE, random)
        self.sample = own_turns + self._borrowed + self._other_topics + corrections + self._replies
        """Turns that have every label, and nearly every word."""
        self.plain = [*chain(*self._training.values()), *generated[:_PLAIN_TEMPLATES]]
        """The training turns and some from templates, as they were written."""

    def epoch(self, stage: Stage, random: Random) -> list[Tagged]:
        shares, augmenter = self._shares, self._augmenter
        real = []
        for name, times in stage.corpora.items():
            held_out = self._held_out[name] if stage.with_held_out else []
            real += resample(self._training[name] + held_out, times, random)

        def some(pool: Sequence[Tagged], share: float) -> list[Tagged]:
            return resample(pool, share * len(real) / len(pool), random) if pool else []

        turns = real + self._generate(round(shares.templated * len(real)), random)
        requests = [turn for turn in turns if self._is_plain_request(turn)]
        turns += [augmenter.swap(turn, random) for turn in some(real, shares.swapped)]
        turns += self._corrections(turns, len(real), random)
        turns += [augmenter.rename(turn, random) for turn in some(real, shares.renamed)]
        turns += [augmenter.mishear(turn, random) for turn in some(real, shares.misheard)]
        turns += some(self._borrowed, shares.borrowed) + some(self._small_talk, shares.small_talk)
        turns += some(self._other_topics, shares.other_topics)
        turns += [self._corrector.refuse(turn, random) for turn in some(requests, shares.refused)]
        turns += self._with_replies(some(self._replies, shares.replies), requests, random)
        if self.has_intents:
            turns += noise(round(shares.noise * len(real)), self._characters, real, random)
        turns += [augmenter.add_filler(turn, random) for turn in some(turns, shares.fillers)]
        return turns + splice(turns, round(shares.joined * len(real)), random)

    def _is_plain_request(self, turn: Tagged) -> bool:
        others = (None, OUT_OF_DOMAIN, *self.other_domains.reply_names.values())
        is_plain = len(turn.requests) == 1 and not turn.is_refused and turn.asked is None
        return is_plain and turn.intent not in others

    def _with_replies(
        self, replies: Sequence[Tagged], requests: Sequence[Tagged], random: Random
    ) -> list[Tagged]:
        """Return the replies, and the short ones again before a request."""
        names = self.other_domains.reply_names
        return [*replies] + [
            after_reply(reply, random.choice(requests), marked=reply.intent == names[NEGATE])
            for reply in replies
            if requests
            and len(reply.keys) <= _LONGEST_LEADING_REPLY
            and reply.intent != names[REPEAT]
        ]

    def _corrections(self, turns: Sequence[Tagged], count: int, random: Random) -> list[Tagged]:
        """Make corrections, refusals and bare answers of `turns`, each as a share of `count`."""
        shares, corrector = self._shares, self._corrector
        with_values = [*filter(can_be_corrected, turns)]
        made = []
        for make_pair, share in (
            (corrector.correct, shares.corrected),
            (corrector.negate, shares.negated),
            (corrector.answer, shares.bare),
        ):
            pairs = round(share * count / 2) if with_values else 0
            for turn in random.choices(with_values, k=pairs):
                made += make_pair(turn, random)
        named = [turn for turn in with_values if self.named_slots >= {s.slot for s in turn.spans}]
        for turn in random.choices(named, k=round(shares.chosen * count)) if named else ():
            made += corrector.choose(turn, random)
        return made

    def _generate(self, count: int, random: Random) -> list[Tagged]:
        if self._written:
            return random.choices(self._written, k=count)
        default = self.domain.default_intent
        return [
            turn.asking(turn.intent or default) if turn.spans else turn
            for turn in align_all(self._templates.draw(count, random))
        ]

    def _without_readings(self, turn: Tagged) -> Tagged:
        """A file may say what a time or a number means, but that is the grammar's to read."""
        types = self.domain.types
        spans = (span._replace(meaning=None) if span.slot in types else span for span in turn.spans)
        return turn._replace(spans=(*spans,))

    def _with_intent(self, turn: Tagged) -> Tagged:
        if turn.intent or not self.domain.default_intent:
            return turn
        intent = self.domain.default_intent if turn.spans else self._sorter.intent(turn.keys)
        return turn.asking(intent)

    def _borrow(self, sources: Sources, real: list[Tagged]) -> tuple[list[Tagged], list[Value]]:
        """Return relabelled turns and the texts of unsorted ones, less any that we have too."""
        if not self.domain.borrowed or not self._shares.borrowed:
            return [], []
        ours = {turn.keys for turn in real if turn.spans}
        # Another corpus is no part of the official split, so it must not hold a test turn.
        tests = [c.name for c in REGISTRY.values() if c.role == "test" and c.layout == "turns"]
        scored = chain(self.validation, *(sources.protected(name).turns for name in tests))
        ours |= {heard_and_said(turn)[0] for turn in scored}
        relabelled, unsorted = [], []
        for name, rules in self.domain.borrowed.items():
            turns = [t for t in align_all(sources.dataset(name).turns) if t.keys not in ours]
            relabelled += relabel(turns, rules, self.domain)
            unsorted += [turn.keys for turn in turns if turn.intent in rules.unsorted]
        return relabelled, unsorted

    def _open_values(
        self, turns: Iterable[Tagged], datasets: Iterable[Dataset]
    ) -> dict[str, list[Value]]:
        values: dict[str, list[Value]] = defaultdict(list)
        for turn in turns:
            for span in turn.spans:
                if span.slot not in (UNLABELLED, *self.domain.closed) and not span.meaning:
                    values[span.slot].append(turn.value(span))
        synonyms = {unit_keys(wording): name for wording, name in self.synonyms.items()}
        synonyms |= {unit_keys(name): name for name in self.synonyms.values()}
        lookups = [lookup for dataset in datasets for lookup in dataset.lookups.items()]
        for slot, known in values.items():
            meanings = {synonyms.get(value) for value in known}
            known += [wording for wording, name in synonyms.items() if wording and name in meanings]
            for name, listed in lookups:
                known += filter(None, map(unit_keys, listed)) if name == slot.split(".")[0] else ()
        return dict(values)


def hold_out_fold(
    dialogues: Sequence[Dialogue], fold: int, folds: int
) -> tuple[list[Dialogue], list[Dialogue]]:
    """Split into the other folds and this one. Each intent is spread evenly over the folds."""
    shuffled = Random(0).sample(dialogues, len(dialogues))
    shuffled.sort(key=lambda dialogue: [turn.intent or "" for turn in dialogue[:1]])
    return [each for at, each in enumerate(shuffled) if at % folds != fold], shuffled[fold::folds]


def is_domain_file(name: str, sources: Sources) -> bool:
    return name in sources.files and sources.files[name].path.suffix.lower() == ".toml"


def _read_dataset(name: str, sources: Sources) -> Dataset:
    """A domain file in place of data stands for the turns that its templates give."""
    if not is_domain_file(name, sources):
        return sources.dataset(name)
    file = sources.files[name]
    domain = load_domain(str(file.path))
    turns = {turn.text: turn for turn in Templates(domain).draw(_TEMPLATES_AS_DATA, Random(0))}
    if not turns:
        raise CorpusError(f"{file.path} has no templates; give labelled turns with --data")
    return Dataset([[turn] for turn in turns.values()])


def _align_and_warn(name: str, turns: Sequence[Turn]) -> list[Tagged]:
    """Align the turns. One whose value is not in its text still teaches its intent."""
    aligned, lost = [], []
    for turn in turns:
        found = list(align(turn))
        if turn.triples and not found:
            lost.append(turn)
            keys = heard_and_said(turn)[0]
            found = [without_tags(keys, turn.intent)] if keys and turn.intent else []
        aligned += found
    if lost:
        message = "%s: %d of %d turns teach no values, as those are not in their text: line %d, %r"
        logger.warning(message, name, len(lost), len(turns), lost[0].line, lost[0].text)
    return aligned
