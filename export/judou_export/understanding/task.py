"""Tagging slots and classifying intents, as a training task."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from random import Random
from typing import Any

from judou.scoring import (
    ASKED_SLOT,
    BOUNDS,
    NEXT_MARK,
    WRITTEN_MARK,
    HeadScores,
    Scorer,
    Window,
    score_whole,
)
from judou.text.marks import KIND_LABELS
from judou.understanding.expectation import ASKED, ASKED_LABELS
from judou.understanding.intents import OUT_OF_DOMAIN, IntentClassifier
from judou.understanding.listed_names import LISTED, LISTED_LABELS
from judou.understanding.tags import TagScheme, find_bounds
from judou.understanding.typed_spans import TYPED, TYPED_LABELS, typed_input
from judou_export.corpora.sources import Sources
from judou_export.corpora.turns import Turn
from judou_export.recipe import Recipe, RecipeError, Stage
from judou_export.report import Report
from judou_export.task import UNKNOWN, Example, Signature
from judou_export.understanding import validation
from judou_export.understanding.alignment import as_heard
from judou_export.understanding.data import TaggerData
from judou_export.understanding.domain_file import is_built_in
from judou_export.understanding.intent_cues import fit_cues
from judou_export.understanding.labels import Labeller
from judou_export.understanding.other_domains import WRITTEN_DOMAINS
from judou_export.understanding.simulation import (
    ListSimulator,
    as_reply,
    simulate_marks,
    with_stray_marks,
)
from judou_export.understanding.tagged import Tagged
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
        if shares.templated and data.domain.written:
            names.append(data.domain.written)
        if shares.chosen or (data.has_intents and (shares.replies or shares.other_topics)):
            names.append(WRITTEN_DOMAINS)
        self.credits = [sources.credit(name) for name in dict.fromkeys(names)]
        self.credits += [data.domain.credited(recipe.domain)] if recipe.domain else []

        bio_tags = recipe.bio_tags or recipe.model.kind == "generative"
        self._labeller = labeller = Labeller(
            data.sample,
            data.domain.closed_values(),
            bio_tags=bio_tags,
            deniable=bool(shares.corrected or shares.negated or shares.refused),
            has_intents=data.has_intents,
        )
        unknown = sorted(data.domain.types.keys() - {*labeller.slots})
        if unknown and fold is None and not is_built_in(recipe.domain):
            raise RecipeError(f"{recipe.domain}: types names a slot that no turn has: {unknown[0]}")
        inputs: dict[str, Sequence[str]] = {NEXT_MARK: KIND_LABELS}
        inputs |= {} if bio_tags else {WRITTEN_MARK: ("no", "yes"), ASKED: ASKED_LABELS}
        inputs |= {LISTED: LISTED_LABELS} if shares.listed else {}
        inputs |= {TYPED: TYPED_LABELS} if shares.typed and data.domain.types else {}
        self.signature = Signature.of(
            inputs=inputs, unit_heads=labeller.unit_heads, utterance_heads=labeller.utterance_heads
        )
        has_own_examples = any(turn.intent == OUT_OF_DOMAIN for turn in data.turns)
        self._bias = _FEW_TURNS_BIAS if recipe.folds and not has_own_examples else 0.0
        replies = data.other_domains.reply_names
        self._cues = fit_cues(data.plain, replies.values()) if recipe.folds else {}
        self._classifier = IntentClassifier(labeller.intents, 1, self._bias, self._cues, replies)
        self._scheme = TagScheme(self.signature.heads)
        known = {value for slot in data.named_slots for value in data.values[slot]}
        self._lists = ListSimulator(data.named_slots, known, data.sample)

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
        domain, replies = self.data.domain, self.data.other_domains.reply_names
        fields = {
            "closed_values": domain.closed_values(),
            "slot_types": domain.types,
            "synonyms": self.data.synonyms,
            "out_of_domain_bias": self._bias,
            "intent_cues": self._cues,
            "reply_intents": {reply: name for reply, name in replies.items() if name != reply},
        }
        if self.cross_validated:
            return fields | validation.tune(self.cross_validated, "cross-validation")
        if self._recipe.folds or any(stage.with_held_out for stage in self._recipe.stages):
            logger.warning("the model has learnt every turn, so its confidence is not calibrated")
            return fields
        return fields | validation.tune(self.predict(scorer), "validation")

    def predict(self, scorer: Scorer) -> list[Prediction]:
        """Tag the validation turns, without a punctuator's marks or lists of names."""
        heard = [(turn, each) for turn in self.data.validation if (each := as_heard(turn)).keys]
        windows = []
        for _, each in heard:
            inputs = _given_inputs(each) | self._typed_input(each.keys)
            # A recogniser's marks all count as commas here.
            windows.append(Window(each.keys, inputs | {NEXT_MARK: inputs[WRITTEN_MARK]}))
        return [
            self._prediction(turn, each.keys, self._scheme.factored(scores))
            for (turn, each), scores in zip(heard, score_whole(scorer, windows), strict=True)
        ]

    def _prediction(self, turn: Turn, keys: tuple[str, ...], scores: HeadScores) -> Prediction:
        spans, classifier = [], self._classifier
        for units, confidence in find_bounds(scores[BOUNDS]):
            chances = self._scheme.slot_chances(scores, units)
            answering = chances.pop(ASKED_SLOT, 0)
            if turn.expect in chances:
                chances[turn.expect] += answering
            spans.append(self._scheme.span(scores, units, confidence, chances))
        if not self.data.has_intents:
            return Prediction(turn, keys, spans, [], None, None)
        requests = classifier.find_requests(scores, keys, spans)
        spans, main = classifier.keep_requested(spans, requests), classifier.main_request(requests)
        intent = classifier.rank_turn(requests)[0].name
        return Prediction(turn, keys, spans, self._labeller.intents, main and main.scores, intent)

    def _typed_input(self, keys: Sequence[str]) -> dict[str, list[int]]:
        if TYPED not in self.signature.inputs:
            return {}
        return {TYPED: typed_input(keys, self.data.domain.types.values())}

    def _examples(self, turn: Tagged, random: Random) -> Iterator[Example]:
        shares, inputs = self._recipe.augmentation, {}
        if turn.asked is None and random.random() < shares.asked:
            turn = as_reply(turn, self.data.named_slots, random)
        if random.random() < shares.listed:
            turn, inputs[LISTED] = self._lists.simulate(turn, random)
        # Without it now and then, the tagger also learns the values that the grammar cannot read.
        if random.random() < shares.typed:
            inputs |= self._typed_input(turn.keys)
        turn = with_stray_marks(turn, random)
        inputs |= _given_inputs(turn) | {NEXT_MARK: simulate_marks(turn, random)}
        window, labels, size = (
            Window(turn.keys, inputs),
            self._labeller.label(turn),
            self._recipe.window_size,
        )
        for start in range(0, len(turn.keys), size):
            cut = {head: labels[head][start : start + size] for head in self._labeller.unit_heads}
            for head in self._labeller.utterance_heads:
                cut[head] = labels[head] if len(turn.keys) <= size else [UNKNOWN]
            yield Example(window.cut(start, start + size), cut)


def _given_inputs(turn: Tagged) -> dict[str, list[int]]:
    """Return the inputs that come with a turn itself. As in serving, its last mark is withheld."""
    units = range(len(turn.keys))
    return {
        WRITTEN_MARK: [*(unit in turn.marks for unit in units[:-1]), 0],
        ASKED: [(turn.asked is not None) + (unit in turn.offered) for unit in units],
    }
