"""Choosing which punctuator answers, for requests, streams and files alike."""

from collections.abc import Iterable, Sequence

from judou.errors import JudouError
from judou.punctuation.punctuator import Punctuator
from judou.requests import PunctuateRequest, TextOptions, UnderstandRequest
from judou.runtime.store import DEFAULT_PUNCTUATOR, LARGE_PUNCTUATOR
from judou.text.languages import language_of


def compact_first(punctuators: Iterable[Punctuator]) -> list[Punctuator]:
    return sorted(punctuators, key=lambda each: each.name != DEFAULT_PUNCTUATOR)


def choose_punctuator(
    punctuators: Sequence[Punctuator], options: TextOptions, recording: str = ""
) -> Punctuator:
    """Return the punctuator that the options name, or else the first with the heads they need.

    `recording` is the text of timed speech. For that the large punctuator comes first, unless it
    is weak in the language, or the speech is live or a turn to be understood, which cannot wait.
    """
    if recording and _can_wait(options):
        language = language_of(recording)
        punctuators = sorted(
            punctuators,
            key=lambda each: each.name != LARGE_PUNCTUATOR or language in each.weak_languages,
        )
    refusals = []
    for punctuator in punctuators:
        if options.punctuator in (None, punctuator.name):
            if (refusal := punctuator.refusal(options)) is None:
                return punctuator
            refusals.append(refusal)
    if refusals:
        raise refusals[0]
    raise JudouError(
        f"punctuator: {str(options.punctuator)[:40]!r} is unknown; "
        f"the loaded ones are: {', '.join(each.name for each in punctuators)}"
    )


def _can_wait(options: TextOptions) -> bool:
    is_finished = isinstance(options, PunctuateRequest) and options.final
    return is_finished and not isinstance(options, UnderstandRequest)
