"""A streaming recogniser's partial results, which are guesses that later records replace."""

from collections.abc import Iterable, Iterator

from rapidfuzz.distance import Levenshtein

from judou.transcripts.readers.paths import get
from judou.transcripts.transcript import Record, Transcript, Verbatim

_UTTERANCE_NUMBER = "segment|turn_order"
_FIRST_GUESS = 4  # characters; so short a guess may be replaced by one that is nothing like it
_COMPARED = 200  # characters


def settle_partials(records: Iterable[Record]) -> Iterator[Record]:
    """Only copy a guess that the next record replaces. Answer any other, or its speech is lost."""
    guess: Transcript | None = None
    for record in records:
        if guess:
            yield Verbatim(guess.original()) if _replaces(record, guess) else guess
        guess = record if isinstance(record, Transcript) and record.is_partial else None
        if not guess:
            yield record
    if guess:
        yield guess


def pass_partials(records: Iterable[Record]) -> Iterator[Record]:
    """Copy every guess at once, for a reader at the end of a pipe who is waiting for it."""
    for record in records:
        if isinstance(record, Transcript) and record.is_partial:
            yield Verbatim(record.original())
        else:
            yield record


def _replaces(record: Record, guess: Transcript) -> bool:
    """Some programs never call a result final, so a guess that starts afresh replaces nothing."""
    if not guess.text.strip():
        return True
    if not isinstance(record, Transcript):
        return False
    if get(record.labels, _UTTERANCE_NUMBER) != get(guess.labels, _UTTERANCE_NUMBER):
        return False
    old = guess.text[:_COMPARED]
    is_alike = Levenshtein.normalized_similarity(old, record.text[: len(old)]) >= 0.5
    return not record.is_partial or is_alike or len(old) <= _FIRST_GUESS
