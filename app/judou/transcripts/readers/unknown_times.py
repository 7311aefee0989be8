"""Noticing times that no layout has read, so that timed speech is not taken for plain text."""

from typing import Any

import regex

from judou.transcripts.readers.paths import Json
from judou.transcripts.readers.times import DATES

_TIME_KEY = regex.compile(r"(?i)time|stamp|start|begin|offset|onset|^(?:bg|from|t0?|s|st|ts)$")
_TIME = regex.compile(r"[\d.:,]++\s*+(?:m?s)?")
_DEEPEST = 4


def find_unread_times(value: Any, text: str, key: str = "", depth: int = _DEEPEST) -> str | None:
    """Return the path of a list of times, or of one whose first item times the text's start."""
    if isinstance(value, list) and value:
        first = value[0]
        is_long = len(value) > 2 or isinstance(first, list)
        if (is_long and _TIME_KEY.search(key) and _is_time(first)) or _times_start(first, text):
            return None if are_offsets(value, text) else key[:40]
        value = first
    if not depth or not isinstance(value, dict) or is_judous_result(value):
        return None
    paths = (find_unread_times(field, text, name, depth - 1) for name, field in value.items())
    return (path := next(filter(None, paths), None)) and f"{key[:40]}.{path}".removeprefix(".")


def is_judous_result(value: Json) -> bool:
    """Tell whether judou wrote a record, whose `sentences` have offsets where others have times."""
    return "marks" in value and "models" in value


def are_offsets(items: list[Any], text: Any) -> bool:
    """Tell whether `start` and `end` index the text, as they do in a list of entities."""
    return isinstance(text, str) and all(
        isinstance(item, dict)
        and isinstance(item.get("start"), int)
        and isinstance(item.get("end"), int)
        and text[item["start"] : item["end"]] in item.values()
        and item["end"] <= len(text)
        for item in items
    )


def _times_start(item: Any, text: str) -> bool:
    fields = item if isinstance(item, list) else [*item.values()] if isinstance(item, dict) else []
    times = (
        [item[key] for key in item if _TIME_KEY.search(key)] if isinstance(item, dict) else fields
    )
    spellings = filter(None, (_letters(field) for field in fields if isinstance(field, str)))
    return any(map(_is_time, times)) and _letters(text).startswith(tuple(spellings))


def _is_time(value: Any) -> bool:
    """Tell whether a value could be a time in a recording, or a start and an end."""
    value = [*value.values()] if isinstance(value, dict) else value
    value = value[0] if isinstance(value, list) and value else value
    if isinstance(value, str):
        return bool(_TIME.fullmatch(value))
    return isinstance(value, int | float) and not isinstance(value, bool) and value < DATES


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text[:1000].lower()))
