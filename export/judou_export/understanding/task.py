"""Tagging slots and classifying intents, as a training task."""

import logging
from collections.abc import Iterable, Iterator
from itertools import chain
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from judou.scoring import INTENT, NEXT_MARK, TAGS, Scorer, Scores, Window, score_whole
from judou.text.marks import KIND_LABELS
from judou.text.units import unit_keys
from judou.understanding.intents import OUT_OF_DOMAIN, IntentClassifier
from judou.understanding.listed_names import LISTED, LISTED_LABELS
from judou.understanding.tags import OUTSIDE, Span, TagScheme
from judou_export.corpora.sources import Sources
from judou_export.corpora.turns import Turn
from judou_export.recipe import Recipe, RecipeError, Stage
from judou_export.report import Report
from judou_export.task import UNKNOWN, Example, Signature
from judou_export.understanding.alignment import UNLABELLED, Tagged, heard_and_said
from judou_export.understanding.calibration import FEWEST_CASES, fit_calibration, fit_temperature
from judou_export.understanding.data import TaggerData
from judou_export.understanding.domain_file import is_built_in
from judou_export.understanding.evaluation import Item, Scorecard
from judou_export.understanding.simulation import ListSimulator, simulate_marks

_THRESHOLDS = (0, 0.3, 0.4, 0.5)  # never drop a value that is likelier than not

logger = logging.getLogger(__name__)


class _Prediction(NamedTuple):
    turn: Turn
    keys: tuple[str, ...]
    spans: list[Span]
    intent_scores: Scores | None


class UnderstandingTask:
    def __init__(self, recipe: Recipe, sources: Sources) -> None:
        self._recipe, shares = recipe, recipe.augmentation
        self.data = data = TaggerData(recipe, sources)
        borrowed = data.domain.borrowed if shares.borrowed else ()
        names = [*recipe.corpora, *recipe.validation, *borrowed, *shares.small_talk_corpora]
        self.credits = [sources.credit(name) for name in names]
        self.credits += [data.domain.credited(recipe.domain)] if recipe.domain else []

        kinds = {(s.action, s.slot) for turn in data.sample for s in turn.spans if s.slot}
        unknown = sorted(data.domain.types.keys() - {slot for _, slot in kinds})
        if unknown and not is_built_in(recipe.domain):
            raise RecipeError(f"{recipe.domain}: types names a slot that no turn has: {unknown[0]}")
        tags = [OUTSIDE, *(f"{p}-{k}" for k in sorted(map("-".join, kinds)) for p in "BI")]
        intents = sorted({OUT_OF_DOMAIN, *(turn.intent for turn in data.sample if turn.intent)})
        self.signature = Signature.of(
            inputs={NEXT_MARK: KIND_LABELS} | ({LISTED: LISTED_LABELS} if shares.listed else {}),
            unit_heads={TAGS: tags},
            utterance_heads={INTENT: intents} if data.has_intents else {},
        )
        self._tag_ids = {tag: index for index, tag in enumerate(tags)}
        self._intent_ids = {intent: index for index, intent in enumerate(intents)}
        self._scheme, self._classifier = TagScheme(tags), IntentClassifier(intents)
        named = data.values.keys() - data.domain.types.keys()
        known = {value for slot in named for value in data.values[slot]}
        self._lists = ListSimulator(named, known, data.sample)

    def keys(self) -> Iterable[str]:
        return chain.from_iterable(turn.keys for turn in self.data.sample)

    def examples(self, stage: Stage, random: Random) -> list[Example]:
        turns = self.data.epoch(stage, random)
        return [example for turn in turns for example in self._examples(turn, random)]

    def validate(self, scorer: Scorer) -> float:
        return _mean_score(self.report(scorer))

    def report(self, scorer: Scorer) -> Report:
        """Scores on the validation turns, without marks or lists."""
        return self._report(self._predict(scorer), 0)

    def tune(self, scorer: Scorer) -> dict[str, Any]:
        domain = self.data.domain
        fields = {
            "closed_values": domain.closed_values(),
            "slot_types": domain.types,
            "synonyms": self.data.synonyms,
        }
        if any(stage.with_held_out for stage in self._recipe.stages):
            logger.warning("too little data to calibrate: confidence is the model's own, and high")
            return fields
        predictions = self._predict(scorer)
        judged = [
            (span.confidence, _item(each.keys, span) in _expected(each.turn))
            for each in predictions
            for span in each.spans
        ]
        if len(judged) < FEWEST_CASES:
            logger.warning(
                "too few held-out triples to calibrate their confidence: %d", len(judged)
            )
        thresholds = _THRESHOLDS if len(judged) >= FEWEST_CASES else (0,)
        reports = {least: self._report(predictions, least) for least in thresholds}
        best = max(reports, key=lambda least: _mean_score(reports[least]))
        intents = [
            (each.intent_scores, self._intent_ids[each.turn.intent])
            for each in predictions
            if each.intent_scores is not None and each.turn.intent in self._intent_ids
        ]
        return fields | {
            "least_confidence": best,
            "calibration": fit_calibration([case for case in judged if case[0] >= best]),
            "intent_temperature": fit_temperature(intents),
            "scores": {"validation": reports[best].headline},
        }

    def _examples(self, turn: Tagged, random: Random) -> Iterator[Example]:
        inputs = {}
        if random.random() < self._recipe.augmentation.listed:
            turn, inputs[LISTED] = self._lists.simulate(turn, random)
        window = Window(turn.keys, inputs | {NEXT_MARK: simulate_marks(turn, random)})
        tags = [self._tag_ids[OUTSIDE]] * len(turn.keys)
        for action, slot, first, last, _ in turn.spans:
            names = [f"{position}-{action}-{slot}" for position in "B" + "I" * (last - first)]
            tags[first : last + 1] = [
                UNKNOWN if slot == UNLABELLED else self._tag_ids[name] for name in names
            ]
        size = self._recipe.window_size
        intent = self._intent_ids[turn.intent] if turn.intent and len(tags) <= size else UNKNOWN
        for start in range(0, len(tags), size):
            labels = {TAGS: tags[start : start + size], INTENT: [intent]}
            yield Example(window.cut(start, start + size), labels)

    def _predict(self, scorer: Scorer) -> list[_Prediction]:
        spoken = [(t, keys) for t in self.data.validation if (keys := heard_and_said(t)[0])]
        outputs = score_whole(scorer, [Window(keys, {}) for _, keys in spoken])
        predictions = []
        for (turn, keys), scores in zip(spoken, outputs, strict=True):
            intent = scores.get(INTENT)
            refused = intent is not None and self._classifier.is_out_of_domain(intent)
            spans = [] if refused else self._scheme.decode(scores[TAGS])
            predictions.append(_Prediction(turn, keys, spans, intent))
        return predictions

    def _report(self, predictions: list[_Prediction], least_confidence: float) -> Report:
        card = Scorecard()
        for turn, keys, spans, scores in predictions:
            got = [_item(keys, span) for span in spans if span.confidence >= least_confidence]
            ranking = (
                [] if scores is None else self._classifier.rank([scores], has_triples=bool(got))
            )
            card.add(turn, _expected(turn), got, ranking[0].name if ranking else None)
        return card.report()


def _mean_score(report: Report) -> float:
    return fmean(report.headline[k] for k in ("accuracy", "f1", "intent") if k in report.headline)


def _item(keys: tuple[str, ...], span: Span) -> Item:
    return Item(span.slot, span.action, "".join(keys[span.first : span.last + 1]))


def _expected(turn: Turn) -> list[Item]:
    return [Item(slot, action, "".join(unit_keys(value))) for action, slot, value in turn.triples]
