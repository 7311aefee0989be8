"""One JSON object as a record: a recogniser's result, a request or a dialogue turn."""

from collections.abc import Callable
from typing import Any

from judou.requests import PunctuateRequest
from judou.results import Understood
from judou.text.markup import tidy
from judou.text.timeline import Timeline
from judou.transcripts.edits import copy_edits
from judou.transcripts.readers.recognisers import Json, read_segments, timed_fields
from judou.transcripts.segments import Segment
from judou.transcripts.transcript import Answer, Transcript, TranscriptError

TURN_TEXT = "asr_1best"


def read_object(
    value: Any, place: str, write: Callable[[], str] = str, original: str = "", *, tidied: bool
) -> Transcript:
    """Writing the record back changes `value` in place, and then calls `write`."""
    if not isinstance(value, dict):
        raise TranscriptError("expected a JSON object")
    timed = timed_fields(value)
    key = TURN_TEXT if TURN_TEXT in value else "text"
    text, segments, request = _speech(value, key, timed)

    def write_back(answer: Answer) -> str:
        result = answer.result
        if isinstance(result, Understood):
            value["pred"] = [[each.action, each.slot, each.value] for each in result.semantics]
        elif not segments:
            value[key] = result.text
        else:
            _mark_every_spelling(answer, value, key, timed, tidied)
        return write()

    labels = {name: field for name, field in value.items() if name not in timed}
    return Transcript(place, text, write_back, segments, labels, original, request)


def _speech(value: Json, key: str, timed: Json) -> tuple[str, list[Segment], Json | None]:
    text = value.get(key)
    if text is None and timed.keys() == {"words"}:
        words = PunctuateRequest.model_validate(timed).words or []
        own = [Segment(word.word, word.start, word.end, word.speaker) for word in words]
        return Timeline(words).text, own, {"words": words}
    if text is None and not timed:
        raise TranscriptError("expected a `text`, `words` or `segments` field")
    if not isinstance(text, str | None):
        raise TranscriptError(f"`{key}` must be a string")
    if segments := read_segments(text or "", value):
        spelled = " ".join(each["text"] for each in timed.get("segments", ()))
        spelled += "".join(each["text"] for each in timed.get("transcription", ()))
        whole = text or spelled or " ".join(segment.text for segment in segments)
        return whole, segments, None
    return text or "", [], None


def _mark_every_spelling(answer: Answer, value: Json, key: str, timed: Json, tidied: bool) -> None:
    """Whisper's segments and their words carry punctuation. Other lists of tokens do not."""

    def mark(holders: list[Json], name: str) -> None:
        marked = copy_edits(
            answer.edits, answer.transcript.text, [holder[name] for holder in holders]
        )
        for holder, text in zip(holders, marked, strict=True):
            holder[name] = tidy(text) if tidied else text

    if value.get(key):
        mark([value], key)
    else:
        value[key] = answer.result.text
    segments = timed.get("segments", [])
    words = [word for segment in segments for word in segment.get("words") or ()]
    mark([word for word in words if "word" in word], "word")
    mark([word for word in words if "word" not in word], "text")
    for name in ("segments", "chunks", "transcription"):
        mark(timed.get(name, []), "text")
