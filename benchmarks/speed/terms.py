"""Time requests with and without ten thousand terms."""

from random import Random
from statistics import median
from time import process_time

from benchmarks.running_text import load_texts

from judou import Pipeline
from judou_export.commands.options import Corpora
from judou_export.punctuation.evaluation import strip_marks

_CHARACTERS_A_ROUND = 3000


def _invent_terms(speech: str, count: int) -> list[str]:
    """Terms start as words of the speech do, which is the hardest case for the index."""
    random, speech = Random(0), "".join(speech.split())  # Or a term could be 的 and a space.
    starts = random.choices(range(len(speech)), k=count)
    return [speech[at] + "".join(random.choices(speech, k=random.randint(1, 5))) for at in starts]


def _seconds(pipeline: Pipeline, texts: list[str], **fields: object) -> float:
    began = process_time()
    for text in texts:
        pipeline.punctuate(text, restore=["capitals"], **fields)
    return process_time() - began


def main(*, corpora: Corpora = None, count: int = 10_000, rounds: int = 15) -> None:
    """Give the time with COUNT terms as a ratio of the time without, for texts of three lengths."""
    references = load_texts(corpora, validation=True, sample=None)["vcsum-train"]
    speech = strip_marks("".join(references))
    terms = _invent_terms(speech, count)
    plain, listed = Pipeline(device="cpu"), Pipeline(device="cpu", terms=terms)
    print(
        "| Characters a request | Terms given at the start | Terms in each request |\n|---|---|---|"
    )
    for size in (15, 300, _CHARACTERS_A_ROUND):
        texts = [speech[at : at + size] for at in range(0, _CHARACTERS_A_ROUND, size)]
        ratios = []
        for _ in range(rounds):
            base = _seconds(plain, texts)
            ratios.append(
                (_seconds(listed, texts) / base, _seconds(plain, texts, terms=terms) / base)
            )
        at_start, in_each = map(median, zip(*ratios, strict=True))
        print(f"| {size} | {at_start:.2f} | {in_each:.2f} |")
