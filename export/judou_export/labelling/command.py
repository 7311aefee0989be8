"""`judou-export annotate`, and the same labelling for `evaluate`."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Annotated, TextIO

import typer

from judou.errors import JudouError
from judou.files import atomic_write
from judou_export.corpora.user_files import UserFile
from judou_export.labelling.asking import fill_journal
from judou_export.labelling.endpoint import Endpoint, EndpointError, InvalidRequestError
from judou_export.labelling.journal import Journal
from judou_export.labelling.lines import LabelledLine, label, pieces

_CONCURRENCY = 8

ExtraBody = Annotated[
    str, typer.Option(metavar="JSON", help="More fields for each request to the endpoint.")
]


def annotate(
    file: Annotated[Path, typer.Argument(help="Raw transcripts, one speaker's turn a line.")],
    output: Annotated[Path, typer.Option(help="The corpus to write, one utterance a line.")],
    endpoint: Annotated[str, typer.Option(help="An OpenAI-compatible base URL, ending in /v1.")],
    model: Annotated[str, typer.Option(help="The LLM's name at the endpoint.")],
    concurrency: Annotated[
        int, typer.Option(min=1, max=512, help="Requests at once.")
    ] = _CONCURRENCY,
    encoding: Annotated[str, typer.Option(help="The encoding of FILE.")] = "utf-8",
    extra_body: ExtraBody = "{}",
) -> None:
    """Punctuate transcripts with an LLM, to train on. Run it again to resume.

    The API key, if the endpoint needs one, is read from OPENAI_API_KEY.
    """
    lines = UserFile(file, encoding).read().split("\n")
    llm = Endpoint(endpoint, model, extra_body)
    with closing(Journal(_journal_beside(output, file), model)) as journal:
        failure = fill_journal(journal, chain.from_iterable(map(pieces, lines)), llm, concurrency)
        is_begun = any(journal.get(piece) is not None for line in lines for piece in pieces(line))
        try:
            with (
                atomic_write(output) as draft,
                draft.open("w", encoding="utf-8", newline="\n") as corpus,
            ):
                summary = _write((label(line, journal) for line in lines), corpus)
        except OSError as error:
            raise JudouError(f"cannot write {output}: {error.strerror}") from error
    print(summary)
    if isinstance(failure, InvalidRequestError) and not is_begun:
        raise EndpointError(f"{failure}; if it asks for another field, give that with --extra-body")
    if failure:
        raise EndpointError(f"{failure}; run the same command again to label the rest")


def punctuate_with_llm(
    texts: Sequence[str], *, endpoint: str, model: str, extra_body: str = "{}"
) -> list[str | None]:
    """Each text with the LLM's marks in it, or None where the line was dropped."""
    llm = Endpoint(endpoint, model, extra_body)
    with closing(Journal(None, model)) as journal:
        wanted = chain.from_iterable(map(pieces, texts))
        if failure := fill_journal(journal, wanted, llm, _CONCURRENCY):
            raise failure
        labelled = [label(text, journal) for text in texts]
    # The scores alone do not tell a labeller that errs from one that changes words.
    drops = Counter(str(line.holes[0][1]) for line in labelled if line.holes)
    print(_drop_rate(drops, sum(bool(line.sentences) for line in labelled)), file=sys.stderr)
    return [None if line.holes else line.text for line in labelled]


def _journal_beside(output: Path, source: Path) -> Path:
    journal = Path(f"{output}.journal")
    if output.exists():
        if not output.is_file() or output.samefile(source):
            raise JudouError(f"--output must be a file of its own, not {output}")
        if output.stat().st_size and not journal.exists():
            raise JudouError(f"{output} exists and has no journal; move it or name another file")
    return journal


def _write(lines: Iterable[LabelledLine], corpus: TextIO) -> str:
    """Write the corpus in the input's order, name each dropped line, and return a summary."""
    drops: Counter[str] = Counter()
    answered = unanswered = written = sentences = 0
    for number, line in enumerate(lines, 1):
        reasons = [reason for _, reason in line.holes]
        if not line.sentences or None in reasons:
            unanswered += bool(reasons)
            continue
        if reasons:
            print(f"line {number} dropped: {reasons[0]}", file=sys.stderr)
            drops[str(reasons[0])] += 1
        utterances = line.utterances()
        corpus.writelines(f"{utterance}\n" for utterance in utterances)
        answered, written = answered + 1, written + len(utterances)
        sentences += len(utterances if reasons else line.sentences)
    return (
        f"Lines: {answered} answered, {unanswered} unanswered\n"
        f"{_drop_rate(drops, answered)}\n"
        f"Utterances: {written} written, {sentences - written} filtered out"
    )


def _drop_rate(drops: Counter[str], answered: int) -> str:
    causes = "".join(f"; {reason}: {count}" for reason, count in drops.most_common())
    return f"Dropped: {drops.total()} ({drops.total() / max(answered, 1):.1%}{causes})"
