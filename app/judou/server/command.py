"""`judou serve`. The server itself is imported late, to keep the other commands quick."""

import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from judou.errors import JudouError
from judou.runtime.session import Device

if TYPE_CHECKING:
    from judou.settings import Settings


def serve(
    host: Annotated[str | None, Option(help="Address to bind.", show_default="127.0.0.1")] = None,
    port: Annotated[int | None, Option(help="0 picks a free one.", show_default="8000")] = None,
    workers: Annotated[int | None, Option(help="Processes to run.", show_default="1")] = None,
    device: Annotated[Device | None, Option(help="Where models run.", show_default="auto")] = None,
    model_store: Annotated[
        Path | None, Option(metavar="DIR", help="Bundles to add to the built-in ones.")
    ] = None,
    pin: Annotated[
        list[str] | None,
        Option(metavar="NAME=VERSION", help="Serve this version, not the highest. Repeatable."),
    ] = None,
    punctuator: Annotated[
        str | None,
        Option(
            metavar="NAME", help="Load only this one.", show_default="the compact and the large"
        ),
    ] = None,
    terms: Annotated[
        Path | None, Option(metavar="FILE", help="Names and jargon to keep whole, one a line.")
    ] = None,
    ontology: Annotated[
        list[str] | None,
        Option(metavar="DOMAIN=FILE", help="Correct misheard values to these. Repeatable."),
    ] = None,
    complete_ontology: Annotated[
        bool | None, Option("--complete-ontology", help="The ontologies list every right value.")
    ] = None,
    encoding: Annotated[
        str | None, Option(help="Of the ontology and terms files.", show_default="utf-8")
    ] = None,
) -> None:
    """Run the HTTP service.

    Each option is also a variable, such as JUDOU_MODEL_STORE. Other variables: JUDOU_API_KEY,
    JUDOU_THREADS, JUDOU_DEADLINE, JUDOU_FILE_DEADLINE, JUDOU_DRAIN_DELAY, JUDOU_RELOAD_INTERVAL,
    JUDOU_LOG_LEVEL, JUDOU_STREAM_TIMEOUT, JUDOU_RASA_DOMAIN, JUDOU_RASA_INTENT_SLOT, and JUDOU_MAX_
    with CHARACTERS, ITEMS, HINTS, TERMS, BODY_BYTES, FILE_BYTES, BYTES_IN_FLIGHT, QUEUE or STREAMS.
    """
    flags = dict(locals())
    for stop in (signal.SIGINT, signal.SIGTERM):  # A worker takes these over once it has loaded.
        signal.signal(stop, lambda *_: sys.exit(0))
    from judou.settings import load_settings

    try:
        _run(load_settings(**flags))
    except JudouError as error:
        print(f"judou: {error}", file=sys.stderr)
        raise typer.Exit(1) from None


def _run(settings: "Settings") -> None:
    from judou.monitoring.logs import configure_logs
    from judou.server.supervisor import supervise
    from judou.server.worker import Worker, bind
    from judou.values.zone import current_time

    if os.environ.get("JUDOU_API_KEY") == "":
        # Other empty variables count as unset, but an empty Secret must not open the service.
        raise JudouError("JUDOU_API_KEY is empty; give it a key, or unset it to serve without one")
    current_time()  # A mistyped TZ should stop the service now, and not fail its requests.
    configure_logs(settings.log_level)
    with bind(settings.host, settings.port, settings.deadline) as listener:
        if settings.workers == 1:
            Worker(settings).run([listener])
        else:
            supervise(settings, listener)
