"""Punctuation as a training task: its corpora, each epoch's examples, and its validation."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import chain
from random import Random
from statistics import fmean
from typing import Any

from judou.runtime.models import Model, load_model
from judou.runtime.store import DEFAULT_PUNCTUATOR, LARGE_PUNCTUATOR
from judou.scoring import (
    CASES,
    FLUENCY,
    FLUENCY_LABELS,
    LONGEST_REPEAT,
    MARKS,
    MODE,
    REPEAT,
    TURN_END,
    TURN_END_LABELS,
    Scorer,
)
from judou.text.languages import Language
from judou.text.marks import CASE_LABELS, KIND_LABELS, MARK_LABELS
from judou.text.modes import MODES, Mode
from judou_export.corpora.punctuated import is_punctuated
from judou_export.corpora.registry import REGISTRY, CorpusError, marks_cut_offs
from judou_export.corpora.sources import Sources
from judou_export.corpora.turn_readers.files import has_turns
from judou_export.punctuation.examples import ExampleCutter
from judou_export.punctuation.labels import (
    LabelledText,
    features_in,
    label_corpus,
    label_documents,
    label_turns,
    leave_open,
)
from judou_export.punctuation.leaks import LeakFilter
from judou_export.punctuation.rehearsal import relabel
from judou_export.punctuation.validation import Validation
from judou_export.punctuation.verbatim import make_verbatim
from judou_export.recipe import Recipe, RecipeError, Stage
from judou_export.recipe_draft import named_bundle
from judou_export.task import Example, Signature, hold_out, resample

# An epoch draws passages and not whole meetings, so that even a short one hears many speakers.
_PASSAGE_SENTENCES = 40
_TURN_END_SHARE = 0.25  # So many sentences are read again, as the end of a turn or cut short.
_LEAST_REHEARSED_UNITS = 300
_MOST_LOST_TO_THE_COMPACT_MODEL = 1.0


class PunctuationTask:
    def __init__(self, recipe: Recipe, sources: Sources) -> None:
        self._recipe = recipe
        self.signature = _signature(recipe)
        names = [*recipe.corpora, *recipe.rehearsed]
        self.credits = [sources.credit(name) for name in [*names, *recipe.validation]]
        validation = {name: _label(name, sources) for name in recipe.validation}
        self._turn_corpora = {
            name
            for name in {*names} - sources.files.keys()
            if has_turns(REGISTRY[name]) or REGISTRY[name].single_turns
        }
        self._training = {name: _label(name, sources) for name in names}
        for name in recipe.held_out.keys() & self._training.keys():
            text = self._training[name]
            parts = hold_out(text.sentences_by_document(), recipe.held_out[name])
            self._training[name], validation[name] = map(text.take, parts)
        # A user's text is left whole, since its phrases recur. Rehearsed text lends no marks.
        if public := {*recipe.corpora} - sources.files.keys():
            tests = [c for c in REGISTRY.values() if c.role == "test" and is_punctuated(c)]
            protected = [*validation.values(), *(label_corpus(c, sources.store) for c in tests)]
            leaks = LeakFilter(protected)
            for name in public:
                short_too = REGISTRY[name].copies_test_lines
                self._training[name] = leaks.clean(self._training[name], short_too=short_too)
        validation = {
            name: validation[name] for name in sorted(validation) if validation[name].units.size
        }
        if not validation or not any(self._training[name].units.size for name in recipe.corpora):
            raise CorpusError("too few sentences that end in a mark to train and validate on")
        self._validation = Validation(validation)
        self._languages = {name: text.language() for name, text in validation.items()}
        self._original = _original(recipe, sources) if recipe.rehearsed else None

    def keys(self) -> Iterable[str]:
        return chain.from_iterable(text.keys() for text in self._training.values())

    def examples(self, stage: Stage, random: Random) -> list[Example]:
        units = {name: times * self._size(name) for name, times in stage.corpora.items()}
        if stage.epoch_units:
            scale = stage.epoch_units / sum(stage.corpora.values())
            units = {name: share * scale for name, share in stage.corpora.items()}
        verbatim = self._recipe.verbatim if stage.verbatim is None else stage.verbatim
        examples = self._draw(units, verbatim, random)
        if self._original:
            each = max(sum(units.values()) / len(self._recipe.rehearsed), _LEAST_REHEARSED_UNITS)
            general = self._draw(dict.fromkeys(self._recipe.rehearsed, each), verbatim, random)
            examples += relabel(general, self._original, random)
        return examples

    def validate(self, scorer: Scorer) -> float:
        singly = self._recipe.single_utterances
        modes: list[Mode] = ["utterance"] if singly else ["utterance", "transcript"]
        return self._validation.mean_f1(scorer, modes)

    def tune(self, scorer: Scorer) -> dict[str, Any]:
        fields = self._validation.tune(scorer)
        if self._recipe.fluency:
            fields["fluency_threshold"], f1 = self._validation.tune_fluency(scorer)
            fields["scores"] |= {"validation --fluent": {"f1": round(f1, 2)}} if f1 else {}
        if self._recipe.turn_end:
            fields["turn_end_bias"], right = self._validation.tune_turn_end(scorer)
            if right:
                fields["scores"]["validation of turn_end"] = {"accuracy": round(right, 2)}
        if self._recipe.name == LARGE_PUNCTUATOR:
            ours = fields["scores"]["validation --mode transcript"]
            compact = self.f1_by_corpus(load_model(named_bundle(DEFAULT_PUNCTUATOR)))
            fields["weak_languages"] = weak_languages(ours, compact, self._languages)
        return fields

    def f1_by_corpus(self, model: Model) -> dict[str, float]:
        """Score a bundle on the held-out text, read as running text."""
        biases = model.bundle.manifest.mark_biases.get("transcript", {})
        return self._validation.f1_by_corpus(model.scorer, biases)

    def _draw(self, units: Mapping[str, float], verbatim: float, random: Random) -> list[Example]:
        """Cut about so many units of each corpus into examples."""
        recipe = self._recipe
        single_share = 1.0 if recipe.single_utterances else recipe.single_share
        examples: list[Example] = []
        for name, count in units.items():
            whole = self._training[name].cut_documents(_PASSAGE_SENTENCES)
            passages = resample(whole.sentences_by_document(), count / self._size(name), random)
            random.shuffle(passages)
            text = whole.take(passages)
            is_turns = name in self._turn_corpora
            if not is_turns and not text.has_disfluencies():
                text = make_verbatim(text, verbatim, random)
            cutter = ExampleCutter(
                text, readable=recipe.readable, marks_cut_offs=marks_cut_offs(name)
            )
            if is_turns:
                examples += cutter.turns(recipe.window_size, random, share=1)
                continue
            examples += cutter.mixed(recipe.window_size, random, single_share=single_share)
            if recipe.turn_end:
                examples += cutter.turns(recipe.window_size, random, share=_TURN_END_SHARE)
        return examples

    def _size(self, corpus: str) -> int:
        return max(self._training[corpus].units.size, 1)


def weak_languages(
    large: Mapping[str, float], compact: Mapping[str, float], languages: Mapping[str, Language]
) -> list[Language]:
    """List the languages in whose corpora the large model's mean F1 is clearly the lower."""
    losses: dict[Language, list[float]] = defaultdict(list)
    for corpus, f1 in compact.items():
        losses[languages[corpus]].append(f1 - large[corpus])
    return [each for each, lost in losses.items() if fmean(lost) > _MOST_LOST_TO_THE_COMPACT_MODEL]


def _signature(recipe: Recipe) -> Signature:
    inputs: dict[str, Sequence[str]] = {MODE: MODES}
    heads = {MARKS: MARK_LABELS, CASES: CASE_LABELS} if recipe.readable else {MARKS: KIND_LABELS}
    if recipe.fluency:
        heads[FLUENCY] = FLUENCY_LABELS
        inputs[REPEAT] = [*map(str, range(LONGEST_REPEAT + 1))]
    if recipe.turn_end:
        heads[TURN_END] = TURN_END_LABELS
    return Signature.of(inputs=inputs, unit_heads=heads)


def _original(recipe: Recipe, sources: Sources) -> Scorer:
    if not recipe.start_from:
        raise RecipeError("rehearsed needs start_from, whose answers it keeps")
    return load_model(named_bundle(recipe.start_from, sources.model_store)).scorer


def _is_turns(name: str, files: Container[str]) -> bool:
    return name not in files and name in REGISTRY and has_turns(REGISTRY[name])


def _label(name: str, sources: Sources) -> LabelledText:
    if _is_turns(name, sources.files):
        return label_turns(turn.text for turn in sources.dataset(name).turns)
    if name not in sources.files:
        return label_corpus(REGISTRY[name], sources.store)
    text = label_documents(sources.documents(name))
    return leave_open(text, [*features_in(text)])
