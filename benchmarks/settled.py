"""How often a settled mark later changes, and how far `settled` lags behind the speech.

python -m benchmarks.settled [--corpora MIRROR] [--model-store DIR]
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import typer

from judou import Pipeline
from judou.results import Punctuated
from judou_export.commands.options import Corpora
from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore
from judou_export.punctuation.evaluation import run_together, strip_marks

_CORPUS = "ud-cantonese"
_JOINS = (1, 8)


class Stability(NamedTuple):
    marks: int
    """Settled places that ever held a mark."""
    changed: int
    """Those where a mark later appeared, vanished or became another."""


def stability(replies: Sequence[Punctuated]) -> Stability:
    """Compare each place, as it was when first settled, with every later reply about the text."""
    promised: dict[int, str] = {}
    changed: set[int] = set()
    reach = 0
    for reply in replies:
        marks = {mark.offset: mark.mark for mark in reply.marks}
        changed |= {at for at, _ in promised.items() ^ marks.items() if at <= reach}
        settled = max(reach, reply.settled or 0)
        promised |= {at: mark for at, mark in marks.items() if reach < at <= settled}
        reach = settled
    return Stability(len(promised.keys() | changed), len(changed))


def feed(pipeline: Pipeline, texts: Sequence[str], step: int = 3) -> tuple[int, int, list[int]]:
    """Return the settled marks, those that changed, and each partial result's lag."""
    counts, lags = [], []
    for text in map(strip_marks, texts):
        heard = [text[:end] for end in range(step, len(text) + step, step)]
        replies = pipeline.punctuate(heard, final=False)
        counts.append(stability([*replies, pipeline.punctuate(text)]))
        lags += [len(each) - reply.settled for each, reply in zip(heard, replies, strict=True)]
    return *np.sum(counts, axis=0), lags


def main(corpora: Corpora = None, model_store: Path | None = None, step: int = 3) -> None:
    """Feed validation speech STEP characters at a time, and then as a final result."""
    pipeline = Pipeline(model_store=model_store)
    utterances = Sources(CorpusStore(corpora)).documents(_CORPUS)
    print("| Utterances a text | Settled marks | Changed later | Mean lag | 95th percentile |")
    print("|---|---|---|---|---|")
    for join in _JOINS:
        marks, changed, lags = feed(pipeline, run_together(utterances, join), step)
        print(
            f"| {join} | {marks} | {changed} ({changed / max(marks, 1):.1%}) "
            f"| {np.mean(lags):.1f} | {np.percentile(lags, 95):.0f} |"
        )


if __name__ == "__main__":
    typer.run(main)
