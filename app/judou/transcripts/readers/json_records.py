"""One JSON value as a transcript: a recogniser's result, a request or a dialogue turn."""

from collections.abc import Callable
from statistics import median
from typing import Any

import regex

from judou.requests import PunctuateRequest
from judou.results import Understood
from judou.text.timeline import Timeline
from judou.text.units import find_units
from judou.transcripts.readers.layouts import (
    Json,
    Layout,
    get,
    read_segments,
    text_of,
)
from judou.transcripts.readers.recognisers import LAYOUTS, TEXT, TIMED_WORDS, WORD_LIST, find_layout
from judou.transcripts.readers.spellings import Spelling, find_spellings, write_spellings
from judou.transcripts.segments import Segment, has_times
from judou.transcripts.transcript import Answer, Transcript, TranscriptError

TURN_TEXT = "asr_1best"

_LONGEST_WORD = 3  # units, at the median; longer items are utterances
_SLOWEST_WORD = 20  # seconds, at the median
_START_KEY = regex.compile(r"(?i)start|begin|offset|^bg$")
_END_KEY = regex.compile(r"(?i)(?:\b|_)end|duration|^ed$")
_UTTERANCE_KEY = regex.compile(
    r"hints|expect|words|segments|tokens|timestamp|key|(?:audio|wav|file|utt).*"
)


def is_partial(value: Any) -> bool:
    """Whether it is a recogniser's guess so far, which a later result replaces."""
    if not isinstance(value, dict):
        return False
    return ("partial" in value and "text" not in value) or value.get("mode") == "2pass-online"


def is_word_list(values: list[Any]) -> bool:
    """Tell the words of one recording from a list of results or utterances."""
    texts = [text for value in values if isinstance(text := get(value, "word|text"), str)]
    if not texts or not all(isinstance(value, dict) for value in values):
        return False
    keys = {key for value in values for key in value}
    return (
        all(any(map(name.search, keys)) for name in (_START_KEY, _END_KEY))
        and not any(map(_UTTERANCE_KEY.fullmatch, keys))
        and ("word" in keys or len(values) > 1)
        and median(len(find_units(text)) for text in texts) <= _LONGEST_WORD
    )


def read_record(value: Any, place: str, write: Callable[[], str], original: str) -> Transcript:
    """Writing the transcript back changes `value` in place, and then calls `write`."""
    layout, result = _recognise(value)
    segments, words = read_segments(layout, result)
    text = text_of(result, layout.text) or _join(layout, segments, words)
    timed = next(filter(has_times, (words, segments)), [])
    request: Json | None = None
    if layout is WORD_LIST:
        _check_word_list(value, words)
    elif layout is TIMED_WORDS and result.get("text") is None:
        request = {"words": PunctuateRequest.model_validate({"words": result["words"]}).words}
        text = Timeline(request["words"]).text
    elif layout is TEXT:
        timed = _own_times(result, text)
        request = {"text": text, "final": not _is_unfinished(result)}
    spellings = find_spellings(layout, result)

    def write_back(answer: Answer) -> str:
        if isinstance(answer.result, Understood):
            value["pred"] = [[t.action, t.slot, t.value] for t in answer.result.semantics]
        else:
            _write(layout, result, spellings, answer)
        return write()

    labels = _labels(value, layout, result, spellings) if isinstance(value, dict) else {}
    return Transcript(place, text, write_back, timed, labels, original, request)


def _recognise(value: Any) -> tuple[Layout, Json]:
    if isinstance(value, list):
        return WORD_LIST, {"words": value}
    if not isinstance(value, dict):
        raise TranscriptError("expected a JSON object")
    if TURN_TEXT in value:
        return Layout("a dialogue turn", sign=[TURN_TEXT], text=TURN_TEXT), value
    if found := find_layout(value):
        return found
    names = ", ".join(dict.fromkeys(layout.name for layout in LAYOUTS[:-1]))
    raise TranscriptError(f"expected a `text`, or a result of {names}; found {_keys(value)}")


def _keys(value: Json) -> str:
    return "the keys " + repr([key[:40] for key in list(value)[:10]])[1:-1] if value else "no keys"


def _check_word_list(values: list[Json], words: list[Segment]) -> None:
    lengths = [w.end - w.start for w in words if w.start is not None and w.end is not None]
    if not lengths:
        raise TranscriptError(f"a list of words needs `start` and `end`; found {_keys(values[0])}")
    if median(lengths) >= _SLOWEST_WORD:
        raise TranscriptError(
            "a list of words needs times in seconds; these look like milliseconds"
        )


def _own_times(result: Json, text: str) -> list[Segment]:
    """An utterance's `start` and `end` can time its subtitles, but may be anything else too."""
    start, end, speaker = (result.get(key) for key in ("start", "end", "speaker"))
    if isinstance(start, int | float) and isinstance(end, int | float) and 0 <= start < end < 1e6:
        return [Segment(text, start, end, speaker if isinstance(speaker, str | int) else None)]
    return []


def _is_unfinished(result: Json) -> bool:
    """FunASR's one-pass streaming sends fragments that nothing replaces."""
    return result.get("mode") == "online" and result.get("is_final") is False


def _join(layout: Layout, segments: list[Segment], words: list[Segment]) -> str:
    if any(segment.text for segment in segments):
        return layout.separator.join(segment.text for segment in segments)
    texts = [word.text for word in words or [word for each in segments for word in each.words]]
    return ("" if any(text.startswith(" ") for text in texts) else " ").join(texts)


def _write(layout: Layout, result: Json, spellings: list[Spelling], answer: Answer) -> None:
    if layout is TEXT and result.keys().isdisjoint({"key", "wav_name", "start"}):
        result["text"] = answer.result.text  # a request, whose spaces are the user's own
        return
    write_spellings(spellings, answer)
    if layout.text == "text" and not result.get("text"):
        result["text"] = answer.result.text
    if layout.finish:
        layout.finish(result, answer)


def _labels(value: Json, layout: Layout, result: Json, spellings: list[Spelling]) -> Json:
    paths = [each.items.path for each in spellings if each.holders[0] is value]
    paths += [layout.text if "." in layout.text else "", "" if result is value else layout.root]
    known = {path.partition(".")[0] for path in paths if path} | {*layout.other_keys}
    return {key: field for key, field in value.items() if key not in known}
