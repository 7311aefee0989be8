"""Measure what word times add to a text's F1, with simulated times.

No public corpus has both a recogniser's word times and a person's punctuation. So the gain is
only as real as `PAUSES`, but it does show whether the fitted weights survive a recogniser's habits.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import Any, TypeAlias

from benchmarks.running_text import Sample, Validation, load_texts, take

from judou import Pipeline
from judou.runtime.store import DEFAULT_PUNCTUATOR
from judou.text.marks import MarkKind
from judou.text.passages import split_passages
from judou.text.words import find_word_interiors
from judou_export.commands.options import Corpora
from judou_export.punctuation.evaluation import evaluate_punctuation, run_together, strip_marks

Words: TypeAlias = list[dict[str, Any]]

PAUSES = {
    MarkKind.NONE: (0.06, 0.3),
    MarkKind.COMMA: (0.5, 0.35),
    MarkKind.PERIOD: (0.75, 0.6),
    MarkKind.QUESTION: (0.75, 0.6),
}
"""By the mark after a word: the chance of a pause there, and its median length in seconds."""
SECONDS_A_UNIT = 0.22
TEXTS_A_RECORDING = 25  # These make five to twenty minutes, to which the weights are fitted.


def speak(reference: str, random: Random) -> Words:
    """Return a word for each unit. A speaker hesitates between words, but never inside one."""
    words: Words = []
    now = 0.0
    for passage in split_passages(reference):
        is_chinese = passage.has_han(range(len(passage.keys)))
        interiors = find_word_interiors(passage.keys)
        for index, (unit, gap) in enumerate(zip(passage.units, passage.gaps, strict=True)):
            word = reference[unit.start : unit.end]
            length = _length_in_chinese(word) if is_chinese and not unit.han else 1
            end = now + SECONDS_A_UNIT * length * random.lognormvariate(0, 0.3)
            words.append({"word": word, "start": now, "end": end})
            chance, seconds = PAUSES[gap.written]
            pauses = random.random() < chance and (gap.written or index not in interiors)
            now = end + (seconds * random.lognormvariate(0, 0.6) if pauses else 0)
    return words


def _length_in_chinese(word: str) -> float:
    """Acronyms and figures are spelt out, and other Latin words are said slowly."""
    return len(word) * (1.2 if len(word) <= 3 or not any(map(str.islower, word)) else 0.5)


def stretched(words: Words) -> Words:
    """Some recognisers report no silence, and end each word where the next begins."""
    return [word | {"end": after["start"]} for word, after in pairwise(words)] + words[-1:]


def f1(pipeline: Pipeline, references: Sequence[str], request: Callable[[str], dict]) -> float:
    answers = [each.text for each in pipeline.punctuate(map(request, references))]
    return evaluate_punctuation(references, lambda _: answers).headline["f1"]


def marked_latin_words(text: str) -> list[bool]:
    """Tell, for each Latin word before a Han character, whether a mark follows it."""
    return [
        bool(passage.gaps[word.start()].written)
        for passage in split_passages(text)
        for word in re.finditer("a(?=[^a0])", passage.outline)
    ]


def after_latin_words(references: Sequence[str], answers: Sequence[str]) -> str:
    pairs = [
        pair
        for reference, answer in zip(references, answers, strict=True)
        for pair in zip(marked_latin_words(reference), marked_latin_words(answer), strict=True)
    ]
    false, missed = pairs.count((False, True)), pairs.count((True, False))
    return f"{false} false and {missed} missed, of {len(pairs)}"


def main(
    *,
    corpora: Corpora = None,
    model_store: Path | None = None,
    punctuator: str = DEFAULT_PUNCTUATOR,
    validation: Validation = False,
    sample: Sample = None,
    latin: bool = False,
) -> None:
    """With --latin, count the wrong marks after Latin words in Mandarin, in place of F1."""
    pipeline = Pipeline(model_store=model_store, punctuator=punctuator, device="cpu")
    requests = {
        "Text alone": lambda text: {"text": strip_marks(text)},
        "With times": lambda text: {"words": speak(text, Random(text))},
        "With times, but no gaps": lambda text: {"words": stretched(speak(text, Random(text)))},
    }
    print(f"| Corpus | {' | '.join(requests)} |\n" + "|---" * (len(requests) + 1) + "|")
    if latin:
        name = "vcsum-train" if validation else "vcsum"
        texts = load_texts(corpora, validation=validation, sample=None)[name]
        mixed = [text for text in texts if marked_latin_words(text)]
        recordings = run_together(take(mixed, sample) if sample else mixed, TEXTS_A_RECORDING)
        results = (pipeline.punctuate(map(request, recordings)) for request in requests.values())
        counts = (after_latin_words(recordings, [each.text for each in found]) for found in results)
        print(f"| {name} |", " | ".join(counts), "|")
        return
    for name, texts in load_texts(corpora, validation=validation, sample=sample).items():
        recordings = run_together(texts, TEXTS_A_RECORDING)
        scores = map(partial(f1, pipeline, recordings), requests.values())
        print(f"| {name} |", " | ".join(f"{score:.1f}" for score in scores), "|")
