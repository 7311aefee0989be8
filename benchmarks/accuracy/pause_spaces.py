"""Measure how the spaces that Whisper writes for pauses become marks, and Kaldi's do not.

The spaces are simulated. Whisper's stand where a writer put a mark between two Han characters, and
Kaldi's between all the words that jieba finds, with its guesses at unknown ones.
"""

from pathlib import Path
from random import Random

import regex
import rjieba
from benchmarks.running_text import Sample, Validation, load_texts

from judou import Pipeline
from judou.runtime.store import DEFAULT_PUNCTUATOR
from judou_export.commands.options import Corpora
from judou_export.punctuation.evaluation import evaluate_punctuation, strip_marks

_MARK = regex.compile(r"(?<=\p{Han})[，。？！、；：,.?!]++(?=\p{Han})")
_SPACE = regex.compile(r"(?<=\p{Han}) (?=\p{Han})")
_LINE = regex.compile(r"(?:.+?[，。？！,.?!]++){1,3}")


def as_whisper(reference: str, share: float) -> str:
    """Write a space for about `share` of the marks, and drop the others."""
    random = Random(reference)
    return strip_marks(_MARK.sub(lambda _: " " * (random.random() < share), reference))


def as_kaldi(reference: str) -> str:
    return " ".join(" ".join(rjieba.cut(strip_marks(reference))).split())


def main(
    *,
    corpora: Corpora = None,
    model_store: Path | None = None,
    punctuator: str = DEFAULT_PUNCTUATOR,
    validation: Validation = False,
    sample: Sample = None,
) -> None:
    pipeline = Pipeline(model_store=model_store, punctuator=punctuator, device="cpu")

    def f1(references: list[str], texts: list[str]) -> str:
        answers = [each.text for each in pipeline.punctuate(texts)]
        return f"{evaluate_punctuation(references, lambda _: answers).headline['f1']:.1f}"

    print(
        "| Corpus | Spaces | With a mark | F1: no spaces | At half of the marks | At all of them "
        "| Between all words |\n" + "|---" * 7 + "|"
    )
    for name, texts in load_texts(corpora, validation=validation, sample=sample).items():
        lines = [line for text in texts for line in _LINE.findall(text)]
        for label, references in (name, texts), (f"{name}, three clauses a line", lines):
            spaced = [as_whisper(reference, 1) for reference in references]
            if not (spaces := sum(len(_SPACE.findall(text)) for text in spaced)):
                continue
            left = sum(len(_SPACE.findall(each.text)) for each in pipeline.punctuate(spaced))
            scores = [
                f1(references, [as_whisper(reference, share) for reference in references])
                for share in (0, 0.5, 1)
            ]
            scores.append(f1(references, [*map(as_kaldi, references)]))
            print(f"| {label} | {spaces} | {1 - left / spaces:.1%} |", " | ".join(scores), "|")
