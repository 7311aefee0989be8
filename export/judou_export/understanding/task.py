"""Tagging slots and classifying intents, as a training task."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from random import Random
from typing import Any

from judou.scoring import INTENT, NEXT_MARK, TAGS, Scorer, Window, score_whole
from judou.text.marks import KIND_LABELS
from judou.understanding.intents import OUT_OF_DOMAIN, IntentClassifier
from judou.understanding.listed_names import LISTED, LISTED_LABELS
from judou.understanding.tags import DENY, OUTSIDE, TagScheme
from judou.understanding.typed_spans import TYPED, TYPED_LABELS, typed_input
from judou_export.corpora.sources import Sources
from judou_export.recipe import Recipe, RecipeError, Stage
from judou_export.report import Report
from judou_export.task import UNKNOWN, Example, Signature
from judou_export.understanding import validation
from judou_export.understanding.alignment import UNLABELLED, Tagged, heard_and_said
from judou_export.understanding.data import TaggerData
from judou_export.understanding.domain_file import is_built_in
from judou_export.understanding.intent_cues import fit_cues
from judou_export.understanding.simulation import ListSimulator, simulate_marks
from judou_export.understanding.validation import Prediction

# With few turns, a new wording looks like the other topics that training supplies. This was chosen
# on few-example samples of the CAIS and NLPCC training sets.
_FEW_TURNS_BIAS = -3.0

logger = logging.getLogger(__name__)


class UnderstandingTask:
    def __init__(self, recipe: Recipe, sources: Sources, fold: int | None = None) -> None:
        """`fold` is the part of the turns to hold out, of a recipe that has `folds`."""
        self._recipe, shares = recipe, recipe.augmentation
        self.data = data = TaggerData(recipe, sources, fold)
        self.cross_validated: list[Prediction] = []
        """What each fold's model made of its held-out turns. Scores then come from these."""
        borrowed = data.domain.borrowed if shares.borrowed else ()
        names = [*recipe.corpora, *recipe.validation, *borrowed, *shares.small_talk_corpora]
        self.credits = [sources.credit(name) for name in names]
        self.credits += [data.domain.credited(recipe.domain)] if recipe.domain else []

        kinds = {(s.action, s.slot) for turn in data.sample for s in turn.spans if s.slot}
        if shares.corrected or shares.negated:  # Any value may then be taken back.
            kinds |= {(DENY, slot) for _, slot in kinds}
        unknown = sorted(data.domain.types.keys() - {slot for _, slot in kinds})
        if unknown and fold is None and not is_built_in(recipe.domain):
            raise RecipeError(f"{recipe.domain}: types names a slot that no turn has: {unknown[0]}")
        tags = [OUTSIDE, *(f"{p}-{k}" for k in sorted(map("-".join, kinds)) for p in "BI")]
        intents = sorted({OUT_OF_DOMAIN, *(turn.intent for turn in data.sample if turn.intent)})
        inputs: dict[str, Sequence[str]] = {NEXT_MARK: KIND_LABELS}
        inputs |= {LISTED: LISTED_LABELS} if shares.listed else {}
        inputs |= {TYPED: TYPED_LABELS} if shares.typed and data.domain.types else {}
        self.signature = Signature.of(
            inputs=inputs,
            unit_heads={TAGS: tags},
            utterance_heads={INTENT: intents} if data.has_intents else {},
        )
        self._tag_ids = {tag: index for index, tag in enumerate(tags)}
        self._intent_ids = {intent: index for index, intent in enumerate(intents)}
        has_own_examples = any(turn.intent == OUT_OF_DOMAIN for turn in data.turns)
        self._bias = _FEW_TURNS_BIAS if recipe.folds and not has_own_examples else 0.0
        self._cues = fit_cues(data.plain) if recipe.folds else {}
        self._classifier = IntentClassifier(intents, bias=self._bias, cues=self._cues)
        self._scheme = TagScheme(tags)
        named = data.values.keys() - data.domain.types.keys()
        known = {value for slot in named for value in data.values[slot]}
        self._lists = ListSimulator(named, known, data.sample)

    def keys(self) -> Iterable[str]:
        return chain.from_iterable(turn.keys for turn in self.data.sample)

    def examples(self, stage: Stage, random: Random) -> list[Example]:
        turns = self.data.epoch(stage, random)
        return [example for turn in turns for example in self._examples(turn, random)]

    def validate(self, scorer: Scorer) -> float:
        return validation.mean_score(validation.score(self.predict(scorer)))

    def report(self, scorer: Scorer) -> Report:
        """Score the turns that the model, or each fold's model, did not learn."""
        return validation.score(self.cross_validated or self.predict(scorer))

    def tune(self, scorer: Scorer) -> dict[str, Any]:
        domain = self.data.domain
        fields = {
            "closed_values": domain.closed_values(),
            "slot_types": domain.types,
            "synonyms": self.data.synonyms,
            "out_of_domain_bias": self._bias,
            "intent_cues": self._cues,
        }
        if self.cross_validated:
            return fields | validation.tune(self.cross_validated, "cross-validation")
        if self._recipe.folds or any(stage.with_held_out for stage in self._recipe.stages):
            logger.warning("the model has learnt every turn, so its confidence is not calibrated")
            return fields
        return fields | validation.tune(self.predict(scorer), "validation")

    def predict(self, scorer: Scorer) -> list[Prediction]:
        """Tag the validation turns, without marks or lists."""
        spoken = [(t, keys) for t in self.data.validation if (keys := heard_and_said(t)[0])]
        outputs = score_whole(scorer, [Window(keys, self._typed_input(keys)) for _, keys in spoken])
        predictions = []
        for (turn, keys), scores in zip(spoken, outputs, strict=True):
            intent = self._classifier.weigh(scores[INTENT], keys) if INTENT in scores else None
            refused = intent is not None and self._classifier.is_out_of_domain(intent)
            spans = [] if refused else self._scheme.decode(scores[TAGS])
            predictions.append(Prediction(turn, keys, spans, [*self._intent_ids], intent))
        return predictions

    def _typed_input(self, keys: Sequence[str]) -> dict[str, list[int]]:
        if TYPED not in self.signature.inputs:
            return {}
        return {TYPED: typed_input(keys, self.data.domain.types.values())}

    def _examples(self, turn: Tagged, random: Random) -> Iterator[Example]:
        inputs = {}
        if random.random() < self._recipe.augmentation.listed:
            turn, inputs[LISTED] = self._lists.simulate(turn, random)
        # Without it now and then, the tagger also learns the values that the grammar cannot read.
        if TYPED in self.signature.inputs and random.random() < self._recipe.augmentation.typed:
            inputs |= self._typed_input(turn.keys)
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
