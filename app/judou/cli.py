"""The `judou` command."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, get_args

import typer
from pydantic import ValidationError
from typer import Argument, BadParameter, Option

from judou import JudouError, Pipeline
from judou.errors import describe
from judou.requests import ALL, DEFAULT_DOMAIN, RESTORATIONS
from judou.runtime.session import Device
from judou.runtime.store import find_bundles
from judou.server.command import serve
from judou.settings import Settings, load_settings
from judou.text.modes import Mode
from judou.text.scripts import Script
from judou.text.terms import read_terms
from judou.transcripts.command import convert_file
from judou.transcripts.conversion import Understanding
from judou.transcripts.live import STOP_SIGNALS, punctuate_live
from judou.transcripts.options import (
    LINE_WIDTH,
    MAX_LINES,
    READING_SPEED,
    InputFormat,
    OutputFormat,
    TranscriptOptions,
)
from judou.transcripts.sources import STANDARD_IO

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

_SETTINGS = ("punctuator", "model_store", "pin", "device", "terms", "ontology", "complete_ontology")

File = Annotated[Path, Argument(help="What to read.", show_default="standard input")]
Output = Annotated[
    Path,
    Option("--output", "-o", metavar="FILE", help="What to write.", show_default="standard output"),
]
From = Annotated[
    InputFormat | None,
    Option(
        "--from",
        metavar="FORMAT",
        help=f"The format to read: {', '.join(get_args(InputFormat))}.",
        show_default="by extension",
    ),
]
To = Annotated[
    OutputFormat | None, Option("--to", help="The format to write.", show_default="the one read")
]
Encoding = Annotated[
    str | None, Option(help="The input's encoding. Output is UTF-8.", show_default="utf-8")
]
ListEncoding = Annotated[
    str | None, Option(help="The encoding of terms and ontologies.", show_default="utf-8")
]
Speech = Annotated[Mode, Option(help="Whether a record is one utterance or running speech.")]
Tidy = Annotated[bool, Option("--tidy", help="Drop tags and stray spaces from Chinese text.")]
Restore = Annotated[
    list[str] | None,
    Option(metavar="NAME", help=f"Also restore {', '.join(RESTORATIONS)} or all. Repeatable."),
]
Fluent = Annotated[bool, Option("--fluent", help="Drop fillers, false starts, loops and credits.")]
OneScript = Annotated[Script | None, Option(help="Write all Chinese in this script.")]
RedoMarks = Annotated[bool, Option("--redo-marks", help="Let the input's marks change or go.")]
TextField = Annotated[
    str | None, Option(metavar="NAME", help="The field of a JSON record that holds its text.")
]
TermsFile = Annotated[
    Path | None, Option(metavar="FILE", help="Names and jargon to keep whole, one on each line.")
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
ReadingSpeed = Annotated[
    float, Option(min=1, max=100, help="The Han characters a second that new cues allow for.")
]
EndMarks = Annotated[bool, Option(help="Keep the ， or 。 at the end of a cue.")]
SpacesForMarks = Annotated[
    bool, Option("--spaces-for-marks", help="Give cues a space for ， and 。.")
]
Renamings = Annotated[
    list[str] | None, Option(metavar="ID=NAME", help="Give a speaker a name. Repeatable.")
]
Speakers = Annotated[bool, Option(help="Name speakers in new subtitles and paragraphs.")]
Punctuator = Annotated[
    str | None,
    Option(metavar="NAME", help="Which punctuator to use.", show_default="by the kind of input"),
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
    except BrokenPipeError:  # Typer exits quietly, as `judou punctuate | head` should.
        raise
    except (JudouError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        print(f"judou: {message}", file=sys.stderr)
        raise typer.Exit(1) from None


@contextmanager
def _cleaning_up_on_signals() -> Iterator[None]:
    """Unwind on a signal that would end Python at once, leaving a draft or losing live text.

    A signal that is ignored, as under nohup, stays ignored.
    """
    caught = [each for each in STOP_SIGNALS if signal.getsignal(each) == signal.SIG_DFL]
    for each in caught:
        signal.signal(each, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for each in caught:
            signal.signal(each, signal.SIG_DFL)


def _options(flags: dict[str, Any]) -> TranscriptOptions:
    """Pick a command's options for its file. A flag that is None was not given."""
    fields = TranscriptOptions.model_fields
    given = {
        fields[name].alias or name: value
        for name, value in flags.items()
        if name in fields and name not in _SETTINGS and value is not None
    }
    try:
        options = TranscriptOptions.model_validate(given)
    except ValidationError as error:
        raise BadParameter(describe(error)) from None
    if unknown := {*options.request_fields["restore"]} - {*RESTORATIONS, ALL}:
        message = f"{min(unknown)!r} is not one of {', '.join(RESTORATIONS)}, {ALL}"
        raise BadParameter(message, param_hint="--restore")
    return options


def _settings(flags: dict[str, Any]) -> Settings:
    return load_settings(
        encoding=flags["list_encoding"], **{name: flags.get(name) for name in _SETTINGS}
    )


def _pipeline(settings: Settings, **for_taggers: Any) -> Pipeline:
    return Pipeline(
        model_store=settings.model_store,
        punctuator=settings.punctuator,
        pins=settings.pin,
        device=settings.device,
        threads=settings.threads,
        terms=read_terms(settings.terms, settings.encoding) if settings.terms else (),
        **for_taggers,
    )


def _files_named_by(settings: Settings) -> list[Path]:
    return [*settings.ontology.values(), *([settings.terms] if settings.terms else [])]


@_errors_in_one_line()
def _print_version(is_asked: bool) -> None:
    if is_asked:
        settings = load_settings()
        bundles = find_bundles(settings.model_store, settings.pin, settings.punctuator)
        print(f"judou {version('judou')}", *(bundle.id for bundle in bundles.values()), sep="\n")
        raise typer.Exit


@app.callback()
def main(
    _: Annotated[
        bool,
        Option("--version", callback=_print_version, help="Show the version and the bundles."),
    ] = False,
) -> None:
    """Punctuation and action-slot-value triples for Cantonese and Mandarin ASR text."""


@app.command()
@_errors_in_one_line()
@_cleaning_up_on_signals()
def punctuate(
    file: File = STANDARD_IO,
    output: Output = STANDARD_IO,
    input_format: From = None,
    output_format: To = None,
    encoding: Encoding = None,
    text_field: TextField = None,
    mode: Speech = "auto",
    tidy: Tidy = False,
    restore: Restore = None,
    fluent: Fluent = False,
    script: OneScript = None,
    redo_marks: RedoMarks = False,
    terms: TermsFile = None,
    list_encoding: ListEncoding = None,
    live: Live = False,
    line_width: LineWidth = LINE_WIDTH,
    max_lines: MaxLines = MAX_LINES,
    reading_speed: ReadingSpeed = READING_SPEED,
    end_marks: EndMarks = True,
    spaces_for_marks: SpacesForMarks = False,
    speakers: Speakers = True,
    speaker: Renamings = None,
    punctuator: Punctuator = None,
    model_store: Store = None,
    pin: Pins = None,
    device: Where = None,
) -> None:
    """Restore the punctuation of a text, a recogniser's output or subtitles."""
    flags = dict(locals())
    options = _options(flags)
    is_plain = input_format in (None, "text") and output_format in (None, "text", "json")
    if live and (text_field or output != STANDARD_IO or not is_plain):
        message = "it reads plain text, prints text or JSON, and takes no --output"
        raise BadParameter(message, param_hint="--live")
    settings = _settings(flags)
    pipeline = _pipeline(settings)
    if live:
        stream = pipeline.stream(**options.request_fields)
        punctuate_live(stream, file, options.encoding, as_json=output_format == "json")
    elif not convert_file(file, output, options, pipeline.engine, _files_named_by(settings)):
        raise typer.Exit(1)


@app.command()
@_errors_in_one_line()
@_cleaning_up_on_signals()
def understand(
    file: File = STANDARD_IO,
    output: Output = STANDARD_IO,
    input_format: From = None,
    encoding: Encoding = None,
    text_field: TextField = None,
    mode: Speech = "auto",
    tidy: Tidy = False,
    restore: Restore = None,
    fluent: Fluent = False,
    script: OneScript = None,
    redo_marks: RedoMarks = False,
    terms: TermsFile = None,
    list_encoding: ListEncoding = None,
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
    flags = dict(locals())
    options, settings = _options(flags), _settings(flags)
    engine = _pipeline(
        settings,
        ontologies=settings.ontology,
        complete_ontology=settings.complete_ontology,
        encoding=settings.encoding,
    ).engine
    understanding = Understanding(domain, now.astimezone(now.tzinfo) if now else None)
    if not convert_file(file, output, options, engine, _files_named_by(settings), understanding):
        raise typer.Exit(1)


app.command()(serve)
