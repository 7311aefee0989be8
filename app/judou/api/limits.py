"""The limits on a request and its reply. Each is checked before the work that it bounds."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from judou.api.errors import ApiError, ErrorType
from judou.requests import PunctuateRequest, StreamMessage, UnderstandRequest
from judou.results import Punctuated, Understood
from judou.settings import Settings

MAX_FIELDS = 32  # This is for an object whose unknown fields are errors.
MAX_LIST = 1000  # This is for any list without a setting of its own.
MAX_STRING = 1000  # This is for any string but speech.

_TERM_CHARACTERS_A_CHARACTER = 16  # Indexing so many takes as long as punctuating one.
_INDICES_BY_SOUND = 3  # Terms that may be misheard are also indexed in each of two languages.

# These grow with the settings, and never fall below what the default settings give.
_MAX_CONTAINERS, _BYTES_A_CONTAINER = 131_072, 16
_MAX_LISTED_CHARACTERS, _LISTED_A_CHARACTER = 4_000_000, 40
_MAX_LINES, _CHARACTERS_A_LINE = 20_000, 5


def check_limit(field: str, count: int, things: str, limit: int) -> None:
    if count > limit:
        detail = f"{field[:40]}: {count} {things}, but the limit is {limit}"
        raise ApiError(ErrorType.TOO_LARGE, detail)


def check_containers(body: bytes, settings: Settings) -> None:
    """Check a body before parsing, which turns the two bytes of `[]` into about ninety."""
    if len(body) > _MAX_CONTAINERS:
        limit = max(_MAX_CONTAINERS, settings.max_body_bytes // _BYTES_A_CONTAINER)
        check_limit("body", body.count(b"{") + body.count(b"["), "arrays and objects", limit)


def check_fields(fields: object, settings: Settings) -> None:
    """Check sizes before validation. A value of the wrong type is left for validation to name."""
    if not isinstance(fields, dict):
        return
    check_limit("request", len(fields), "fields", MAX_FIELDS)
    for name, value in fields.items():
        if isinstance(value, str):
            limit = settings.max_characters if name in ("text", "partial") else MAX_STRING
            check_limit(name, len(value), "characters", limit)
        elif isinstance(value, list):
            limits = {
                "words": settings.max_characters,
                "items": settings.max_items,
                "terms": settings.max_terms,
            }
            check_limit(name, len(value), "items", limits.get(name, MAX_LIST))
        elif name == "hints" and isinstance(value, dict):
            _check_hint_counts(value, settings)


def check_contents(request: PunctuateRequest | StreamMessage, settings: Settings) -> int:
    """Check a valid request, and return about how many characters of speech its work is worth."""
    size = count_characters(request)
    if request.words is not None:
        check_limit("words", size, "characters", settings.max_characters)
        _check_strings("words", {word.speaker for word in request.words})
        size = max(size, len(request.words))
    if isinstance(request, StreamMessage):
        size += len(request.partial or "")
    check_lines([request], size, settings)
    if isinstance(request, PunctuateRequest):
        indices = _INDICES_BY_SOUND if request.restores("terms") else 1
        size += indices * sum(map(len, request.terms)) // _TERM_CHARACTERS_A_CHARACTER
    if isinstance(request, UnderstandRequest):
        size += len(request.expect or ())
        if request.hints:
            spellings = list(_hinted_spellings(request))
            entries = [entry for entries in request.hints.values() for entry in entries]
            _check_strings("hints", spellings)
            _check_strings("hints", (each.id for each in entries if not isinstance(each, str)))
            hinted = sum(map(len, spellings))
            check_limit("hints", hinted, "characters", settings.max_characters)
            size += max(hinted, len(spellings))
    return size


def count_characters(request: PunctuateRequest | StreamMessage) -> int:
    if request.words is None:
        return len(request.text or "")
    return sum(len(word.word) for word in request.words)


def check_lines(
    requests: Iterable[PunctuateRequest | StreamMessage], characters: int, settings: Settings
) -> None:
    """A line or a speaker's turn costs as much memory as ten characters, however short it is."""
    if characters > _MAX_LINES:
        check_limit("speech", sum(map(_count_lines, requests)), "lines", most_lines(settings))


def most_lines(settings: Settings) -> int:
    return max(_MAX_LINES, settings.max_characters // _CHARACTERS_A_LINE)


def check_reply(results: Iterable[Punctuated], settings: Settings) -> None:
    """Check results before serialising them. Triples can far outweigh their text."""
    listed = sum(
        len(triple.value)
        + len(str(triple.canonical))
        + sum(len(candidate.value) for candidate in triple.candidates)
        for result in results
        if isinstance(result, Understood)
        for triple in result.semantics
    )
    if listed > _MAX_LISTED_CHARACTERS:
        limit = max(_MAX_LISTED_CHARACTERS, _LISTED_A_CHARACTER * settings.max_characters)
        check_limit("reply", listed, "characters of values, ids and candidates", limit)


def _count_lines(request: PunctuateRequest | StreamMessage) -> int:
    turns = groupby(request.words or (), key=lambda word: word.speaker)
    texts = [request.text, *("".join(word.word for word in words) for _, words in turns)]
    if isinstance(request, StreamMessage):
        texts.append(request.partial)
    return sum(1 for text in texts if text for line in text.splitlines() if line.strip())


def _check_hint_counts(hints: dict[str, Any], settings: Settings) -> None:
    check_limit("hints", len(hints), "slots", MAX_LIST)
    lists = [entries for entries in hints.values() if isinstance(entries, list)]
    count = sum(map(len, lists))
    check_limit("hints", count, "values and aliases", settings.max_hints)
    for entry in (entry for entries in lists for entry in entries if isinstance(entry, dict)):
        check_limit("hints", len(entry), "fields in an entry", MAX_FIELDS)
        if isinstance(aliases := entry.get("aliases"), list):
            count += len(aliases)
    check_limit("hints", count, "values and aliases", settings.max_hints)


def _check_strings(field: str, strings: Iterable[str | int | None]) -> None:
    longest = max((len(str(each)) for each in strings), default=0)
    check_limit(field, longest, "characters in one string", MAX_STRING)


def _hinted_spellings(request: UnderstandRequest) -> Iterator[str]:
    for entries in (request.hints or {}).values():
        for entry in entries:
            yield from [entry] if isinstance(entry, str) else [entry.value, *entry.aliases]
