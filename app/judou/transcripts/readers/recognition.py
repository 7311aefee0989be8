"""Finding out which layout a JSON record has, inside whatever a service has wrapped it in."""

from typing import NamedTuple

from judou.transcripts.options import InputFormat
from judou.transcripts.readers.layouts import Layout
from judou.transcripts.readers.paths import Json, get, select
from judou.transcripts.readers.recognisers import LAYOUTS, TEXT, VENDOR_UNITS

_SILENCE = Layout(None, sign=[], text="")
_EMPTY_LISTS = (
    *("segments", "sentences", "utterances", "words", "chunks", "results"),
    *("transcription", "transcripts", "lattice", "flash_result"),
)
# Services put their results inside these keys, beside a status.
_WRAPPERS = (
    *("result", "response", "data", "output", "payload", "sentence", "content", "orderResult"),
    *("transcription", "Response", "Data"),
)
_DEEPEST_WRAPPER = 3


class Recognised(NamedTuple):
    layout: Layout
    result: Json
    wrapper: str = ""
    """The record's key that holds the result, unless the record is the result."""


def find_layout(
    value: Json, input_format: InputFormat, depth: int = _DEEPEST_WRAPPER
) -> Recognised | None:
    """Find a record's layout. If the format names a vendor, no other vendor's is considered."""
    for layout in [TEXT] if input_format == "json-text" else LAYOUTS:
        if input_format in VENDOR_UNITS and layout.vendor not in (None, input_format):
            continue
        wrapped = get(value, layout.root)
        result, wrapper = (wrapped, layout.root) if isinstance(wrapped, dict) else (value, "")
        sign = layout.sign
        if sign(result) if callable(sign) else all(select(result, path) for path in sign):
            return Recognised(layout, result, wrapper)
    for key in _WRAPPERS if depth else ():
        inner = value.get(key)
        inner = inner[0] if isinstance(inner, list) and len(inner) == 1 else inner
        if isinstance(inner, dict) and (found := find_layout(inner, input_format, depth - 1)):
            return found._replace(wrapper=key)
    return Recognised(_SILENCE, value) if _is_silent(value) else None


def _is_silent(result: Json) -> bool:
    """Google leaves even its empty list out, and only bills for the time."""
    if any(result.get(key) == [] for key in _EMPTY_LISTS):
        return True
    billed = ("totalBilledTime", "metadata.totalBilledDuration")
    return "results" not in result and any(get(result, path) for path in billed)
