"""A recogniser's result that is still in memory, as the JSON file that it could have been."""

from collections.abc import Iterator, Mapping
from os import PathLike
from typing import Any

from pydantic_core import PydanticSerializationError, to_json

from judou.transcripts.transcript import TranscriptError


def encode_result(result: object) -> bytes:
    """faster-whisper gives a generator of one recording's segments, in a pair with other facts."""
    if isinstance(result, str | bytes | PathLike):
        raise TranscriptError("give a file as a pathlib.Path, or a text to `punctuate`")
    if isinstance(result, tuple) and result and isinstance(result[0], Iterator):
        result = result[0]
    if isinstance(result, Iterator):
        result = {"segments": list(result)}
    elif isinstance(result, list | tuple) and result and not isinstance(result[0], Mapping | list):
        result = {"segments": result}
    try:
        return to_json(result, fallback=_fields, inf_nan_mode="null")
    except PydanticSerializationError as error:
        raise TranscriptError(f"this is not a recogniser's result: {error}") from None


def _fields(value: Any) -> Any:
    """Recognisers often leave NumPy's numbers and arrays in their results."""
    return value.tolist() if hasattr(value, "tolist") else vars(value)
