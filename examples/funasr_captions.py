"""Caption a FunASR two-pass stream: python examples/funasr_captions.py [URL] < results.jsonl

Each line of the input is a message from FunASR's server. JUDOU_API_KEY is sent if it is set.
"""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from websockets import ConnectionClosed
from websockets.sync.client import connect

URL = "ws://127.0.0.1:8000/punctuate/stream"


def to_messages(results: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Online results add up to a guess at a segment, and its offline result replaces them all."""
    guess = space = ""
    for result in results:
        text = result["text"]
        if result["mode"] == "2pass-online":
            guess += text
            yield {"partial": join(space, guess)}
        else:
            yield {"text": join(space, text)}
            guess = ""
            if text.strip():
                space = " " if text.strip()[-1].isascii() else ""
    yield {"text": join(space, guess), "final": True}


def join(space: str, segment: str) -> str:
    """The service joins text as it is, so English segments need a space between them."""
    segment = segment.strip()
    return space + segment if segment and segment[0].isascii() else segment


def captions(url: str, results: Iterable[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    """Yield the text to append for good, and the text to show after it for now."""
    key = os.environ.get("JUDOU_API_KEY")
    with connect(url, additional_headers={"X-API-Key": key} if key else {}) as socket:
        for message in to_messages(results):
            with suppress(ConnectionClosed):  # the problem document that says why is still to read
                socket.send(json.dumps(message))
            answer = json.loads(socket.recv())
            if "committed" not in answer:
                sys.exit(answer["detail"])
            yield answer["committed"], answer["tentative"]


if __name__ == "__main__":
    lines = filter(str.strip, sys.stdin)
    for committed, tentative in captions((sys.argv[1:] or [URL])[0], map(json.loads, lines)):
        if sys.stdout.isatty():  # erase the last guess, and draw the new one dimly past the cursor
            print(f"\033[J{committed}\0337\033[2m{tentative}\033[0m\0338", end="", flush=True)
        else:
            print(committed, end="", flush=True)
    print()
