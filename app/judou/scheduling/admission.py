"""Admission by bytes, which bounds a worker's memory before any request is parsed."""

from typing import Self

from judou.scheduling.errors import OverloadedError

SMALL_BODY = 8192
"""A body of up to this many bytes is always admitted. The lanes limit how many of them wait."""


class Admission:
    """Counts the bytes of the requests that a worker has received and not yet answered.

    A request may take half of the room that the others leave. So the largest requests are refused
    first, and a flood of them leaves room for smaller ones.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.held = 0

    def ticket(self) -> "Ticket":
        return Ticket(self)


class Ticket:
    """One request's share of the room, which it gives back when its `with` block ends."""

    __slots__ = ("_admission", "_held")

    def __init__(self, admission: Admission) -> None:
        self._admission = admission
        self._held = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.release()

    def release(self) -> None:
        self._admission.held -= self._held
        self._held = 0

    def hold(self, received: int, announced: int = 0) -> None:
        """Count the bytes received so far, or refuse a request that will not fit when it is whole.

        Bytes that are only announced take no room, so a stalled upload shuts nobody out.
        """
        size, admission = max(received, announced), self._admission
        if size <= SMALL_BODY:
            return
        others = admission.held - self._held
        if others and size > (admission.limit - others) / 2:
            raise OverloadedError("too many large requests are being served")
        admission.held, self._held = others + received, received
