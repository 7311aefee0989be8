"""iFlytek's results, which hold JSON inside strings, and more JSON inside strings of that."""

import json
from typing import Any

from judou.transcripts.readers.paths import Json, select
from judou.transcripts.transcript import TranscriptError

_PACKED_KEYS = ("orderResult", "json_1best", "data")
_SIGNS = ("content.orderResult", "orderResult", "lattice")


def is_packed(value: Json) -> bool:
    data = value.get("data")  # The older interface puts its sentences here.
    return any(select(value, sign) for sign in _SIGNS) or (
        isinstance(data, str) and '"onebest"' in data
    )


def unpack(value: Any, key: str = "") -> Any:
    """Return a copy in which those strings have been parsed."""
    if key in _PACKED_KEYS and isinstance(value, str) and value:
        try:
            value = json.loads(value)
        except ValueError:
            raise TranscriptError(f"{key}: expected JSON in a string") from None
    if isinstance(value, dict):
        return {name: unpack(field, name) for name, field in value.items()}
    return [unpack(item) for item in value] if isinstance(value, list) else value


def pack(value: Any, original: Any, key: str = "") -> Any:
    """Return a copy that has strings wherever the original had them."""
    if key in _PACKED_KEYS and isinstance(original, str) and original:
        inner = pack(value, json.loads(original))
        return json.dumps(inner, ensure_ascii=False, separators=(",", ":"))
    if isinstance(value, dict) and isinstance(original, dict):
        return {name: pack(field, original.get(name), name) for name, field in value.items()}
    if isinstance(value, list) and isinstance(original, list) and len(value) == len(original):
        return [*map(pack, value, original)]
    return value
