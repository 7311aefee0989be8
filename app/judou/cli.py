"""The `judou` command."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from pydantic import TypeAdapter

from judou import JudouError, Pipeline, Understood

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

File = Annotated[typer.FileText, typer.Argument(encoding="utf-8-sig", help="One utterance a line.")]


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except (JudouError, UnicodeError) as error:
        print(f"judou: {error}", file=sys.stderr)
        raise typer.Exit(1) from None


@app.command()
@_reported()
def punctuate(file: File = "-") -> None:  # type: ignore[assignment]
    """Restore punctuation."""
    pipeline = Pipeline()
    for line in file:
        print(pipeline.punctuate(line.rstrip("\n")).text, flush=True)


@app.command()
@_reported()
def understand(file: File = "-") -> None:  # type: ignore[assignment]
    """Find action-slot-value triples, as JSON Lines."""
    pipeline, adapter = Pipeline(), TypeAdapter(Understood)
    for line in file:
        print(adapter.dump_json(pipeline.understand(line.rstrip("\n"))).decode(), flush=True)
