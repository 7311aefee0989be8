"""Noticing times that no layout has read, so that timed speech is not taken for plain text."""

from collections.abc import Iterator
from typing import Any

import regex

from judou.transcripts.readers.paths import Json
from judou.transcripts.readers.times import DATES

_TIME_KEY = regex.compile(r"(?i)time|stamp|start|begin|offset|onset|^(?:bg|from|t0?|s|st|ts)$")
_TIME = regex.compile(r"[\d.:,]++\s*+(?:m?s)?")
_DEEPEST = 6
_ITEMS_SAMPLED = 1000


def find_unread_times(value: Json, text: str) -> str | None:
    """Return the path of a list that seems to time the text, if there is one."""
    if is_judous_result(value):
        return None
    letters = _letters(text)
    timed = (
        path for path, items in _lists(value, "", _DEEPEST) if _times(path, items, text, letters)
    )
    return next(timed, None) if letters else None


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


def _lists(value: Any, path: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    if depth and isinstance(value, dict):
        for key, field in value.items():
            yield from _lists(field, f"{path}.{key[:40]}".removeprefix("."), depth - 1)
    elif depth and isinstance(value, list) and value:
        yield path, value[:_ITEMS_SAMPLED]
        yield from _lists(value[0], f"{path}.0", depth - 1)


def _times(path: str, items: list[Any], text: str, letters: list[str]) -> bool:
    """Tell whether a list is of times alone, or spells much of the text with times beside it."""
    if all(map(_is_time, items)):
        is_long = len(items) > 2 or isinstance(items[0], list)
        return is_long and bool(_TIME_KEY.search(path.rpartition(".")[2]))
    known = set(letters)
    said = [piece for item in items if _has_time(item) for piece in _strings(item)]
    spelled = sum(map(len, filter(known.issuperset, map(_letters, said))))
    return spelled >= min(len(letters), _ITEMS_SAMPLED) / 2 and not are_offsets(items, text)


def _is_time(value: Any) -> bool:
    """Tell whether a value could be a time in a recording, or a start and an end."""
    if isinstance(value, list | dict):
        parts = list(value.values()) if isinstance(value, dict) else value
        return 0 < len(parts) <= 3 and all(map(_is_one_time, parts))
    return _is_one_time(value)


def _is_one_time(value: Any) -> bool:
    if isinstance(value, str):
        return bool(_TIME.fullmatch(value))
    return isinstance(value, int | float) and not isinstance(value, bool) and value < DATES


def _has_time(item: Any) -> bool:
    if isinstance(item, list):
        return any(map(_is_time, item))
    fields = item.items() if isinstance(item, dict) else ()
    return any(_TIME_KEY.search(key) and _is_time(time) for key, time in fields)


def _strings(item: Json | list[Any]) -> list[str]:
    fields = item.values() if isinstance(item, dict) else item
    return [field for field in fields if isinstance(field, str)]


def _letters(text: str) -> list[str]:
    return [each for each in text.lower() if each.isalnum()]
