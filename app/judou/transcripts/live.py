"""Live text from a pipe: each line is more speech, and text is written as it is committed."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import TypeAdapter

from judou.pipeline import Stream
from judou.results import StreamUpdate
from judou.transcripts.readers.json_files import dump
from judou.transcripts.sources import DAMAGED, check_encoding, decode_lines, is_damaged, open_source
from judou.transcripts.targets import standard_output, write_chunks
from judou.transcripts.transcript import TranscriptError

STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]

_UPDATE = TypeAdapter(StreamUpdate)


def punctuate_live(stream: Stream, file: Path, encoding: str, *, as_json: bool) -> None:
    """However the run ends, the text that is still held is committed and written."""
    with open_source(file) as source:
        output = standard_output(source)

        def send(line: str | None) -> None:
            with _stops_deferred():
                update = stream.send(line, final=line is None)
                text = update.committed + ("\n" if line is None else "")
                write_chunks([dump(_UPDATE.dump_python(update)) if as_json else text], output)

        try:
            for number, line in enumerate(check_encoding(decode_lines(source.binary, encoding)), 1):
                if is_damaged(line):
                    send(line.encode(errors="ignore").decode())
                    raise TranscriptError(f"line {number}: {DAMAGED}")
                send(line)
        finally:
            send(None)


@contextmanager
def _stops_deferred() -> Iterator[None]:
    """Hold back a signal to stop until the block ends, so that no line is left half handled.

    A second signal is not held back, in case the block is stuck on a reader that has stopped.
    """
    received: list[int] = []
    handlers = {each: signal.getsignal(each) for each in STOP_SIGNALS}

    def restore_handlers() -> None:
        for each, handler in handlers.items():
            signal.signal(each, handler)

    def defer(number: int, _: object) -> None:
        received.append(number)
        restore_handlers()

    for each in STOP_SIGNALS:
        signal.signal(each, defer)
    try:
        yield
    finally:
        restore_handlers()
        for number in received:
            signal.raise_signal(number)
