"""One conversation in every timed format, written to the format's definition.

Each builder takes the turns as they were `spoken` and as they should be `written`, and puts the
second wherever the format holds written text.
"""

import json
from typing import NamedTuple


class Word(NamedTuple):
    text: str
    start: float
    end: float

    @property
    def bare(self):
        return self.text.rstrip("，。？")


def text(turns, separator=""):
    words = [word.text for turn in turns for word in turn]
    joined = "".join(each + (separator if each[-1] not in "，。？" else "") for each in words)
    return joined.strip()


def words(turn, key="word", scale=1, bare=False, **more):
    return [
        {
            key: w.bare if bare else w.text,
            "start": scaled(w.start, scale),
            "end": scaled(w.end, scale),
        }
        | more
        for w in turn
    ]


def scaled(seconds, scale):
    return seconds if scale == 1 else round(seconds * scale)


def edges(turn, scale=1):
    return {"start": scaled(turn[0].start, scale), "end": scaled(turn[-1].end, scale)}


def characters(turns):
    """Each Han character, or each run of figures, with its share of its word's time."""
    for word in (word for turn in turns for word in turn):
        units = [word.bare] if word.bare.isascii() else word.bare
        step = (word.end - word.start) / len(units)
        for at, unit in enumerate(units):
            yield Word(unit, *(round(word.start + step * each, 3) for each in (at, at + 1)))


def pairs(turns):
    return [[scaled(each.start, 1000), scaled(each.end, 1000)] for each in characters(turns)]


def word_list(spoken, written):
    return [word for turn in written for word in words(turn, "text")]


def whisperx(spoken, written):
    segments = [
        {"text": text([turn]), **edges(turn), "words": words(turn), "speaker": f"S{at}"}
        for at, turn in enumerate(written)
    ]
    listed = [word for turn in written for word in words(turn, bare=True)]
    return {"text": text(written), "segments": segments, "word_segments": listed}


def transformers(spoken, written):
    chunks = [{"text": w.text, "timestamp": [w.start, w.end]} for turn in written for w in turn]
    chunks[1]["timestamp"] = [None, None]
    return {"text": text(written), "chunks": chunks}


def funasr(spoken, written):
    sentences = [
        {"text": text([turn]), **edges(turn, 1000), "timestamp": pairs([turn]), "spk": f"S{at}"}
        for at, turn in enumerate(written)
    ]
    return [
        {"key": "a", "text": text(written), "timestamp": pairs(written), "sentence_info": sentences}
    ]


def funasr_sentences(spoken, written):
    [result] = funasr(spoken, written)
    del result["timestamp"]
    return result


def funasr_server(spoken, written):
    sentences = [
        {"text_seg": text([[*characters([old])]], " "), "punc": new[-1].text[len(new[-1].bare) :]}
        | {**edges(old, 1000), "ts_list": pairs([old])}
        for old, new in zip(spoken, written, strict=True)
    ]
    times = json.dumps(pairs(written), separators=(",", ":"))
    return {"mode": "offline", "text": text(written), "timestamp": times, "stamp_sents": sentences}


def funasr_two_pass(spoken, written):
    return "".join(
        json.dumps(row | {"wav_name": "a", "is_final": False}, ensure_ascii=False) + "\n"
        for old, new in zip(spoken, written, strict=True)
        for row in (
            {"mode": "2pass-online", "text": old[0].text},
            funasr_server([old], [new]) | {"mode": "2pass-offline"},
        )
    )


def fun_asr_nano(spoken, written):
    tokens = [
        {"token": c.text, "start_time": c.start, "end_time": c.end} for c in characters(spoken)
    ]
    return [{"key": "a", "text": text(written), "timestamps": tokens}]


def _sherpa(spoken, written, spell):
    tokens = [(token, each) for each in characters(spoken) for token in spell(each.text.encode())]
    return {
        "text": text(written),
        "tokens": [token for token, _ in tokens],
        "timestamps": [each.start for _, each in tokens],
        "durations": [round(each.end - each.start, 3) for _, each in tokens],
    }


def sherpa_byte_fallback(spoken, written):
    return _sherpa(spoken, written, lambda data: [f"<0x{byte:02X}>" for byte in data])


def sherpa_byte_bpe(spoken, written):
    letters = [chr(code) for code in range(288, 423) if code not in (306, 307, 319, 320, 329, 383)]

    def spell(data):
        first, *rest = (letters[byte - 127] for byte in data)
        return [f" {first}", "".join(rest)]

    return _sherpa(spoken, written, spell)


def vosk_alternatives(spoken, written):
    def best(turns):
        listed = [word for turn in turns for word in words(turn, bare=True)]
        return {"result": listed, "text": text(turns, " ")}

    return {"alternatives": [best(written), best(spoken[:1])]}


def assemblyai(spoken, written):
    utterances = [
        {
            "text": text([turn]),
            **edges(turn, 1000),
            "words": words(turn, "text", 1000, speaker=f"S{at}"),
        }
        for at, turn in enumerate(written)
    ]
    listed = [word for utterance in utterances for word in utterance["words"]]
    return {"audio_url": "a.wav", "text": text(written), "words": listed, "utterances": utterances}


def amazon(spoken, written):
    def times(first, last):
        return {"start_time": str(first.start), "end_time": str(last.end)}

    items = [
        {"alternatives": [{"content": w.text}], **times(w, w)} for turn in spoken for w in turn
    ]
    labels = [times(t[0], t[-1]) | {"speaker_label": f"S{at}"} for at, t in enumerate(spoken)]
    results = {
        "transcripts": [{"transcript": text(written)}],
        "speaker_labels": {"segments": labels},
        "items": [*items, {"alternatives": [{"content": "…"}], "type": "punctuation"}],
        "audio_segments": [{"transcript": text([turn])} for turn in written],
    }
    return {"jobName": "a", "results": results}


def azure(spoken, written):
    def ticks(first, last):
        length = scaled(last.end - first.start, 1e7)
        return {"offsetInTicks": scaled(first.start, 1e7), "durationInTicks": length}

    def phrase(at, old, new):
        listed = [{"word": word.text, **ticks(word, word)} for word in old]
        best = {"lexical": text([old], " "), "display": text([new]), "words": listed}
        return {"channel": 0, "speaker": f"S{at}", **ticks(old[0], old[-1]), "nBest": [best]}

    return {
        "combinedRecognizedPhrases": [{"channel": 0, "display": text(written)}],
        "recognizedPhrases": [*map(phrase, range(len(spoken)), spoken, written)],
    }


def azure_fast(spoken, written):
    def timed(said):
        start, end = edges(said, 1000).values()
        return {
            "text": text([said]),
            "offsetMilliseconds": start,
            "durationMilliseconds": end - start,
        }

    phrases = [
        timed(turn) | {"speaker": f"S{at}", "words": [timed([word]) for word in turn]}
        for at, turn in enumerate(written)
    ]
    return {"combinedPhrases": [{"text": text(written)}], "phrases": phrases}


def _google_words(turn, suffix, **more):
    return [
        {"word": w.text, f"start{suffix}": f"{w.start}s", f"end{suffix}": f"{w.end}s"} | more
        for w in turn
    ]


def google_v1_with_speakers(spoken, written):
    results = [
        {"alternatives": [{"transcript": text([new]), "words": _google_words(old, "Time")}]}
        for old, new in zip(spoken, written, strict=True)
    ]
    again = [
        word
        for at, turn in enumerate(written)
        for word in _google_words(turn, "Time", speakerTag=at + 1, speakerLabel=f"S{at}")
    ]
    return {"done": True, "response": {"results": [*results, {"alternatives": [{"words": again}]}]}}


def google_v2(spoken, written):
    best = [
        {"transcript": text([turn]), "words": _google_words(turn, "Offset", speakerLabel=f"S{at}")}
        for at, turn in enumerate(written)
    ]
    return {"results": [{"alternatives": [each, {"transcript": "好呀"}]} for each in best]}


def deepgram(spoken, written):
    def listed(turn, at):
        bare = words(turn, bare=True, speaker=f"S{at}")
        return [each | {"punctuated_word": w.text} for each, w in zip(bare, turn, strict=True)]

    turns = [{"transcript": text([t], " "), "words": listed(t, at)} for at, t in enumerate(written)]
    best = {"transcript": text(written, " "), "words": [w for t in turns for w in t["words"]]}
    return {"results": {"channels": [{"alternatives": [best]}], "utterances": turns}}


def funasr_command(spoken, written):
    segments = [
        {**edges(turn, 1000), "text": text([turn]), "speaker": f"S{at}"}
        for at, turn in enumerate(written)
    ]
    return {"text": text(written), "segments": segments, "timestamps": pairs(written)}


def openai_diarised(spoken, written):
    segments = [
        {"text": text([turn]), **edges(turn), "speaker": f"S{at}"}
        for at, turn in enumerate(written)
    ]
    whole = "\n".join(f"{each['speaker']}: {each['text']}" for each in segments)
    return {"text": whole, "segments": segments}


def assemblyai_utterances(spoken, written):
    rows = assemblyai(spoken, written)["utterances"]
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def elevenlabs(spoken, written):
    first, second = (
        words(turn, "text", type="word", speaker_id=f"S{at}") for at, turn in enumerate(written)
    )
    space = {"text": "\n", "start": 2.5, "end": 6, "type": "spacing", "speaker_id": "S1"}
    whole = "\n".join(text([turn]) for turn in written)
    return {"language_code": "yue", "text": whole, "words": [*first, space, *second]}


def _milliseconds(said, start, end):
    return dict(zip((start, end), edges(said, 1000).values(), strict=True))


def dashscope(spoken, written):
    def timed(said):
        return _milliseconds(said, "begin_time", "end_time")

    def word(said):
        return timed([said]) | {"text": said.bare, "punctuation": said.text[len(said.bare) :]}

    sentences = [
        timed(turn) | {"text": text([turn]), "speaker_id": f"S{at}", "words": [*map(word, turn)]}
        for at, turn in enumerate(written)
    ]
    return {"transcripts": [{"channel_id": 0, "text": text(written), "sentences": sentences}]}


def volcengine(spoken, written):
    def timed(said):
        return _milliseconds(said, "start_time", "end_time")

    utterances = [
        timed(turn)
        | {"text": text([turn]), "additions": {"speaker": f"S{at}"}}
        | {"words": [timed([word]) | {"text": word.bare} for word in turn]}
        for at, turn in enumerate(written)
    ]
    return {"audio_info": {}, "result": {"text": text(written), "utterances": utterances}}


def _tencent_lines(turns):
    return "".join(f"[0:{t[0].start:.3f},0:{t[-1].end:.3f}]  {text([t])}\n" for t in turns)


def tencent(spoken, written):
    def word(said, origin):
        start, end = (scaled(time - origin, 1000) for time in said[1:])
        return {"Word": said.text, "OffsetStartMs": start, "OffsetEndMs": end}

    sentences = [
        {"FinalSentence": text([new]), "SpeakerId": f"S{at}"}
        | _milliseconds(old, "StartMs", "EndMs")
        | {"Words": [word(each, old[0].start) for each in old]}
        for at, (old, new) in enumerate(zip(spoken, written, strict=True))
    ]
    return {"Response": {"Data": {"Result": _tencent_lines(written), "ResultDetail": sentences}}}


def tencent_lines(spoken, written):
    return {"Data": {"Result": _tencent_lines(written), "ResultDetail": None}}


def tencent_sentence(spoken, written):
    listed = [
        {"Word": word.text} | _milliseconds([word], "StartTime", "EndTime")
        for turn in spoken
        for word in turn
    ]
    return {"Response": {"Result": text(written), "WordList": listed}}


def tencent_flash(spoken, written):
    def timed(key, said):
        return {key: text([said])} | _milliseconds(said, "start_time", "end_time")

    sentences = [
        timed("text", turn)
        | {"speaker_id": f"S{at}", "word_list": [timed("word", [w]) for w in turn]}
        for at, turn in enumerate(written)
    ]
    return {"flash_result": [{"channel_id": 0, "text": text(written), "sentence_list": sentences}]}


def iflytek(spoken, written):
    def packed(value):
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    def word(said, origin):
        start, end = (scaled(time - origin, 100) for time in said[1:])
        return {"cw": [{"w": said.text, "wp": "n"}], "wb": start, "we": end}

    def sentence(at, turn):
        times = {key: str(time) for key, time in _milliseconds(turn, "bg", "ed").items()}
        listed = [word(each, turn[0].start) for each in turn]
        return {"json_1best": packed({"st": times | {"rl": f"S{at}", "rt": [{"ws": listed}]}})}

    lattice = [sentence(at, turn) for at, turn in enumerate(written)]
    return {"code": "000000", "content": {"orderResult": packed({"lattice": lattice})}}


def ass(spoken, written):
    return "[Events]\n" + "".join(
        f"Dialogue: 0,0:00:{turn[0].start:05.2f},0:00:{turn[-1].end:05.2f},Main,S{at},0,0,0,,"
        f"{{\\an8}}{turn[0].text}\\N{text([turn[1:]])}\n"
        for at, turn in enumerate(written)
    )


def youtube(spoken, written):
    def clock(time):
        return f"00:00:{time:06.3f}"

    cues, above = ["WEBVTT"], " "
    for first, *rest in written:
        tagged = "".join(f"<{clock(word.start)}><c>{word.text}</c>" for word in rest)
        line, end = text([[first, *rest]]), rest[-1].end
        cues.append(f"{clock(first.start)} --> {clock(end)}\n{above}\n{first.text}{tagged}")
        cues.append(f"{clock(end)} --> {clock(end + 0.01)}\n{line}\n ")
        above = line
    return "\n\n".join(cues) + "\n"


WITH_SPEAKERS = [
    *(whisperx, funasr, funasr_sentences, assemblyai, amazon, azure, azure_fast),
    *(google_v1_with_speakers, google_v2, deepgram, ass, funasr_command, openai_diarised),
    *(assemblyai_utterances, elevenlabs, dashscope, volcengine, tencent, tencent_flash, iflytek),
]
BUILDERS = [
    *WITH_SPEAKERS,
    *(word_list, transformers, funasr_server, funasr_two_pass, fun_asr_nano),
    *(sherpa_byte_fallback, sherpa_byte_bpe, vosk_alternatives, youtube),
    *(tencent_lines, tencent_sentence),
]
_EXTENSIONS = {funasr_two_pass: "jsonl", assemblyai_utterances: "jsonl", ass: "ass", youtube: "vtt"}


def _turn(start, *texts):
    words = []
    for each in texts:
        spoken, _, written = each.partition("=")
        end = round(start + 0.2 * len(spoken.rstrip("，。？")), 1)
        words.append(Word(written or spoken, start, end))
        start = end
    return words


SPOKEN = [_turn(0.5, "你哋", "加", "百分之", "二十", "五", "呀"), _turn(6, "喂", "即刻", "走")]
MARKED = [
    _turn(0.5, "你哋", "加", "百分之", "二十", "五", "呀？"),
    _turn(6, "喂，", "即刻", "走。"),
]
IN_FIGURES = [_turn(0.5, "你哋", "加", "百分之二十五=25%", "呀？"), MARKED[1]]


def sample(builder, written=SPOKEN):
    """A file's name and content."""
    content = builder(SPOKEN, written)
    if not isinstance(content, str):
        content = json.dumps(content, ensure_ascii=False) + "\n"
    return f"a.{_EXTENSIONS.get(builder, 'json')}", content
