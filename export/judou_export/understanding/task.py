"""Slot tagging as a training task."""

import logging
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain
from random import Random
from typing import Any

from judou.scoring import NEXT_MARK, TAGS, Scorer, Window, score_whole
from judou.text.marks import KIND_LABELS
from judou.text.units import unit_keys
from judou.understanding.tags import OUTSIDE, Span, TagScheme
from judou_export.corpora.registry import CorpusError
from judou_export.corpora.sources import Sources
from judou_export.corpora.turns import Turn
from judou_export.metrics import Tally
from judou_export.recipe import Recipe, Stage
from judou_export.task import Example, Signature, hold_out, resample
from judou_export.understanding.alignment import Tagged, align, heard_and_said
from judou_export.understanding.augmentation import Augmenter, join, simulate_marks
from judou_export.understanding.calibration import fit_calibration
from judou_export.understanding.domain_file import Templates, load_domain

_TEMPLATE_SAMPLE = 20_000  # enough to meet every label and nearly every word
_THRESHOLDS = (0, 0.3, 0.4, 0.5)  # never drop a value that is likelier than not

logger = logging.getLogger(__name__)


class UnderstandingTask:
    def __init__(self, recipe: Recipe, sources: Sources) -> None:
        self._recipe, self._shares = recipe, recipe.augmentation
        self._domain = load_domain(recipe.domain)
        names = [*recipe.corpora, *recipe.validation, *self._shares.small_talk_corpora]
        self.credits = [sources.credit(name) for name in names]

        self.validation = [t for name in recipe.validation for t in chain(*sources.dialogues(name))]
        turns = {}
        for name in recipe.corpora:
            training, held_out = hold_out(sources.dialogues(name), recipe.held_out.get(name, 0))
            turns[name] = [*chain(*training)]
            self.validation += chain(*held_out)
        self._training = {name: _align_all(name, own) for name, own in turns.items()}
        real = [*chain(*self._training.values())]
        if not self.validation or not any(turn.spans for turn in real):
            raise CorpusError("too few turns with a value in their text to train and validate on")

        self.turns = [*chain(*turns.values())]
        self._augmenter = Augmenter(real, map(heard_and_said, self.turns), self._domain.closed)
        values = {slot: [*map(" ".join, own)] for slot, own in self._augmenter.values.items()}
        self._templates = Templates(self._domain, values)
        self._small_talk = self._read_small_talk(sources)
        self._known = real + self._draw(_TEMPLATE_SAMPLE, Random(recipe.seed))
        kinds = sorted({f"{s.action}-{s.slot}" for turn in self._known for s in turn.spans})
        self.labels = [OUTSIDE, *(f"{position}-{kind}" for kind in kinds for position in "BI")]
        self.signature = Signature.of(
            inputs={NEXT_MARK: KIND_LABELS}, unit_heads={TAGS: self.labels}
        )
        self._label_ids = {label: index for index, label in enumerate(self.labels)}

    def keys(self) -> Iterable[str]:
        return chain.from_iterable(turn.keys for turn in self._known)

    def examples(self, stage: Stage, random: Random) -> list[Example]:
        shares, augmenter = self._shares, self._augmenter
        real = [t for n, k in stage.corpora.items() for t in resample(self._training[n], k, random)]
        extra = self._draw(round(shares.templated * len(real)), random)
        if self._small_talk:
            extra += random.choices(self._small_talk, k=round(shares.small_talk * len(real)))
        extra += [augmenter.swap(t, random) for t in resample(real, shares.swapped, random)]
        extra += [augmenter.rename(t, random) for t in resample(real, shares.renamed, random)]
        extra += [augmenter.mishear(t, random) for t in resample(real, shares.misheard, random)]
        turns = real + extra
        commands = [turn for turn in turns if turn.spans]
        for _ in range(round(shares.joined * len(real))):
            pool = commands if random.random() < 0.7 else turns
            turns.append(join(random.choices(pool, k=random.choice((2, 2, 2, 2, 3, 5)))))
        return [example for turn in turns for example in self._examples(turn, random)]

    def validate(self, scorer: Scorer) -> float:
        scores = self._measure(self._predict(scorer), 0)
        return (scores["accuracy"] + scores["f1"]) / 2

    def tune(self, scorer: Scorer) -> dict[str, Any]:
        predictions = self._predict(scorer)
        results = {least: self._measure(predictions, least) for least in _THRESHOLDS}
        best = max(results, key=lambda least: results[least]["accuracy"] + results[least]["f1"])
        judged = [
            (span.confidence, _triple(tagged, span) in _expected(turn))
            for tagged, turn in predictions
            for span in tagged.spans
            if span.confidence >= best
        ]
        return {
            "least_confidence": best,
            "calibration": fit_calibration(judged),
            "closed_values": self._domain.closed_values(),
            "scores": {"validation": results[best]},
        }

    def _draw(self, count: int, random: Random) -> list[Tagged]:
        wanted = count if self._domain.templates and self._shares.templated else 0
        return [turn for _ in range(wanted) if (turn := self._templates.draw(random)).keys]

    def _read_small_talk(self, sources: Sources) -> list[Tagged]:
        commands = ["".join(unit_keys(word)) for word in self._domain.command_words]
        documents = chain.from_iterable(map(sources.documents, self._shares.small_talk_corpora))
        lines = chain.from_iterable(map(str.splitlines, documents))
        return [
            Tagged(keys, ())
            for keys in map(unit_keys, lines)
            if keys and not any(word in "".join(keys) for word in commands)
        ]

    def _examples(self, turn: Tagged, random: Random) -> Iterable[Example]:
        labels = [self._label_ids[OUTSIDE]] * len(turn.keys)
        for action, slot, first, last, _ in turn.spans:
            begin, inside = (self._label_ids[f"{p}-{action}-{slot}"] for p in "BI")
            labels[first : last + 1] = [begin] + [inside] * (last - first)
        marks, size = simulate_marks(turn, random), self._recipe.window_size
        for start in range(0, len(labels), size):
            part = slice(start, start + size)
            yield Example(Window(turn.keys[part], {NEXT_MARK: marks[part]}), {TAGS: labels[part]})

    def _predict(self, scorer: Scorer) -> list[tuple[Tagged, Turn]]:
        spoken = [(keys, turn) for turn in self.validation if (keys := heard_and_said(turn)[0])]
        windows = [Window(keys, {}) for keys, _ in spoken]
        scheme = TagScheme(self.labels)
        spans = [scheme.decode(scores[TAGS]) for scores in score_whole(scorer, windows)]
        return [(Tagged(k, tuple(s)), turn) for (k, turn), s in zip(spoken, spans, strict=True)]

    def _measure(self, predictions: list[tuple[Tagged, Turn]], least: float) -> dict[str, float]:
        tally = Tally()
        for tagged, turn in predictions:
            spans = [span for span in tagged.spans if span.confidence >= least]
            tally.add((_triple(tagged, span) for span in spans), _expected(turn))
        return {"accuracy": tally.accuracy(), "f1": tally.scores()["f1"]}


def _triple(tagged: Tagged, span: Span) -> tuple[Hashable, ...]:
    return span.slot, span.action, tagged.value(span)


def _expected(turn: Turn) -> list[tuple[Hashable, ...]]:
    return [(slot, action, unit_keys(value)) for action, slot, value in turn.triples]


def _align_all(name: str, turns: Sequence[Turn]) -> list[Tagged]:
    aligned = [list(align(turn)) for turn in turns]
    lost = [turn for turn, found in zip(turns, aligned, strict=True) if turn.triples and not found]
    if lost:
        message = "%s: left out %d of %d turns whose values are not in their text, such as %r"
        logger.warning(message, name, len(lost), len(turns), lost[0].text)
    return [*chain(*aligned)]
