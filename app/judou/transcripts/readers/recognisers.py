"""The layout of each recogniser's JSON. The first whose sign a result has is the one used."""

from dataclasses import replace

from judou.transcripts.readers import funasr, sherpa
from judou.transcripts.readers.layouts import POSITION, Items, Json, Layout, get, select

_WORDS = Items("words.*", text="word|text", are_words=True)
_BARE_WORDS = replace(_WORDS, gets="edits")
_DEEPGRAM_WORDS = (_BARE_WORDS, replace(_WORDS, text="punctuated_word"))
_AZURE_TICKS = Items("", start="offsetInTicks", duration="durationInTicks")
_AZURE_MILLISECONDS = Items("", start="offsetMilliseconds", duration="durationMilliseconds")
_GOOGLE_WORDS = Items(
    "alternatives.0.words.*",
    text="word",
    start="startTime|startOffset|start_time|start_offset",
    end="endTime|endOffset|end_time|end_offset",
    speaker="speakerLabel|speakerTag|speaker_label|speaker_tag",
    are_words=True,
)
_GOOGLE_RESULTS = Items(
    "results.*",
    text="alternatives.0.transcript",
    end="resultEndTime|resultEndOffset|result_end_time|result_end_offset",
    channel="channelTag|channel_tag",
)


def _repeats_words_with_speakers(response: Json) -> bool:
    """Google's version 1 names speakers only in a last result, which lists every word again."""
    first, last = (get(response, f"results.{at}.alternatives.0.words.0") for at in ("*", -1))
    starts_over = get(first, _GOOGLE_WORDS.start) == get(last, _GOOGLE_WORDS.start)
    return bool(get(last, _GOOGLE_WORDS.speaker)) and starts_over


WORD_LIST = Layout("a list of timed words", sign=["words.0.word"], words=_WORDS, text="")
TIMED_WORDS = Layout("OpenAI", sign=["words.0.word"], words=_BARE_WORDS)
TEXT = Layout("a plain `text`", sign=["text"])

LAYOUTS = [
    Layout(
        "FunASR",
        sign=funasr.is_timed,
        segments=Items(
            "sentence_info.*", text="text|sentence", speaker="spk", words=[funasr.read_words]
        ),
        words=funasr.read_words,
        per_second=1000,
        other_keys=["timestamp", "stamp_sents", "words"],
        finish=funasr.update_times_and_marks,
    ),
    Layout(
        "Fun-ASR-Nano",
        sign=["timestamps.0.token"],
        words=Items("timestamps.*", "token", "start_time", "end_time", gets="nothing"),
    ),
    Layout(
        "sherpa-onnx",
        sign=sherpa.is_timed,
        words=sherpa.read_words,
        other_keys=["tokens", "timestamps", "durations", "start_time"],
    ),
    Layout(
        "Whisper",
        sign=["segments.0.text"],
        segments=Items("segments.*", words=[_WORDS]),
        words=_BARE_WORDS,
        copies=[replace(_BARE_WORDS, path="word_segments.*")],  # WhisperX
    ),
    TIMED_WORDS,
    Layout(
        "transformers",
        sign=["chunks.0.text"],
        segments=Items("chunks.*", start="timestamp.0", end="timestamp.1", are_words=True),
    ),
    Layout(
        "whisper.cpp",
        sign=["transcription.0.offsets"],
        separator="",
        segments=Items("transcription.*", start="offsets.from", end="offsets.to"),
        per_second=1000,
    ),
    Layout(
        "Vosk",
        root="alternatives.0",
        sign=["result.0.word"],
        words=replace(_BARE_WORDS, path="result.*"),
    ),
    Layout("Vosk", sign=["alternatives.0.text"], text="alternatives.0.text"),
    Layout(
        "AssemblyAI",
        sign=["words.0.text", "audio_url|audio_duration|utterances"],
        words=_WORDS,
        copies=[Items("utterances.*", words=[_WORDS])],
        per_second=1000,
    ),
    Layout(
        "Amazon Transcribe",
        sign=["results.transcripts.0.transcript"],
        text="results.transcripts.0.transcript",
        segments=Items(
            "results.speaker_labels.segments.*", "", "start_time", speaker="speaker_label"
        ),
        words=Items(
            "results.items.*",
            text="alternatives.0.content",
            start="start_time",
            end="end_time",
            speaker="speaker_label|channel_label",
            gets="nothing",  # other lists refer to items by their ids
        ),
        copies=[Items("results.audio_segments.*", text="transcript")],
    ),
    Layout(
        "Azure",
        sign=["recognizedPhrases"],
        text="",
        segments=replace(
            _AZURE_TICKS,
            path="recognizedPhrases.*",
            text="nBest.0.display",
            channel="channel",
            words=[
                replace(
                    _AZURE_TICKS, path="nBest.0.displayWords.*", text="displayText", are_words=True
                ),
                replace(_AZURE_TICKS, path="nBest.0.words.*", text="word", gets="nothing"),
            ],
        ),
        copies=[Items("combinedRecognizedPhrases.*", text="display", channel="channel")],
        per_second=10_000_000,
    ),
    Layout(
        "Azure",  # fast transcription
        sign=["combinedPhrases", "phrases"],
        text="",
        segments=replace(
            _AZURE_MILLISECONDS,
            path="phrases.*",
            channel="channel",
            words=[replace(_AZURE_MILLISECONDS, path="words.*", are_words=True)],
        ),
        copies=[Items("combinedPhrases.*", channel="channel")],
        per_second=1000,
    ),
    Layout(
        "Google",
        root="response",
        sign=_repeats_words_with_speakers,
        text="",
        segments=_GOOGLE_RESULTS,
        words=replace(_GOOGLE_WORDS, path="results.-1.alternatives.0.words.*"),
    ),
    Layout(
        "Google",
        root="response",
        sign=["results.*.alternatives.0.transcript"],
        text="",
        segments=replace(_GOOGLE_RESULTS, words=[_GOOGLE_WORDS]),
    ),
    Layout(
        "Deepgram",
        sign=["results.channels.0.alternatives"],
        text="",
        segments=Items(
            "results.channels.*.alternatives.0",
            text="transcript",
            channel=POSITION,
            words=_DEEPGRAM_WORDS,
        ),
        copies=[
            Items("results.utterances.*", "transcript", channel="channel", words=_DEEPGRAM_WORDS),
            Items("results.channels.*.alternatives.0.paragraphs.paragraphs.*.sentences.*"),
            Items("results.channels.*.alternatives.0.paragraphs", "transcript"),
        ],
    ),
    TEXT,
]
_EMPTY_LISTS = ("segments", "words", "chunks", "transcription", "results")
_SILENCE = Layout("no speech", sign=[], text="")


def find_layout(value: Json) -> tuple[Layout, Json] | None:
    """Give a value's layout, and the result within any wrapper."""
    for layout in LAYOUTS:
        wrapped = get(value, layout.root)
        result = wrapped if isinstance(wrapped, dict) else value
        sign = layout.sign
        if sign(result) if callable(sign) else all(select(result, path) for path in sign):
            return layout, result
    return (_SILENCE, value) if _is_silent(value) else None


def _is_silent(result: Json) -> bool:
    """Google leaves even its empty list out, and only bills for the time."""
    if any(result.get(key) == [] for key in _EMPTY_LISTS):
        return True
    billed = ("totalBilledTime", "metadata.totalBilledDuration")
    return "results" not in result and any(get(result, path) for path in billed)
