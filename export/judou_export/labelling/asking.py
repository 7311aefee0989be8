"""Getting a verdict on each piece of speech, several at a time."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import aclosing, suppress

from rich.console import Console
from rich.progress import track

from judou_export.labelling.endpoint import CutShortError, Endpoint, EndpointError, FilteredError
from judou_export.labelling.journal import Drop, Journal, Verdict
from judou_export.labelling.prompt import messages, read_marks, read_output

_RETRIES = 3
_MOST_FAILURES_IN_A_ROW = 3
_HARMLESS_SPEECH = "你好"


def fill_journal(
    journal: Journal, pieces: Iterable[str], endpoint: Endpoint, concurrency: int
) -> EndpointError | None:
    """Ask about each piece that has no verdict yet. Return the last failure, if any is left out."""
    waiting = [piece for piece in dict.fromkeys(pieces) if journal.get(piece) is None]
    console = Console(stderr=True)
    shown = track(waiting, "Labelling", console=console, disable=not console.is_terminal)
    return asyncio.run(_ask_all(journal, iter(shown), endpoint, concurrency))


class _Health:
    """Tells an endpoint that is down, which stops the run, from one that refuses some texts.

    Refused texts are all that is left on a later run, so failures in a row prove nothing. The
    endpoint is down only if it then fails on a harmless text too.
    """

    def __init__(self, endpoint: Endpoint) -> None:
        self.failures_in_a_row = 0
        self._endpoint = endpoint
        self._down = False
        self._checking = asyncio.Lock()

    async def is_up(self) -> bool:
        async with self._checking:
            if not self._down and self.failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
                try:
                    with suppress(FilteredError, CutShortError):
                        await self._endpoint.ask(messages(_HARMLESS_SPEECH))
                    self.failures_in_a_row = 0
                except EndpointError:
                    self._down = True
        return not self._down


async def _ask_all(
    journal: Journal, pieces: Iterator[str], endpoint: Endpoint, concurrency: int
) -> EndpointError | None:
    failure, health = None, _Health(endpoint)

    async def work() -> None:
        nonlocal failure
        while (piece := next(pieces, None)) and await health.is_up():
            try:
                journal.put(piece, await _judge(piece, endpoint))
                health.failures_in_a_row = 0
            except EndpointError as error:
                failure = error
                health.failures_in_a_row += 1

    async with aclosing(endpoint):
        await asyncio.gather(*(work() for _ in range(concurrency)))
    return failure


async def _judge(piece: str, endpoint: Endpoint) -> Verdict:
    for _ in range(1 + _RETRIES):
        try:
            output = read_output(await endpoint.ask(messages(piece)))
        except FilteredError:
            return Drop.FILTERED
        except CutShortError:  # asking again would spend as many tokens on the same end
            return Drop.CUT_SHORT
        if output is not None and (kinds := read_marks(piece, output)) is not None:
            return kinds
    return Drop.MALFORMED if output is None else Drop.CHANGED
