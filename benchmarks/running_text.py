"""Punctuated running text that no built-in punctuator was trained on."""

from pathlib import Path
from random import Random
from typing import Annotated

import typer

from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore
from judou_export.punctuation.evaluation import run_together
from judou_export.recipe_draft import load_recipe
from judou_export.task import hold_out

# Each corpus, and how many of its lines make a text. A line of VCSum is a speaker's whole turn.
_TEST = {"hkcancor": 8, "vcsum": 1, "ted-en": 8}
_VALIDATION = {"ud-cantonese": 8, "vcsum-train": 1, "ted-en-train": 8}

Validation = Annotated[
    bool, typer.Option("--validation", help="Read validation text, to tune on, not the test sets.")
]
Sample = Annotated[
    int | None, typer.Option(min=1, help="Take about this many characters of each corpus.")
]


def load_texts(
    corpora: Path | None, *, validation: bool, sample: int | None
) -> dict[str, list[str]]:
    """By corpus: Cantonese, Mandarin and English."""
    sources = Sources(CorpusStore(corpora), for_training=False)
    shares = load_recipe("punctuation").held_out
    texts = {}
    for name, join in (_VALIDATION if validation else _TEST).items():
        documents = sources.documents(name)
        if name in shares:
            _, documents = hold_out(documents, shares[name])
        joined = run_together("\n".join(documents).splitlines(), join)
        texts[name] = take(joined, sample) if sample else joined
    return texts


def take(texts: list[str], characters: int) -> list[str]:
    taken = []
    for text in Random(0).sample(texts, len(texts)):
        if characters <= 0:
            break
        taken.append(text)
        characters -= len(text)
    return taken
