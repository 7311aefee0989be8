"""Count the faults that a reader notices first: run-on sentences, and marks inside words."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from benchmarks.running_text import Sample, Validation, load_texts

from judou import Pipeline
from judou.text.languages import language_of
from judou.text.marks import SENTENCE_ENDS
from judou.text.passages import split_passages
from judou.text.words import find_word_interiors
from judou_export.commands.options import Corpora
from judou_export.punctuation.evaluation import evaluate_punctuation, strip_marks

_LONG_SENTENCE = 100  # This is in characters, with the marks.


def share_of_long_sentences(texts: Sequence[str]) -> float:
    lengths = []
    for passage in (passage for text in texts for passage in split_passages(text)):
        ends = [
            end + 1
            for end, gap in zip(passage.ends, passage.gaps, strict=True)
            if gap.written in SENTENCE_ENDS
        ]
        lengths += [end - start for start, end in pairwise([passage.start, *ends])]
    return sum(length > _LONG_SENTENCE for length in lengths) / len(lengths)


def share_of_marks_in_words(texts: Sequence[str]) -> float:
    """The words are found with the marks taken out, by the dictionaries that the decoder uses."""
    inside = marks = 0
    for passage in (passage for text in texts for passage in split_passages(text)):
        marked = {index for index, gap in enumerate(passage.gaps) if gap.written}
        inside += len(marked & find_word_interiors(passage.keys))
        marks += len(marked)
    return inside / marks


def main(
    *,
    corpora: Corpora = None,
    model_store: Path | None = None,
    punctuator: str | None = None,
    validation: Validation = False,
    sample: Sample = None,
) -> None:
    """Give both shares for each Chinese corpus, beside those of its own punctuation."""
    pipeline = Pipeline(model_store=model_store, punctuator=punctuator, device="cpu")
    print(
        f"| Corpus | F1 | Sentences over {_LONG_SENTENCE} characters | In the reference "
        "| Marks inside words | In the reference |\n" + "|---" * 6 + "|"
    )
    for name, references in load_texts(corpora, validation=validation, sample=sample).items():
        if language_of("".join(references)) == "english":
            continue
        answers = [each.text for each in pipeline.punctuate(map(strip_marks, references))]
        f1 = evaluate_punctuation(references, lambda _, answers=answers: answers).headline["f1"]
        shares = [
            f"{share(texts):.2%}"
            for share in (share_of_long_sentences, share_of_marks_in_words)
            for texts in (answers, references)
        ]
        print("|", " | ".join([name, f"{f1:.1f}", *shares]), "|")
