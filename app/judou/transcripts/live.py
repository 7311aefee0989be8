"""Live text from a pipe: each line is more speech, and text is written as it is committed."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from judou.pipeline import Stream
from judou.results import StreamUpdate
from judou.transcripts.readers.json_files import dump
from judou.transcripts.streams import STANDARD_STREAM, open_source, write_out


def punctuate_live(stream: Stream, file: Path, encoding: str, *, as_json: bool) -> None:
    with open_source(file, encoding) as source:
        updates = _updates(stream, source.lines)
        chunks = (dump(asdict(update)) for update in updates) if as_json else _committed(updates)
        write_out(chunks, STANDARD_STREAM)


def _updates(stream: Stream, lines: Iterable[str]) -> Iterator[StreamUpdate]:
    try:
        yield from map(stream.send, lines)
    except KeyboardInterrupt:  # the usual way to stop a recogniser, so its last words are kept
        yield stream.send(final=True)
        raise
    yield stream.send(final=True)


def _committed(updates: Iterable[StreamUpdate]) -> Iterator[str]:
    yield from (update.committed for update in updates)
    yield "\n"
