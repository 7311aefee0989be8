"""Paths into JSON.

A path is keys joined by dots. A number indexes a list, `*` stands for every item of one, and `a|b`
for the first of those keys that has a value. `get` also takes several paths, parted by ` or `.
"""

from functools import lru_cache
from typing import Any, TypeAlias

from judou.transcripts.transcript import TranscriptError

Json: TypeAlias = dict[str, Any]


def select(value: Any, path: str) -> list[Any]:
    found = [value]
    for step in path.split(".") if path else ():
        if step == "*":
            found = [item for each in found if isinstance(each, list) for item in each]
        else:
            found = [each[key] for each in found if (key := key_for(each, step)) is not None]
    return found


def get(value: Any, path: str) -> Any:
    """Return the first value at a path. This runs several times for every word of a recording."""
    if "." in path or path == "*":
        return next((found for each in path.split(" or ") for found in select(value, each)), None)
    return value[key] if path and (key := key_for(value, path)) is not None else None


def put(value: Any, path: str, new: Any) -> None:
    """Replace the value at a path, if there is one."""
    parent, _, step = path.rpartition(".")
    for holder in select(value, parent)[:1]:
        if (key := key_for(holder, step)) is not None:
            holder[key] = new


def key_for(holder: Any, step: str) -> str | int | None:
    if isinstance(holder, dict):
        empty = None
        for key in _alternatives(step):
            if (field := holder.get(key)) is not None:
                if field != []:
                    return key
                empty = empty or key
        return empty
    if isinstance(holder, list) and holder and step.removeprefix("-").isdecimal():
        return int(step) if int(step) < len(holder) and holder[int(step)] is not None else None
    return None


@lru_cache(maxsize=512)
def _alternatives(step: str) -> list[str]:
    return step.split("|")


def text_of(item: Json, path: str) -> str:
    text = get(item, path)
    if not isinstance(text, str | None):
        raise TranscriptError(f"`{name_of(item, path)}` must be a string")
    return text or ""


def name_of(item: Json, path: str) -> str:
    """Name a path in a message, by the one of its alternative keys that an item has."""
    return str(key_for(item, path) or path)
