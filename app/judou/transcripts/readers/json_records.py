"""One JSON value as a transcript: a recogniser's result, a request or a dialogue turn."""

from collections.abc import Callable
from statistics import median
from typing import Any

import regex

from judou.results import Understood
from judou.text.markup import unspace
from judou.text.units import find_units
from judou.text.word_times import JITTER, Pace
from judou.transcripts.options import InputFormat
from judou.transcripts.readers import iflytek
from judou.transcripts.readers.layouts import Layout
from judou.transcripts.readers.paths import Json, get, name_of, put
from judou.transcripts.readers.recognisers import TEXT, TIMED_WORDS, WORD_LIST
from judou.transcripts.readers.recognition import Recognised, find_failure, find_layout, find_status
from judou.transcripts.readers.speech import Speech
from judou.transcripts.readers.spellings import Spelling, find_spellings, write_spellings
from judou.transcripts.readers.times import VENDOR_UNITS, unit_of
from judou.transcripts.readers.unknown_times import find_unread_times
from judou.transcripts.transcript import Answer, Transcript, TranscriptError

TURN_TEXT = "asr_1best"

_TURN = Layout(None, sign=[TURN_TEXT], text=TURN_TEXT)
_LONGEST_WORD = 3  # Items with more units than this at the median are utterances.
_START_KEY = regex.compile(r"(?i)start|begin|offset|^bg$")
_END_KEY = regex.compile(r"(?i)(?:\b|_)end|duration|^ed$")
_UTTERANCE_KEY = regex.compile(
    r"hints|expect|words|segments|tokens|timestamp|key|(?:audio|wav|file|utt).*"
)
_FINAL_FLAGS = ("is_final", "isFinal", "end_of_turn", "sentence_end", "utterances.-1.definite")


def is_fragment(value: Any) -> bool:
    """Tell whether it is some words from FunASR's first pass, which its second pass says again."""
    return isinstance(value, dict) and value.get("mode") == "2pass-online"


def is_one_recording(values: list[Any]) -> bool:
    """Tell the words of one recording, or iFlytek's sentences, from a list of separate records."""
    if get(values, "0.onebest") is not None:
        return True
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


class JsonRecord:
    """A value whose layout is known, though the unit of its times may not be."""

    def __init__(self, value: Any, input_format: InputFormat, text_field: str | None) -> None:
        self._value, self._format, self._text_field = value, input_format, text_field
        self._is_packed = isinstance(value, dict) and iflytek.is_packed(value)
        self._opened = opened = iflytek.unpack(value) if self._is_packed else value
        self.layout, self._result, self._wrapper = (
            _with_text_in(text_field, opened) if text_field else _recognise(opened, input_format)
        )
        self.speech = Speech(self.layout, self._result)
        if not self.speech.text and (failure := find_failure(opened)):
            raise _failed(failure)

    def transcript(
        self, pace: Pace | None, place: str, write: Callable[[], str], original: Callable[[], str]
    ) -> Transcript:
        """Writing the transcript back changes the value in place, and then calls `write`."""
        value, opened, layout, result = self._value, self._opened, self.layout, self._result
        speech, wrapper = self.speech, self._wrapper
        if speech.segments:
            speech.count_in(layout.unit or unit_of(pace, VENDOR_UNITS.get(self._format)))
        self._check()
        spellings = find_spellings(layout, result, speech.word_order)

        def write_back(answer: Answer) -> str:
            if self._text_field and not isinstance(answer.result, Understood):
                put(result, layout.text, answer.result.text)
            elif not isinstance(answer.result, Understood):
                _write(layout, result, speech, spellings, answer)
                if self._is_packed:
                    value.update(iflytek.pack(opened, value))
            elif isinstance(value, dict):
                value["pred"] = [[t.action, t.slot, t.value] for t in answer.result.semantics]
            return write()

        labels = _labels(opened, layout, wrapper, spellings) if isinstance(value, dict) else {}
        if self._text_field and self._text_field != "text":  # The record's other fields all stay.
            labels = {"input_text" if key == "text" else key: field for key, field in value.items()}
        return Transcript(
            place,
            speech.text,
            write_back,
            speech.segments,
            labels,
            original,
            is_utterance=bool(self._text_field) or (layout is TEXT and not wrapper),
            is_final=not _is_unfinished(result),
            is_partial=_is_partial(opened, layout, result),
        )

    def _check(self) -> None:
        value, layout, speech = self._opened, self.layout, self.speech
        if layout is WORD_LIST and not speech.segments:
            raise TranscriptError(
                f"a list of words needs `start` and `end`; found {_keys(value[0])}"
            )
        if layout is TIMED_WORDS and value.get("text") is None:
            _check_request(speech)
        is_plain = not speech.segments or layout is TEXT
        is_named = layout is _TURN or self._format == "json-text" or self._text_field
        if is_plain and not is_named and (path := find_unread_times(value, speech.text)):
            raise TranscriptError(
                f"`{path}` seems to hold times, in a layout that is not known; "
                "to punctuate only the `text`, use --from json-text"
            )


class UnknownLayoutError(TranscriptError):
    """A record has no text where any layout expects one."""


def _with_text_in(field: str, value: Any) -> Recognised:
    if not isinstance(value, dict):
        raise TranscriptError("expected a JSON object")
    if get(value, field) is None:
        raise UnknownLayoutError(f"expected the field {field[:40]!r}; found {_keys(value)}")
    return Recognised(Layout(None, sign=[field], text=field), value)


def _recognise(value: Any, input_format: InputFormat) -> Recognised:
    if isinstance(value, list):
        found = find_layout({"data": value}, input_format, 0) if "onebest" in value[0] else None
        return found or Recognised(WORD_LIST, {"words": value})
    if not isinstance(value, dict):
        raise TranscriptError("expected a JSON object")
    if TURN_TEXT in value:
        return Recognised(_TURN, value)
    if found := find_layout(value, input_format):
        return found
    if failure := find_failure(value) or find_status(value):
        raise _failed(failure)
    whose = input_format if input_format in VENDOR_UNITS else "a known recogniser"
    raise UnknownLayoutError(
        f"expected a `text`, or a result of {whose}; found {_keys(value)}. "
        "If one of those holds the speech, name it with --text-field"
    )


def _failed(message: str) -> TranscriptError:
    return TranscriptError(f"the recogniser gave no result, and says {message[:300]!r}")


def _check_request(speech: Speech) -> None:
    """A record that is a request is held to the rules of one."""
    for index, word in enumerate(speech.segments):
        if (word.start or 0) - JITTER > (word.end or word.start or 0):
            raise TranscriptError(f"words.{index} ({word.text[:40]!r}) ends before it starts")


def _keys(value: Json) -> str:
    return "the keys " + repr([key[:40] for key in list(value)[:10]])[1:-1] if value else "no keys"


def _is_partial(value: Any, layout: Layout, result: Json) -> bool:
    if "mode" in result:  # FunASR's `is_final` speaks of the whole recording
        return False
    is_open = any(get(each, flag) is False for each in (value, result) for flag in _FINAL_FLAGS)
    return is_open or layout.text == "partial" or result.get("message_type") == "PartialTranscript"


def _is_unfinished(result: Json) -> bool:
    """FunASR's one-pass streaming sends fragments that nothing replaces."""
    return result.get("mode") == "online" and result.get("is_final") is False


def _write(
    layout: Layout, result: Json, speech: Speech, spellings: list[Spelling], answer: Answer
) -> None:
    if layout is TEXT and result.keys().isdisjoint({"key", "wav_name", "start"}):
        result["text"] = answer.result.text  # It is a request, whose spaces the user wrote.
        return
    lacked_text = layout.text == "text" and not result.get("text")
    write_spellings(spellings, answer)
    if lacked_text:
        result["text"] = answer.result.text
    if speech.is_mixed and layout.text:
        sentences = (each.text for each in answer.sentences_in_time_order())
        put(result, layout.text, unspace(" ".join(sentences)))
    if layout.finish:
        layout.finish(result, answer, speech.per_second)


def _labels(value: Json, layout: Layout, wrapper: str, spellings: list[Spelling]) -> Json:
    """Return the fields that say something other than the speech and its times."""
    paths = [each.items.path for each in spellings if each.holders[0] is value]
    paths += [layout.text if "." in layout.text else "", wrapper]
    read = {name_of(value, path.partition(".")[0]) for path in paths if path}
    return {key: field for key, field in value.items() if key not in {*read, *layout.other_keys}}
