"""Punctuation as a training task."""

from collections.abc import Iterable
from itertools import chain
from random import Random
from typing import Any

from judou.scoring import CASES, MARKS, MODE, Scorer
from judou.text.marks import CASE_LABELS, KIND_LABELS, MARK_LABELS
from judou.text.modes import MODES, Mode
from judou_export.corpora.punctuated import is_punctuated
from judou_export.corpora.registry import REGISTRY, CorpusError
from judou_export.corpora.sources import Sources
from judou_export.punctuation.examples import ExampleCutter
from judou_export.punctuation.labels import (
    LabelledText,
    features_in,
    label_corpus,
    label_documents,
    leave_open,
)
from judou_export.punctuation.leaks import LeakFilter
from judou_export.punctuation.validation import Validation
from judou_export.recipe import Recipe, Stage
from judou_export.task import Example, Signature, hold_out, resample


class PunctuationTask:
    def __init__(self, recipe: Recipe, sources: Sources) -> None:
        self._recipe = recipe
        heads = (
            {MARKS: MARK_LABELS, CASES: CASE_LABELS} if recipe.readable else {MARKS: KIND_LABELS}
        )
        self.signature = Signature.of(inputs={MODE: MODES}, unit_heads=heads)
        self.credits = [sources.credit(name) for name in [*recipe.corpora, *recipe.validation]]
        validation = {name: _label(name, sources) for name in recipe.validation}
        self._training = {name: _label(name, sources) for name in recipe.corpora}
        for name in recipe.held_out.keys() & self._training.keys():
            text = self._training[name]
            parts = hold_out(text.sentences_by_document(), recipe.held_out[name])
            self._training[name], validation[name] = map(text.take, parts)
        # A user's own text is left whole: its phrases recur, and it needs no download.
        if public := self._training.keys() - sources.files:
            tests = [c for c in REGISTRY.values() if c.role == "test" and is_punctuated(c)]
            protected = [*validation.values(), *(label_corpus(c, sources.store) for c in tests)]
            leaks = LeakFilter(protected)
            for name in public:
                short_too = REGISTRY[name].copies_test_lines
                self._training[name] = leaks.clean(self._training[name], short_too=short_too)
        validation = {
            name: validation[name] for name in sorted(validation) if validation[name].units.size
        }
        if not validation or not any(text.units.size for text in self._training.values()):
            raise CorpusError("too few sentences that end in a mark to train and validate on")
        self._validation = Validation(validation)

    def keys(self) -> Iterable[str]:
        return chain.from_iterable(text.keys() for text in self._training.values())

    def examples(self, stage: Stage, random: Random) -> list[Example]:
        recipe = self._recipe
        single_share = 1.0 if recipe.single_utterances else recipe.single_share
        examples: list[Example] = []
        for name, times in stage.corpora.items():
            documents = resample(self._training[name].sentences_by_document(), times, random)
            random.shuffle(documents)
            cutter = ExampleCutter(self._training[name].take(documents), readable=recipe.readable)
            examples += cutter.mixed(recipe.window_size, random, single_share=single_share)
        return examples

    def validate(self, scorer: Scorer) -> float:
        singly = self._recipe.single_utterances
        modes: list[Mode] = ["utterance"] if singly else ["utterance", "transcript"]
        return self._validation.mean_f1(scorer, modes)

    def tune(self, scorer: Scorer) -> dict[str, Any]:
        return self._validation.tune(scorer)


def _label(name: str, sources: Sources) -> LabelledText:
    if name not in sources.files:
        return label_corpus(REGISTRY[name], sources.store)
    text = label_documents(sources.documents(name))
    return leave_open(text, [*features_in(text)])
