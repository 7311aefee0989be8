"""The layout of each recogniser's JSON. The first whose sign a result has is the one used."""

from dataclasses import replace

from judou.transcripts.readers import funasr, sherpa
from judou.transcripts.readers.layouts import POSITION, SPEAKER, START, Items, Layout
from judou.transcripts.readers.paths import Json, get, select
from judou.transcripts.readers.timed_lines import read_timed_lines
from judou.transcripts.readers.times import MILLISECONDS, SECONDS
from judou.transcripts.readers.unknown_times import are_offsets, is_judous_result
from judou.transcripts.segments import Segment

_CHANNEL = "channel|channel_id"
_WORDS = Items(
    "words|word_list.*", "word|text", channel=_CHANNEL, mark="punctuation", are_words=True
)
_BARE_WORDS = replace(_WORDS, gets="edits")
_SEGMENT_LISTS = "segments|sentences|utterances|paragraphs|sentence_list|results|result|data"
_SEGMENTS = Items(
    f"{_SEGMENT_LISTS}.*", "text|sentence|transcript|content", channel=_CHANNEL, words=[_WORDS]
)
_DEEPGRAM_WORDS = (_BARE_WORDS, replace(_WORDS, text="punctuated_word"))
_AMAZON_ITEMS = Items(
    "results.items.*",
    text="alternatives.0.content",
    channel="channel_label",
    gets="nothing",  # other lists refer to items by their ids
)
_AMAZON = Layout(
    "amazon",
    sign=["results.transcripts.0.transcript"],
    text="results.transcripts.0.transcript",
    segments=Items("results.speaker_labels.segments.*", text=""),
    words=_AMAZON_ITEMS,
    copies=[Items("results.audio_segments.*", text="transcript", channel="channel_label")],
)
_IFLYTEK_WORDS = Items(
    "rt.*.ws.*",
    "cw.0.w",
    "wb|wordBg",
    "we|wordEd",
    are_words=True,
    are_relative=True,
    per_unit=0.1,  # A frame is 10 ms.
)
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


def _is_googles(response: Json) -> bool:
    """Where there was no speech, a result has its end time and no text."""
    paths = (_GOOGLE_RESULTS.text, _GOOGLE_RESULTS.end)
    results = select(response, "results.*")
    return any(select(results, f"*.{path}") for path in paths) or {"alternatives": [{}]} in results


def _tencent_lines(result: Json) -> list[Segment]:
    return read_timed_lines(text) if isinstance(text := result.get("Result"), str) else []


def _has_segments(result: Json) -> bool:
    segments = select(result, _SEGMENTS.path)
    is_timed = bool(select(segments, f"*.{START}")) or bool(select(result, "segments.0.text"))
    are_foreign = not is_judous_result(result) and not are_offsets(segments, result.get("text"))
    return is_timed and bool(select(segments, f"0.{_SEGMENTS.text}")) and are_foreign


WORD_LIST = Layout(None, sign=["words.0.word"], words=_WORDS, text="")
TIMED_WORDS = Layout(None, sign=["words.0.word"], words=_BARE_WORDS)  # OpenAI, or a request
TEXT = Layout(None, sign=["text"])

LAYOUTS = [
    Layout(
        "funasr",
        sign=funasr.is_timed,
        segments=Items("sentence_info.*", text="text|sentence", words=[funasr.read_words]),
        words=funasr.read_words,
        other_keys=["timestamp", "stamp_sents", "words"],
        finish=funasr.update_times_and_marks,
    ),
    Layout(
        None,  # FunASR's command, among others
        sign=["timestamp|timestamps.0.1"],
        segments=_SEGMENTS,
        words=funasr.read_words,
        other_keys=["timestamp", "timestamps", "words"],
        finish=funasr.update_times_and_marks,
    ),
    Layout(
        "funasr",  # Fun-ASR-Nano
        sign=["timestamps.0.token"],
        per_second=SECONDS,
        segments=Items("segments|sentence_info.*", "text|sentence", per_unit=MILLISECONDS),
        words=Items("timestamps.*", text="token", gets="nothing"),
    ),
    Layout(
        "sherpa-onnx",
        sign=sherpa.is_timed,
        words=sherpa.read_words,
        other_keys=["tokens", "timestamps", "durations", "start_time"],
    ),
    Layout(
        "whisper",  # transformers
        sign=["chunks.0.text", "chunks.0.timestamp"],
        segments=Items("chunks.*", start="timestamp.0", end="timestamp.1", are_words=True),
    ),
    Layout(
        "whisper",  # whisper.cpp
        sign=["transcription.0.offsets"],
        per_second=MILLISECONDS,
        segments=Items("transcription.*", start="offsets.from", end="offsets.to"),
    ),
    Layout(
        "vosk",
        sign=["result.0.word"],
        root="alternatives.0",
        words=replace(_BARE_WORDS, path="result.*"),
    ),
    Layout("vosk", sign=["alternatives.0.text"], text="alternatives.0.text"),
    Layout(
        "vosk",
        sign=lambda result: isinstance(result.get("partial"), str) and "text" not in result,
        text="partial",
        words=replace(_BARE_WORDS, path="partial_result.*"),
    ),
    Layout(
        "dashscope",
        sign=["transcripts.0.channel_id"],
        text="",
        segments=Items("transcripts.*", channel="channel_id", words=[_SEGMENTS]),
    ),
    Layout(
        "volcengine",
        sign=["utterances.0.start_time", "utterances.0.definite|additions|attribute"],
        segments=Items(
            "utterances.*",
            speaker=f"additions|attribute.{SPEAKER} or {SPEAKER}",
            channel=f"additions.{_CHANNEL} or {_CHANNEL}",
            words=[_BARE_WORDS],
        ),
    ),
    Layout(
        "tencent",
        sign=["ResultDetail.0.FinalSentence"],
        text="",
        segments=Items(
            "ResultDetail.*",
            "FinalSentence",
            "StartMs",
            "EndMs",
            speaker="SpeakerId",
            words=[
                Items(
                    "Words.*",
                    "Word",
                    "OffsetStartMs",
                    "OffsetEndMs",
                    gets="nothing",  # `WordsNum` and `SliceSentence` count them
                    are_relative=True,
                )
            ],
        ),
        copies=[Items("", text="Result")],
    ),
    Layout(
        "tencent",
        sign=lambda result: bool(_tencent_lines(result)),
        per_second=SECONDS,
        text="",
        words=_tencent_lines,
        copies=[Items("", text="Result")],
    ),
    Layout(
        "tencent",  # one sentence
        sign=["Result", "WordList|WordSize|AudioDuration|ErrorMsg"],
        text="Result",
        words=Items("WordList.*", "Word", "StartTime", "EndTime", gets="nothing"),
    ),
    Layout(
        "tencent",  # flash
        sign=["flash_result.0.text"],
        text="",
        segments=Items("flash_result.*", channel="channel_id", words=[_SEGMENTS]),
    ),
    Layout(
        "iflytek",
        sign=["lattice.0.json_1best.st"],
        text="",
        segments=Items(
            "lattice.*.json_1best.st",
            "",
            "bg",
            "ed",
            speaker="rl",
            words=[_IFLYTEK_WORDS],
        ),
        other_keys=["lattice2"],
    ),
    Layout(
        "iflytek",  # the older interface
        sign=["data.0.onebest"],
        text="",
        segments=Items(
            "data.*",
            "onebest",
            "bg",
            "ed",
            words=[replace(_IFLYTEK_WORDS, path="wordsResultList.*", text="wordsName")],
        ),
    ),
    Layout(
        None,  # Bilibili
        sign=["body.0.content", "body.0.from"],
        per_second=SECONDS,
        text="",
        segments=Items("body.*", "content", "from", "to"),
    ),
    replace(
        _AMAZON,
        sign=["results.channel_labels.channels.0.items"],
        segments=Items(
            "results.channel_labels.channels.*",
            text="",
            channel="channel_label",
            words=[replace(_AMAZON_ITEMS, path="items.*", channel="")],
        ),
        words=None,
    ),
    _AMAZON,
    Layout(
        "azure",
        sign=["recognizedPhrases"],
        per_second=10_000_000,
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
    ),
    Layout(
        "azure",  # fast transcription
        sign=["combinedPhrases", "phrases"],
        text="",
        segments=replace(
            _AZURE_MILLISECONDS,
            path="phrases.*",
            channel="channel",
            words=[replace(_AZURE_MILLISECONDS, path="words.*", are_words=True)],
        ),
        copies=[Items("combinedPhrases.*", channel="channel")],
    ),
    Layout(
        "google",
        sign=_repeats_words_with_speakers,
        text="",
        segments=_GOOGLE_RESULTS,
        words=replace(_GOOGLE_WORDS, path="results.-1.alternatives.0.words.*"),
    ),
    Layout(
        "google",
        sign=_is_googles,
        text="",
        segments=replace(_GOOGLE_RESULTS, words=[_GOOGLE_WORDS]),
    ),
    Layout(
        "deepgram",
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
    Layout(
        "elevenlabs",  # several channels
        sign=["transcripts.0.words"],
        text="",
        segments=Items("transcripts.*", channel=POSITION, words=[_WORDS]),
    ),
    Layout(
        None,  # AssemblyAI and ElevenLabs, among others
        sign=lambda result: bool(select(result, "words.0.text")) and "segments" not in result,
        words=_WORDS,
        copies=[_SEGMENTS],
    ),
    Layout(
        None,  # Whisper and its many relatives
        sign=_has_segments,
        segments=_SEGMENTS,
        words=_BARE_WORDS,
        copies=[replace(_BARE_WORDS, path="word_segments.*")],  # WhisperX
    ),
    TIMED_WORDS,
    TEXT,
]
