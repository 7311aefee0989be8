"""Where each recogniser's JSON keeps its times. The shape of a result says which one wrote it."""

from collections.abc import Iterator
from math import inf
from typing import Annotated, Any, TypeAlias

from pydantic import AliasChoices, AliasPath, BaseModel, Field

from judou.text.markup import blank_tags
from judou.text.units import find_units
from judou.transcripts.segments import Segment
from judou.transcripts.transcript import TranscriptError

Json: TypeAlias = dict[str, Any]

_Time = Annotated[float, Field(allow_inf_nan=False, ge=-1e9, le=1e9)]
_LONGEST_TOKEN = 0.3  # seconds; sherpa-onnx mostly gives only a token's start
_SIGNS = {
    "segments": "text",
    "chunks": "text",
    "transcription": "offsets",
    "words": "word",
    "result": "word",
}


class _Word(BaseModel):
    word: str = Field(validation_alias=AliasChoices("word", "text"))  # whisper-timestamped
    start: _Time | None = None  # WhisperX cannot time a number
    end: _Time | None = None
    speaker: str | int | None = None


class _Segment(BaseModel):
    text: str
    start: _Time
    end: _Time
    words: list[_Word] | None = None
    speaker: str | int | None = None


class _Chunk(BaseModel):
    text: str
    timestamp: tuple[_Time, _Time | None]


class _CppSegment(BaseModel):
    text: str
    start: _Time = Field(validation_alias=AliasPath("offsets", "from"))
    end: _Time = Field(validation_alias=AliasPath("offsets", "to"))


class _Timed(BaseModel):
    """The fields of every recogniser. A result is given only those that have their shape."""

    segments: list[_Segment] = []  # Whisper
    words: list[_Word] = []  # OpenAI's API
    chunks: list[_Chunk] = []  # Whisper in transformers
    transcription: list[_CppSegment] = []  # whisper.cpp, in milliseconds
    result: list[_Word] = []  # Vosk
    timestamp: list[tuple[_Time, _Time]] = []  # FunASR, in milliseconds
    tokens: list[str] = []  # sherpa-onnx, as are the rest
    timestamps: list[_Time] = []
    durations: list[_Time] = []
    start_time: _Time = 0


def timed_fields(result: Json) -> Json:
    """Pick out the recognisers' fields, but not a user's own `timestamp` or `result`."""

    def lists(key: str, kind: type) -> bool:
        value = result.get(key)
        return isinstance(value, list) and bool(value) and isinstance(value[0], kind)

    keys = [key for key, sign in _SIGNS.items() if lists(key, dict) and sign in result[key][0]]
    if lists("timestamp", list):
        keys.append("timestamp")
    if lists("tokens", str) and lists("timestamps", object):
        keys += ["tokens", "timestamps", "durations", "start_time"]
    return {key: result[key] for key in keys if key in result}


def read_segments(text: str, result: Json) -> list[Segment]:
    """Take the finest times that there are."""
    timed = _Timed.model_validate(timed_fields(result))
    if timed.timestamp:
        return _funasr_segments(text, result.get("words"), timed.timestamp)
    if timed.tokens:
        return _sherpa_segments(timed)
    return (
        _word_segments(timed.words or timed.result)
        or list(map(_with_words, timed.segments))
        or list(_chunk_segments(timed.chunks))
        or [Segment(each.text, each.start / 1000, each.end / 1000) for each in timed.transcription]
    )


def _word_segments(words: list[_Word], speaker: str | int | None = None) -> list[Segment]:
    return [
        Segment(word.word, word.start, word.end, speaker if word.speaker is None else word.speaker)
        for word in words
        if word.start is not None and word.end is not None
    ]


def _with_words(segment: _Segment) -> Segment:
    words = _word_segments(segment.words or [], segment.speaker)
    return Segment(segment.text, segment.start, segment.end, segment.speaker, words)


def _chunk_segments(chunks: list[_Chunk]) -> Iterator[Segment]:
    for chunk in chunks:
        start, end = chunk.timestamp  # there is no end if the audio stops in mid-speech
        yield Segment(
            chunk.text,
            start,
            start + _LONGEST_TOKEN * len(find_units(chunk.text)) if end is None else end,
        )


def _funasr_segments(text: str, words: object, times: list[tuple[float, float]]) -> list[Segment]:
    """SenseVoice lists the `words` that it timed, which include its punctuation."""
    speech = blank_tags(text)
    tokens = [*map(str, words)] if isinstance(words, list) else text.split()
    if len(tokens) != len(times):  # its post-processing removes the spaces between characters
        tokens = [speech[unit.start : unit.end] for unit in find_units(speech)]
    if len(tokens) != len(times):
        raise TranscriptError(f"timestamp has {len(times)} entries for {len(tokens)} words")
    return [
        Segment(token, start / 1000, end / 1000)
        for token, (start, end) in zip(tokens, times, strict=True)
    ]


def _sherpa_segments(timed: _Timed) -> list[Segment]:
    tokens, starts = timed.tokens, [timed.start_time + start for start in timed.timestamps]
    durations = timed.durations or [
        min(_LONGEST_TOKEN, following - start)
        for start, following in zip(starts, [*starts[1:], inf], strict=True)
    ]
    if not len(tokens) == len(starts) == len(durations):
        raise TranscriptError("tokens, timestamps and any durations must be equally many")
    return [
        Segment("" if token.startswith("<0x") else token, start, start + duration)
        for token, start, duration in zip(tokens, starts, durations, strict=True)
    ]
