"""Punctuation as a training task."""

from collections.abc import Iterable, Sequence
from itertools import chain, product
from random import Random
from typing import Any

import numpy as np

from judou.punctuation.choice import bias_vector, choose_kinds
from judou.scoring import MARKS, MODE, Scorer, Scores, score_whole
from judou.text.marks import KIND_LABELS
from judou.text.modes import MODES, Mode
from judou.text.units import unit_keys
from judou_export.corpora.leaks import LeakFilter
from judou_export.corpora.punctuated import is_punctuated, read_documents
from judou_export.corpora.registry import REGISTRY, CorpusError
from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore
from judou_export.metrics import Tally
from judou_export.punctuation.examples import cut_examples, example
from judou_export.punctuation.sentences import Labelled, join, label_document
from judou_export.recipe import Recipe, Stage
from judou_export.task import UNKNOWN, Example, Signature, hold_out, resample

_RUN_LENGTH = 8
_BIAS_STEPS = [step / 4 for step in (0, 1, -1, 2, -2, 3, 4, 5, 6)]  # ties go to the smallest


class PunctuationTask:
    def __init__(self, recipe: Recipe, sources: Sources) -> None:
        self.signature = Signature.of(inputs={MODE: MODES}, unit_heads={MARKS: KIND_LABELS})
        self._window_size, self._singly = recipe.window_size, recipe.single_utterances
        self._single_share = 1.0 if self._singly else recipe.single_share
        self.credits = [sources.credit(name) for name in [*recipe.corpora, *recipe.validation]]
        validation = [text for name in recipe.validation for text in sources.documents(name)]
        training = {}
        for name in recipe.corpora:
            share = recipe.held_out.get(name, 0)
            training[name], held_out = hold_out(sources.documents(name), share)
            validation += held_out
        # A user's own text is left whole: its phrases recur, and it needs no download.
        protected = _test_text(sources.store) if training.keys() - sources.files else []
        leaks = LeakFilter(map(unit_keys, validation + protected))
        self._training = {
            name: [label_document(text, None if name in sources.files else leaks) for text in texts]
            for name, texts in training.items()
        }
        self._validation = _validation_examples([*chain(*map(label_document, validation))])
        if not any(map(any, self._training.values())) or not self._validation["utterance"]:
            raise CorpusError("too few sentences that end in a mark to train and validate on")

    def keys(self) -> Iterable[str]:
        documents = chain.from_iterable(self._training.values())
        return chain.from_iterable(sentence.keys for sentence in chain.from_iterable(documents))

    def examples(self, stage: Stage, random: Random) -> list[Example]:
        examples: list[Example] = []
        for name, times in stage.corpora.items():
            documents = resample(self._training[name], times, random)
            random.shuffle(documents)
            sentences = [*chain.from_iterable(documents)]
            examples += cut_examples(
                sentences, self._window_size, random, single_share=self._single_share
            )
        return examples

    def validate(self, scorer: Scorer) -> float:
        modes: list[Mode] = ["utterance"] if self._singly else ["utterance", "transcript"]
        sets = [self._validation[mode] for mode in modes]
        return sum(_f1(examples, _score(scorer, examples), {}) for examples in sets) / len(sets)

    def tune(self, scorer: Scorer) -> dict[str, Any]:
        """F1 rewards a mark that is less than half likely, so the best biases are not zero."""
        candidates = [
            {"comma": comma, "period": end, "question": end}
            for comma, end in product(_BIAS_STEPS, repeat=2)
        ]
        biases, scores = {}, {}
        for mode, examples in self._validation.items():
            outputs = _score(scorer, examples)
            results = [_f1(examples, outputs, candidate) for candidate in candidates]
            biases[mode] = candidates[results.index(max(results))]
            scores[f"validation --mode {mode}"] = {"f1": max(results)}
        return {"mark_biases": biases, "scores": scores}


def _test_text(store: CorpusStore) -> list[str]:
    tests = [c for c in REGISTRY.values() if c.role == "test" and is_punctuated(c)]
    return ["\n".join(read_documents(corpus, store)) for corpus in tests]


def _validation_examples(sentences: Sequence[Labelled]) -> dict[Mode, list[Example]]:
    starts = range(0, len(sentences), _RUN_LENGTH)
    runs = [join(sentences[start : start + _RUN_LENGTH]) for start in starts]
    return {
        "utterance": [example(sentence, "utterance") for sentence in sentences],
        "transcript": [example(run, "transcript") for run in runs],
        "auto": [example(text, "auto") for text in [*sentences, *runs]],
    }


def _score(scorer: Scorer, examples: Sequence[Example]) -> list[Scores]:
    return [scores[MARKS] for scores in score_whole(scorer, [each.window for each in examples])]


def _f1(examples: Sequence[Example], outputs: Sequence[Scores], biases: dict[str, float]) -> float:
    tally, bias = Tally(), bias_vector(biases)
    for each, scores in zip(examples, outputs, strict=True):
        labels = np.asarray(each.labels[MARKS]).tolist()
        kinds = choose_kinds(scores, bias, final=True)
        tally.add(
            ((kind, at) for at, kind in enumerate(kinds) if kind and labels[at] != UNKNOWN),
            ((label, at) for at, label in enumerate(labels) if label > 0),
        )
    return tally.scores()["f1"]
