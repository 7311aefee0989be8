"""The ways in which a valid request can go unanswered.

None is a `JudouError`, which would blame the request's own content.
"""


class OverloadedError(Exception):
    """There is too much work now. The same request may succeed later."""


class TooSlowError(Exception):
    """The request would miss the deadline even if it had the worker to itself."""

    def __init__(self, deadline: float) -> None:
        super().__init__(
            f"the loaded models cannot finish this much text within the deadline of "
            f"{deadline:g} seconds; send it in smaller parts"
        )


class AbandonedError(Exception):
    """Nobody is waiting for the answer."""
