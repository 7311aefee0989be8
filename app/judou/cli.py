"""The `judou` command."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, BadParameter, Option

from judou import JudouError, Pipeline
from judou.requests import DEFAULT_DOMAIN, RESTORATIONS, Restoration
from judou.runtime.session import Device
from judou.server.command import serve
from judou.settings import load_settings
from judou.text.modes import Mode
from judou.transcripts.conversion import Conversion
from judou.transcripts.live import punctuate_live
from judou.transcripts.readers import InputFormat
from judou.transcripts.streams import STANDARD_STREAM
from judou.transcripts.writers import OutputFormat
from judou.transcripts.writers.line_breaks import LINE_WIDTH, MAX_LINES, CueSize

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
Restore = Annotated[
    list[str] | None,
    Option(metavar="NAME", help=f"Also restore {', '.join(RESTORATIONS)} or all. Repeatable."),
]
Live = Annotated[
    bool, Option("--live", help="Join lines into running speech, and write it as it comes.")
]
Now = Annotated[
    datetime | None,
    Option(
        parser=datetime.fromisoformat,
        metavar="TIME",
        help="When it was said, as in 2027-03-01T10:00+08:00.",
        show_default="the clock",
    ),
]
LineWidth = Annotated[
    int, Option(min=8, max=200, help="Of new subtitles, in columns. A Han character takes two.")
]
MaxLines = Annotated[int, Option(min=1, max=4, help="The most lines in a new cue.")]
Speakers = Annotated[bool, Option(help="Name speakers in new subtitles and paragraphs.")]
Punctuator = Annotated[
    str | None, Option(metavar="NAME", help="Which punctuator to use.", show_default="punctuation")
]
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


@contextmanager
def _cleaning_up_on_signals() -> Iterator[None]:
    """By default these signals end Python at once, which would leave a draft of the output."""
    stops = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
    caught = [each for each in stops if signal.getsignal(each) == signal.SIG_DFL]  # mind nohup
    for each in caught:
        signal.signal(each, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for each in caught:
            signal.signal(each, signal.SIG_DFL)


def _restorations(flags: list[str] | None, pipeline: Pipeline) -> list[Restoration]:
    """`all` is whatever the punctuator has heads for."""
    names = {name.strip() for flag in flags or () for name in flag.split(",")}
    if unknown := names - {*RESTORATIONS, "all"}:
        message = f"{min(unknown)!r} is not one of {', '.join(RESTORATIONS)}, all"
        raise BadParameter(message, param_hint="--restore")
    offered = pipeline.restorations if "all" in names else []
    return [name for name in RESTORATIONS if name in names or name in offered]


@app.command()
@_errors_in_one_line()
@_cleaning_up_on_signals()
def punctuate(
    file: File = STANDARD_STREAM,
    output: Output = STANDARD_STREAM,
    input_format: From = None,
    output_format: To = None,
    encoding: Encoding = None,
    mode: Speech = "auto",
    tidy: Tidy = False,
    restore: Restore = None,
    live: Live = False,
    line_width: LineWidth = LINE_WIDTH,
    max_lines: MaxLines = MAX_LINES,
    speakers: Speakers = True,
    punctuator: Punctuator = None,
    model_store: Store = None,
    pin: Pins = None,
    device: Where = None,
) -> None:
    """Restore the punctuation of a text, a recogniser's output or subtitles."""
    settings = load_settings(punctuator=punctuator, model_store=model_store, pin=pin, device=device)
    pipeline = Pipeline(
        model_store=settings.model_store,
        punctuator=settings.punctuator,
        pins=settings.pin,
        device=settings.device,
    )
    restorations = _restorations(restore, pipeline)
    if live:
        is_plain = input_format in (None, "text") and output_format in (None, "text", "json")
        if tidy or output != STANDARD_STREAM or not is_plain:
            message = "it reads plain text, prints text or JSON, and takes no --tidy or --output"
            raise BadParameter(message, param_hint="--live")
        stream = pipeline.stream(mode=mode, restore=restorations)
        punctuate_live(stream, file, encoding or "utf-8", as_json=output_format == "json")
        return
    conversion = Conversion(
        pipeline=pipeline,
        file=file,
        output=output,
        input_format=input_format,
        encoding=encoding or "utf-8",
        mode=mode,
        tidy=tidy,
        restore=restorations,
        output_format=output_format,
        cue_size=CueSize(line_width, max_lines),
        name_speakers=speakers,
    )
    raise typer.Exit(0 if conversion.run() else 1)


@app.command()
@_errors_in_one_line()
@_cleaning_up_on_signals()
def understand(
    file: File = STANDARD_STREAM,
    output: Output = STANDARD_STREAM,
    input_format: From = None,
    encoding: Encoding = None,
    mode: Speech = "auto",
    tidy: Tidy = False,
    restore: Restore = None,
    domain: Annotated[str, Option(help="Which tagger to use.")] = DEFAULT_DOMAIN,
    now: Now = None,
    ontology: Ontologies = None,
    complete_ontology: Complete = None,
    punctuator: Punctuator = None,
    model_store: Store = None,
    pin: Pins = None,
    device: Where = None,
) -> None:
    """Write intents and triples as JSON Lines, or fill the `pred` fields of dialogues."""
    settings = load_settings(
        punctuator=punctuator,
        model_store=model_store,
        pin=pin,
        device=device,
        ontology=ontology,
        complete_ontology=complete_ontology,
        encoding=encoding,
    )
    pipeline = Pipeline(
        model_store=settings.model_store,
        punctuator=settings.punctuator,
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
        restore=_restorations(restore, pipeline),
        domain=domain,
        now=now.astimezone(now.tzinfo) if now else None,
    )
    raise typer.Exit(0 if conversion.run() else 1)


app.command()(serve)
