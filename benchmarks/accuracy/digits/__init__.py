"""Score how well spoken numbers are written in figures, with the default punctuator.

Each source has a half for development. Keep the other half unread: it only ever prints totals.
"""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer
from benchmarks.accuracy.digits import idioms, joined_clauses, newspaper, side_by_side
from benchmarks.accuracy.digits.cases import Case, with_figures

from judou import Pipeline

SENTENCES = Path(__file__).with_name("sentences.tsv")


def written_sentences() -> Iterator[Case]:
    for row in SENTENCES.read_text("utf-8").splitlines():
        if not row.startswith("#"):
            kind, spoken, *answers = row.split("\t")
            if answers or not idioms.has_listed_phrase(spoken):
                yield Case(kind, spoken, (answers or [spoken]).__contains__)


def main(
    corpora: Annotated[
        Path | None, typer.Option(envvar="JUDOU_CORPORA", help="A corpus mirror.")
    ] = None,
    development: Annotated[bool, typer.Option(help="Score that half, and list misses.")] = False,
    only: Annotated[str, typer.Option(help="Score only the kinds whose names hold this.")] = "",
) -> None:
    write = partial(with_figures, Pipeline())
    sources = [
        newspaper.cases(development),
        joined_clauses.cases(corpora, development, write),
        side_by_side.cases(development),
    ]
    if not development:
        sources += idioms.cantonese_cases(), written_sentences()
    results: dict[str, list[bool]] = {}
    for case in chain(*sources):
        if only in case.kind:
            written = write(case.spoken)
            results.setdefault(case.kind, []).append(right := case.is_right(written))
            if development and not right:
                print(case.kind, case.spoken, written, sep="\t")
    print("| Sentences | Count | Right |\n|---|---|---|")
    for kind, rights in results.items():
        print(f"| {kind} | {len(rights)} | {sum(rights) / len(rights):.1%} |")
