"""The `judou` command."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from judou import JudouError, Pipeline
from judou.requests import DEFAULT_DOMAIN
from judou.runtime.session import Device
from judou.server.command import serve
from judou.settings import load_settings
from judou.text.modes import Mode
from judou.transcripts.conversion import Conversion
from judou.transcripts.readers import InputFormat
from judou.transcripts.streams import STANDARD_STREAM
from judou.transcripts.writers import OutputFormat

app = typer.Typer(
    help="Punctuation and action-slot-value triples for Cantonese and Mandarin ASR text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

File = Annotated[Path, Argument(help="What to read.", show_default="standard input")]
Output = Annotated[
    Path,
    Option("--output", "-o", metavar="FILE", help="What to write.", show_default="standard output"),
]
From = Annotated[
    InputFormat | None, Option("--from", help="The format to read.", show_default="by extension")
]
To = Annotated[
    OutputFormat | None, Option("--to", help="The format to write.", show_default="the one read")
]
Encoding = Annotated[
    str | None, Option(help="Of the files read. Output is UTF-8.", show_default="utf-8")
]
Speech = Annotated[Mode, Option(help="Whether a record is one utterance or running speech.")]
Tidy = Annotated[bool, Option("--tidy", help="Drop tags, and spaces between Han characters.")]
Store = Annotated[Path | None, Option(metavar="DIR", help="Bundles to add to the built-in ones.")]
Pins = Annotated[
    list[str] | None, Option(metavar="NAME=VERSION", help="Use this version. Repeatable.")
]
Where = Annotated[Device | None, Option(help="Where models run.", show_default="auto")]
Ontologies = Annotated[
    list[str] | None,
    Option(metavar="DOMAIN=FILE", help="Correct misheard values to these. Repeatable."),
]
Complete = Annotated[
    bool | None, Option("--complete-ontology", help="The ontologies list every right value.")
]


@contextmanager
def _errors_in_one_line() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:  # typer exits quietly, as `judou punctuate | head` should
        raise
    except (JudouError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        print(f"judou: {message}", file=sys.stderr)
        raise typer.Exit(1) from None


@app.command()
@_errors_in_one_line()
def punctuate(
    file: File = STANDARD_STREAM,
    output: Output = STANDARD_STREAM,
    input_format: From = None,
    output_format: To = None,
    encoding: Encoding = None,
    mode: Speech = "auto",
    tidy: Tidy = False,
    model_store: Store = None,
    pin: Pins = None,
    device: Where = None,
) -> None:
    """Restore the punctuation of a text, a recogniser's output or subtitles."""
    settings = load_settings(model_store=model_store, pin=pin, device=device)
    conversion = Conversion(
        pipeline=Pipeline(
            model_store=settings.model_store, pins=settings.pin, device=settings.device
        ),
        file=file,
        output=output,
        input_format=input_format,
        encoding=encoding or "utf-8",
        mode=mode,
        tidy=tidy,
        output_format=output_format,
    )
    raise typer.Exit(0 if conversion.run() else 1)


@app.command()
@_errors_in_one_line()
def understand(
    file: File = STANDARD_STREAM,
    output: Output = STANDARD_STREAM,
    input_format: From = None,
    encoding: Encoding = None,
    mode: Speech = "auto",
    tidy: Tidy = False,
    domain: Annotated[str, Option(help="Which tagger to use.")] = DEFAULT_DOMAIN,
    ontology: Ontologies = None,
    complete_ontology: Complete = None,
    model_store: Store = None,
    pin: Pins = None,
    device: Where = None,
) -> None:
    """Write action-slot-value triples as JSON Lines, or fill the `pred` fields of dialogues."""
    settings = load_settings(
        model_store=model_store,
        pin=pin,
        device=device,
        ontology=ontology,
        complete_ontology=complete_ontology,
        encoding=encoding,
    )
    pipeline = Pipeline(
        model_store=settings.model_store,
        pins=settings.pin,
        device=settings.device,
        ontologies=settings.ontology,
        complete_ontology=settings.complete_ontology,
        encoding=settings.encoding,
    )
    conversion = Conversion(
        pipeline=pipeline,
        file=file,
        output=output,
        input_format=input_format,
        encoding=encoding or "utf-8",
        mode=mode,
        tidy=tidy,
        domain=domain,
    )
    raise typer.Exit(0 if conversion.run() else 1)


app.command()(serve)
