"""Finding out which layout a JSON record has, inside whatever a service has wrapped it in."""

from typing import Any, NamedTuple

from judou.transcripts.options import InputFormat
from judou.transcripts.readers.layouts import Layout
from judou.transcripts.readers.paths import Json, get, select
from judou.transcripts.readers.recognisers import LAYOUTS, TEXT
from judou.transcripts.readers.times import VENDOR_UNITS

_SILENCE = Layout(None, sign=[], text="")
_EMPTY_LISTS = (
    *("segments", "sentences", "utterances", "words", "chunks", "results"),
    *("transcription", "transcripts", "lattice", "flash_result"),
)
# Services put their results inside these keys, beside a status.
_WRAPPERS = (
    *("result", "response", "data", "output", "payload", "sentence", "content", "orderResult"),
    *("transcription", "Response", "Data", "resp", "inlineResult", "inline_result", "transcript"),
)
_DEEPEST_WRAPPER = 3
_ERRORS = "error|Error|ErrorMsg|err_msg|error_message|failed|FailureReason"
_MESSAGES = "message|Message|descInfo"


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


def find_failure(value: Any, depth: int = _DEEPEST_WRAPPER) -> str | None:
    """Return what a service says about a job that failed, if the record holds such a message."""
    if not isinstance(value, dict):
        return None
    error = get(value, _ERRORS)
    if depth and not error:
        return next(filter(None, (find_failure(value.get(k), depth - 1) for k in _WRAPPERS)), None)
    message = get(error, _MESSAGES) or error
    return message if isinstance(message, str) else None


def find_status(value: Json) -> str | None:
    """Return the message of a reply that has a status code and no result."""
    for holder in (value, *(value.get(key) for key in _WRAPPERS)):
        message = get(holder, _MESSAGES)
        if (
            isinstance(message, str)
            and get(holder, "code")
            and not get(holder, "|".join(_WRAPPERS))
        ):
            return message
    return None


def _is_silent(result: Json) -> bool:
    """Google leaves even its empty list out, and only bills for the time."""
    if any(result.get(key) == [] for key in _EMPTY_LISTS):
        return True
    billed = ("totalBilledTime", "metadata.totalBilledDuration")
    return "results" not in result and any(get(result, path) for path in billed)
