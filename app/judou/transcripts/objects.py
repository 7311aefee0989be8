"""One JSON object as a record: a recogniser's result, a request or a dialogue turn."""

from collections.abc import Callable
from typing import Any

from judou.requests import PunctuateRequest
from judou.results import Punctuated, Understood
from judou.text.markup import tidy
from judou.transcripts.alignment import copy_marks_to_words
from judou.transcripts.recognisers import Json, read_spans, timed_fields
from judou.transcripts.records import Record, TranscriptError
from judou.transcripts.timing import timed_words

TURN_TEXT = "asr_1best"


def read_object(
    value: Any, place: str, write: Callable[[], str] = str, original: str = "", *, tidied: bool
) -> Record:
    """Writing the record back changes `value` in place, and then calls `write`."""
    if not isinstance(value, dict):
        raise TranscriptError("expected a JSON object")
    timed = timed_fields(value)
    key = TURN_TEXT if TURN_TEXT in value else "text"
    request = _request(value, key, timed)

    def write_back(result: Punctuated) -> str:
        if isinstance(result, Understood):
            value["pred"] = [[each.action, each.slot, each.value] for each in result.semantics]
        elif "text" in request:
            value[key] = result.text
        else:
            _mark_every_spelling(result, value, key, timed, tidied)
        return write()

    labels = {name: field for name, field in value.items() if name not in timed}
    return Record(place, request, write_back, labels, original)


def _request(value: Json, key: str, timed: Json) -> Json:
    text = value.get(key)
    if text is None and timed.keys() == {"words"}:
        return {"words": PunctuateRequest.model_validate(timed).words}
    if text is None and not timed:
        raise TranscriptError("expected a `text`, `words` or `segments` field")
    if not isinstance(text, str | None):
        raise TranscriptError(f"`{key}` must be a string")
    if spans := read_spans(text or "", value):
        spelled = " ".join(each["text"] for each in timed.get("segments", ()))
        spelled += "".join(each["text"] for each in timed.get("transcription", ()))
        whole = text or spelled or " ".join(span.text for span in spans)
        return {"words": timed_words(whole, spans)}
    return {"text": text}


def _mark_every_spelling(
    result: Punctuated, value: Json, key: str, timed: Json, tidied: bool
) -> None:
    """Whisper's segments and their words carry punctuation. Other lists of tokens do not."""

    def mark(holders: list[Json], name: str) -> None:
        marked = copy_marks_to_words(result, [holder[name] for holder in holders])
        for holder, text in zip(holders, marked, strict=True):
            holder[name] = tidy(text) if tidied else text

    if value.get(key):
        mark([value], key)
    else:
        value[key] = result.text
    segments = timed.get("segments", [])
    words = [word for segment in segments for word in segment.get("words") or ()]
    mark([word for word in words if "word" in word], "word")
    mark([word for word in words if "word" not in word], "text")
    for name in ("segments", "chunks", "transcription"):
        mark(timed.get(name, []), "text")
