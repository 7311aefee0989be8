"""What must hold for every timed format, and what is particular to the cloud recognisers."""

import json

import pytest
from tests.transcripts import samples
from tests.transcripts.samples import BUILDERS, MARKED, SPOKEN, WITH_SPEAKERS, sample

every_format = pytest.mark.parametrize("builder", BUILDERS, ids=lambda builder: builder.__name__)


@every_format
def test_a_file_comes_back_with_marks_and_then_stays_as_it_is(judou, builder):
    name, marked = sample(builder, MARKED)
    assert judou(*sample(builder)) == marked
    assert judou(name, marked) == marked


@every_format
def test_subtitles_have_each_word_once_with_its_times_and_speaker(judou, builder):
    first, second = ("S0: ", "S1: ") if builder in WITH_SPEAKERS else ("", "")
    assert judou(*sample(builder), "--to", "srt") == (
        f"1\n00:00:00,500 --> 00:00:02,500\n{first}你哋加百分之二十五呀？\n\n"
        f"2\n00:00:06,000 --> 00:00:06,834\n{second}喂，即刻走。\n\n"
    )


def test_json_output_keeps_ids_and_not_the_recognisers_lists(judou):
    reply = judou.json(*sample(samples.amazon), "--to", "json")
    assert reply["jobName"] == "a" and "results" not in reply


def phrase(channel, start, text, **more):
    best = {"display": text, **more}
    times = {"offsetInTicks": start * 10**7, "durationInTicks": 10**7}
    return {"channel": channel, **times, "nBest": [best]}


def test_channels_are_punctuated_apart_and_shown_in_time_order(judou):
    def call(stop):
        said = [(1, 0, "我哋"), (0, 0.5, f"係{stop}"), (1, 1, f"走{stop}")]
        whole = [{"channel": 1, "display": f"我哋走{stop}"}, {"channel": 0, "display": f"係{stop}"}]
        return {
            "recognizedPhrases": [phrase(*each) for each in said],
            "combinedRecognizedPhrases": whole,
        }

    assert judou.json("a.json", call("")) == call("。")
    assert (
        judou("a.json", call(""), "--to", "paragraphs")
        == "Channel 1: 我哋走。\n\nChannel 0: 係。\n"
    )


def test_deepgrams_channels_each_have_a_first_speaker(judou):
    best = [{"transcript": samples.text([t]), "words": samples.words(t, speaker=0)} for t in SPOKEN]
    result = {"results": {"channels": [{"alternatives": [each]} for each in best[::-1]]}}
    assert judou("a.json", result, "--to", "paragraphs") == (
        "Channel 1, speaker 0: 你哋加百分之二十五呀？\n\nChannel 0, speaker 0: 喂，即刻走。\n"
    )


def test_azures_display_words_give_times_and_get_marks(judou):
    def result(mark):
        listed = [{"displayText": f"好呀{mark}", "offsetInTicks": 2e6, "durationInTicks": 5e6}]
        return {"recognizedPhrases": [phrase(0, 0, f"好呀{mark}", displayWords=listed)]}

    assert judou.json("a.json", result("")) == result("？")
    assert judou.sentences("a.json", result("")) == [("好呀？", 0.2, 0.7)]


def test_googles_first_result_may_be_empty(judou):
    response = samples.google_v2(SPOKEN, SPOKEN)
    times = judou.sentences("a.json", response)
    response["results"].insert(0, {"resultEndOffset": "0.1s"})
    assert judou.sentences("a.json", response) == times


@pytest.mark.parametrize(
    "result",
    [
        {"segments": [], "word_segments": [], "language": "zh"},
        {"result": {"language": "zh"}, "transcription": []},
        {"totalBilledTime": "15s", "requestId": "1"},
        {"combinedRecognizedPhrases": [], "recognizedPhrases": []},
        {"results": {"transcripts": [{"transcript": ""}], "items": []}},
        {"results": {"channels": [{"alternatives": [{"transcript": "", "words": []}]}]}},
        {"audio_url": "a.wav", "text": "", "words": [], "utterances": None},
    ],
)
def test_a_silent_recording_is_no_error(judou, result):
    assert judou.json("a.json", result) == result
    assert judou("a.json", result, "--to", "srt") == ""


def test_google_may_leave_out_words_and_a_time_of_zero(judou):
    word = {"word": "好呀", "endOffset": {"nanos": 400_000_000}}
    results = [
        {"alternatives": [{"transcript": "好呀", "words": [word]}]},
        {"alternatives": [{}]},
        {"alternatives": [{"transcript": "走啦"}], "resultEndOffset": "9s"},
    ]
    assert judou.sentences("a.json", {"results": results}) == [
        ("好呀？", 0, 0.4),
        ("走啦。", 8.4, 9),
    ]


@pytest.mark.parametrize(
    "times", [[[0, 200], [200, 600], [5000, 5200]], [[0, 1], *[[5000, 5200]] * 8]]
)
def test_miscounted_funasr_times_cover_the_words_but_their_pauses_prove_nothing(judou, times):
    assert judou.sentences("a.json", {"text": "我哋去走", "timestamp": times}) == [
        ("我哋去走。", 0, 5.2)
    ]


def test_a_mark_that_funasr_sends_late_starts_no_cue_or_sentence(judou):
    rows = [
        {"mode": "2pass-offline", "text": "走啦", "timestamp": "[[0,500],[500,900]]"},
        {"mode": "2pass-offline", "text": "，好呀", "timestamp": "[[1000,1500],[1500,1900]]"},
        {"is_final": True, "text": ""},
    ]
    file = "\n".join(map(json.dumps, rows))
    assert judou("a.jsonl", file, "--to", "srt").endswith("00:00:01,900\n好呀？\n\n")
    assert judou("a.jsonl", file, "--to", "paragraphs") == "走啦。好呀？\n"


def test_funasrs_one_pass_fragments_get_no_closing_mark(judou):
    row = {"mode": "online", "wav_name": "a", "is_final": False, "text": "喂我哋"}
    assert judou.json("a.jsonl", row)["text"] == "喂，我哋"


def test_a_mark_replaces_a_recognisers_space_but_not_a_users(judou):
    result = {"segments": [{"text": "你好呀 走啦", "start": 0, "end": 1}]}
    assert judou.json("a.json", result)["segments"][0]["text"] == "你好呀？走啦。"
    assert judou.json("a.json", {"text": "你好呀 走啦"})["text"] == "你好呀？ 走啦。"


def test_whisper_cpps_tokens_may_split_a_character(judou):
    tokens = [{"text": "\udce8\udcb5"}, {"text": "\udcb0"}]
    segment = {"offsets": {"from": 0, "to": 900}, "text": "走", "tokens": tokens}
    file = json.dumps({"transcription": [segment]}, ensure_ascii=False)
    written = judou.json("a.json", file.encode(errors="surrogateescape"))
    assert written["transcription"] == [segment | {"text": "走。"}]
    assert "--encoding" in judou.refusal("a.json", file.encode("big5", "ignore"))


def test_words_may_be_saved_one_a_line(judou):
    bare, marked = (
        "".join(
            json.dumps(word, ensure_ascii=False) + "\n" for word in samples.word_list(SPOKEN, said)
        )
        for said in (SPOKEN, MARKED)
    )
    assert judou("a.json", bare) == marked


def test_a_list_of_words_may_hold_one_without_text(judou):
    words = [*samples.words(SPOKEN[1]), {"word": None, "start": 7, "end": 8}]
    assert judou("a.json", words, "--to", "text") == "喂，即刻走。\n"


def test_a_manifest_of_short_utterances_is_no_list_of_words(judou):
    rows = [{"audio_filepath": f"{at}.wav", "offset": 0, "duration": 1} for at in range(2)]
    manifest = [row | {"text": "開燈"} for row in rows]
    assert judou.json("a.json", manifest) == [row | {"text": "開燈。"} for row in rows]


def test_timed_utterances_in_a_list_stay_apart_and_can_be_subtitles(judou):
    said = [
        {"text": "我哋今日去", "start": 0, "end": 1},
        {"text": "你哋聽日去", "start": 1, "end": 2},
    ]
    assert [each["text"][-1] for each in judou.json("a.json", said)] == ["。", "。"]
    assert "00:00:01,000 --> 00:00:02,000\n你哋聽日去。" in judou("a.json", said, "--to", "srt")


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ([{"text": "好", "bg": 0, "ed": 1}] * 2, "found the keys 'text', 'bg'"),
        ({"Result": {"Sentences": []}, "Id": 1}, "known recogniser; found the keys 'Result', 'Id'"),
    ],
)
def test_an_unknown_shape_is_refused_by_name_and_left_as_it_is(judou, value, cause):
    run = judou.run("a.json", value)
    assert (run.exit_code, json.loads(run.stdout)) == (1, value)
    assert cause in run.stderr


def volcengine_turn(text, start, **fields):
    return {"text": text, "start_time": start, "end_time": start + 1000, **fields}


def older_iflytek(text):
    listed = [{"wordBg": "0", "wordEd": "100", "wordsName": text}]
    return [{"bg": "500", "ed": "1500", "onebest": text, "speaker": "0", "wordsResultList": listed}]


def google_batch(text):
    words = [{"word": text, "startOffset": "0.5s", "endOffset": "1.5s"}]
    transcript = {"results": [{"alternatives": [{"transcript": text, "words": words}]}]}
    files = {"gs://a/b.wav": {"inlineResult": {"transcript": transcript}}}
    return {"done": True, "response": {"results": files, "totalBilledDuration": "2s"}}


@pytest.mark.parametrize(
    "result",
    [
        lambda text: {"resp": {"text": text, "utterances": [volcengine_turn(text, 500)]}},
        google_batch,
        lambda text: google_batch(text)["response"],
        older_iflytek,
        lambda text: {
            "ok": 0,
            "data": json.dumps(older_iflytek(text), ensure_ascii=False, separators=(",", ":")),
        },
        lambda text: {"font_size": 0.4, "body": [{"from": 0.5, "to": 1.5, "content": text}]},
    ],
)
def test_older_and_wrapped_layouts_are_read_and_written_back(judou, result):
    assert judou.json("a.json", result("好呀")) == result("好呀？")
    assert judou.cues("a.json", result("好呀")) == [(0.5, 1.5, "好呀？")]


def test_tencents_one_sentence_needs_no_words(judou):
    result = {"Response": {"Result": "好呀", "WordSize": 0, "WordList": None}}
    assert judou.json("a.json", result)["Response"]["Result"] == "好呀？"


@pytest.mark.parametrize(
    "fields",
    [
        lambda who: {"additions": {"channel_id": who}},
        lambda who: {"additions": {"speaker_id": who}},
        lambda who: {"channel_id": who, "definite": True},
    ],
)
def test_volcengines_people_are_kept_apart(judou, fields):
    turns = [volcengine_turn("我哋", 0, **fields("1")), volcengine_turn("走", 1000, **fields("2"))]
    cues = judou.cues("a.json", {"result": {"text": "我哋走", "utterances": turns}})
    assert [text.partition(" ")[2] for _, _, text in cues] == ["1: 我哋。", "2: 走。"]


@pytest.mark.parametrize(
    "result",
    [
        {"Response": {"Data": {"Status": 3, "Result": "", "ErrorMsg": "no audio"}}},
        {"Response": {"Error": {"Code": "Failed", "Message": "no audio"}}},
        {"status": "error", "text": None, "error": "no audio"},
        {"results": {"gs://a/b.wav": {"error": {"code": 3, "message": "no audio"}}}},
        {"resp": {"code": 1013, "message": "no audio"}},
    ],
)
def test_a_failed_job_gives_the_vendors_message(judou, result):
    assert "says 'no audio'" in judou.refusal("a.json", result)
