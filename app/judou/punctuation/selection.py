"""Choosing which punctuator answers."""

from collections.abc import Mapping, Sequence

from judou.errors import JudouError
from judou.punctuation.punctuator import Punctuator
from judou.requests import TextOptions
from judou.runtime.store import DEFAULT_PUNCTUATOR, LARGE_PUNCTUATOR
from judou.text.languages import Language


def order_for_turns(punctuators: Mapping[str, Punctuator]) -> list[Punctuator]:
    """Put the compact punctuator first, since turns and live text cannot wait."""
    return sorted(punctuators.values(), key=lambda each: each.name != DEFAULT_PUNCTUATOR)


def order_for_recording(
    punctuators: Mapping[str, Punctuator], language: Language
) -> list[Punctuator]:
    """Put the large punctuator first, unless it is the worse one in this language."""
    return sorted(
        order_for_turns(punctuators),
        key=lambda each: each.name != LARGE_PUNCTUATOR or language in each.weak_languages,
    )


def select(preferred: Sequence[Punctuator], options: TextOptions) -> Punctuator:
    """Return the punctuator that the options name, or else the first with the heads they need."""
    refusals = []
    for punctuator in preferred:
        if options.punctuator in (None, punctuator.name):
            if (refusal := punctuator.refusal(options)) is None:
                return punctuator
            refusals.append(refusal)
    if refusals:
        raise refusals[0]
    raise JudouError(
        f"punctuator: {str(options.punctuator)[:40]!r} is unknown; "
        f"the loaded ones are: {', '.join(each.name for each in preferred)}"
    )
