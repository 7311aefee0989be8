"""Units, jitter, channels and partial results, whichever layout they come in."""

import json

import pytest
from tests.transcripts import samples
from tests.transcripts.conftest import json_lines
from tests.transcripts.samples import SPOKEN, sample

ASKED, ANSWERED = "你哋听日得唔得闲呀", "我哋下昼先至走啦"


def row(text, start, end, **more):
    return {"text": text, "start": start, "end": end, **more}


def letters(text, start, key="word", **more):
    """A quarter of a second for each character."""
    times = [(start + at / 4, start + (at + 1) / 4) for at in range(len(text))]
    return [
        {key: each, "start": a, "end": b, **more} for each, (a, b) in zip(text, times, strict=True)
    ]


@pytest.mark.parametrize("fault", [{"end": 1.199}, {"start": 0.95}, {"start": 1.0, "end": 0.99}])
@pytest.mark.parametrize("more", [{}, {"text": "多谢大家嚟到"}])
def test_jitter_ends_no_sentence_and_refuses_nothing(judou, fault, more):
    words = [
        {"word": "多谢", "start": 1, "end": 1.2},
        {"word": "大家", "start": 1.2, "end": 1.3} | fault,
        {"word": "嚟到", "start": 1.25, "end": 2},
    ]
    assert judou.sentences("a.json", {"words": words, **more}) == [("多谢大家嚟到。", 1, 2)]


@pytest.mark.parametrize("scale", [1, 1000])
@pytest.mark.parametrize(
    "wrap",
    [
        lambda rows: json_lines(*rows),
        lambda rows: rows,
        lambda rows: {"segments": rows},
        lambda rows: {"code": 0, "data": {"sentences": rows}},
    ],
)
@pytest.mark.parametrize("keys", [("start", "end"), ("begin_time", "end_time")])
def test_the_unit_is_the_one_in_which_speech_is_possible(judou, scale, wrap, keys):
    said = [(ASKED, 1, 3), (ANSWERED, 4, 6)]
    rows = [{"text": text, keys[0]: a * scale, keys[1]: b * scale} for text, a, b in said]
    assert judou.cues("a.json", wrap(rows)) == [(1, 3, f"{ASKED}？"), (4, 6, f"{ANSWERED}。")]


@pytest.mark.parametrize("key", ["timestamp", "timestamps"])
@pytest.mark.parametrize("pairs", [[[0.5, 1], [1, 1.5]], [[500, 1000], [1000, 1500]]])
def test_pairs_of_times_may_be_in_either_unit(judou, key, pairs):
    assert judou.sentences("a.json", {"text": "好呀", key: pairs}) == [("好呀？", 0.5, 1.5)]


def test_a_row_that_cannot_show_its_unit_takes_that_of_the_others(judou):
    rows = [row("好", 500, 500), row(ASKED, 2000, 4000), row("係", 5000, 5020)]
    assert [start for start, _, _ in judou.cues("a.jsonl", json_lines(*rows))] == [0.5, 2, 5]
    rows = [row(ASKED, 2, 4), row("係", 100, 160)]
    assert [start for start, _, _ in judou.cues("a.jsonl", json_lines(*rows))] == [2, 100]


def test_a_vendors_name_settles_the_unit_and_the_layout(judou):
    slow = {"segments": [row("好", 100, 130)]}
    assert judou.cues("a.json", slow, "--from", "funasr")[0][0] == 0.1
    assert (
        judou.cues("a.json", {"segments": [row("好", 100, 200)]}, "--from", "whisper")[0][0] == 100
    )
    impossible = {"segments": [row(ASKED, 1000, 3000)]}
    assert "look like milliseconds" in judou.refusal("a.json", impossible, "--from", "whisper")
    assert "a result of vosk" in judou.refusal(*sample(samples.azure), "--from", "vosk")
    assert "`timestamps` seems" in judou.refusal("a.json", sherpa(ASKED), "--from", "azure")


@pytest.mark.parametrize(
    ("start", "end"), [("1", "3.0"), ("1s", "3s"), ("00:00:01,000", "00:03.000"), ("1000", "3000")]
)
def test_times_may_be_strings(judou, start, end):
    for record in (
        row(ASKED, start, end),
        {"words": [{"word": ASKED, "start": start, "end": end}]},
    ):
        assert judou.cues("a.jsonl", record) == [(1, 3, f"{ASKED}？")]


def test_dates_are_not_times_in_a_recording(judou):
    for record in (row("好", "2027-03-01", "2027-03-02"), row("好", 1.8e9, 1.8e9 + 1)):
        assert judou.json("a.jsonl", record)["text"] == "好。"
        assert "has no times" in judou.refusal("a.jsonl", record, "--to", "srt")


def test_speakers_may_start_together_and_be_numbered_with_floats(judou):
    rows = json_lines(row(ASKED, 0, 2, speaker=1.0), row(ANSWERED, 0, 3, speaker=2.0))
    assert judou.cues("a.jsonl", rows) == [
        (0, 2, f"Speaker 1: {ASKED}？"),
        (0, 3, f"Speaker 2: {ANSWERED}。"),
    ]
    reply = judou.json("a.json", {"segments": [row(ASKED, 0, 2, speaker=1.0)]}, "--to", "json")
    assert reply["sentences"][0]["speaker"] == 1


def overlapping(**labels):
    """Two people's characters in order of time, with each label's value for either of them."""
    first, second = (
        letters(text, start, "text", **{key: values[at] for key, values in labels.items()})
        for at, (text, start) in enumerate([(ASKED, 0.5), (ANSWERED, 1.6)])
    )
    return sorted(first + second, key=lambda word: word["start"])


def amazon(words, *, by_channel):
    items = [
        {"start_time": str(w["start"]), "end_time": str(w["end"]), "channel_label": w["channel"]}
        | {"alternatives": [{"content": w["text"]}]}
        for w in words
    ]
    results = {"transcripts": [{"transcript": "".join(word["text"] for word in words)}]}
    channels = [
        {"channel_label": name, "items": [i for i in items if i["channel_label"] == name]}
        for name in "AB"
    ]
    return {
        "results": results
        | ({"channel_labels": {"channels": channels}} if by_channel else {"items": items})
    }


def with_text(words):
    return {"text": "".join(word["text"] for word in words), "words": words}


@pytest.mark.parametrize(
    "result",
    [
        amazon(overlapping(channel="AB"), by_channel=True),
        amazon(overlapping(channel="AB"), by_channel=False),
        with_text(overlapping(channel="AB", speaker="AB")),
        with_text(overlapping(speaker_id="AB")),
    ],
)
def test_people_who_talk_at_once_are_read_apart(judou, result):
    expected = [(0.5, 2.75, f"A: {ASKED}？"), (1.6, 3.6, f"B: {ANSWERED}。")]
    assert judou.cues("a.json", result) == expected
    written = judou("a.json", result)
    assert f"{ASKED}？{ANSWERED}。" in written
    assert judou.cues("a.json", written) == expected


def sherpa(text, segment=0, *, final=False):
    times = [at / 4 for at in range(len(text))]
    fields = {"segment": segment, "start_time": 4 * segment, "is_final": final}
    return {"text": text, "tokens": [*text], "timestamps": times, **fields}


@pytest.mark.parametrize("final", [True, False])
@pytest.mark.parametrize("options", [[], ["--from", "sherpa-onnx"]])
def test_a_partial_result_is_replaced_by_the_next_but_the_last_is_kept(judou, final, options):
    guesses = [sherpa(""), sherpa("李"), sherpa(ASKED[:6])]
    rows = json_lines(*guesses, sherpa(ASKED, final=final), sherpa("我", 1), sherpa(ANSWERED, 1))
    assert judou("a.jsonl", rows, "--to", "text", *options) == f"{ASKED}？\n{ANSWERED}。\n"
    assert [start for start, _, _ in judou.cues("a.jsonl", rows, *options)] == [0, 4]
    assert judou("a.jsonl", rows, *options).startswith(json_lines(*guesses))


def test_results_of_different_files_do_not_replace_each_other(judou):
    rows = json_lines(sherpa(ASKED), sherpa(ANSWERED))
    assert judou("a.jsonl", rows, "--to", "text") == f"{ASKED}？\n{ANSWERED}。\n"


def test_vosks_last_guess_is_kept_if_no_result_follows(judou):
    rows = json_lines(
        {"partial": "你"}, {"text": "你 好 呀"}, {"partial": ""}, {"partial": "走 啦"}
    )
    assert judou("a.jsonl", rows, "--to", "text", "--tidy") == "你好呀？\n走啦。\n"


@pytest.mark.parametrize(
    ("fields", "path"),
    [
        ({"alignment": [{"token": "你好", "t0": 0, "t1": 1}]}, "alignment"),
        ({"asr": {"items": [["你", 0, 0.2], ["好", 0.2, 0.4]]}}, "asr.items"),
        ({"char_times": [[0, 200], [200, 400]]}, "char_times"),
        ({"segments": [{"text": "你好", "from": 0, "to": 1}]}, "segments"),
        ({"start": 0, "end": 1, "units": [{"w": "你好", "offset": 0}]}, "units"),
    ],
)
def test_times_in_an_unknown_layout_are_not_skipped_in_silence(judou, fields, path):
    record = {"text": "你好", **fields}
    assert f"`{path}` seems to hold times" in judou.refusal("a.json", record)
    assert judou.json("a.json", record, "--from", "json-text") == record | {"text": "你好。"}


def test_the_dates_and_senders_of_messages_are_not_times(judou):
    history = [{"from": "user1", "content": "好", "timestamp": 1_800_000_000}]
    rows = [{"text": "好", "from": "a", "to": "b", "history": history}] * 2
    assert judou.json("a.json", rows) == [each | {"text": "好。"} for each in rows]


def test_a_text_that_is_only_an_excerpt_hides_no_speech(judou):
    result = {"text": "你哋…", "segments": [row(ASKED, at, at + 2) for at in range(0, 10, 2)]}
    assert judou("a.json", result, "--to", "text") == f"{ASKED}？\n" * 5


def test_offsets_into_the_text_are_not_times(judou):
    record = {"text": "去机场啦", "entities": [{"start": 1, "end": 3, "value": "机场"}]}
    assert judou.json("a.jsonl", record) == record | {"text": "去机场啦。"}
    for name, content in [("a.txt", "去机场啦好呀"), sample(samples.whisperx)]:
        reply = judou.json(name, content, "--to", "json")
        assert judou.json("a.jsonl", reply) == reply


def test_tencents_word_offsets_may_count_from_the_start_of_the_recording(judou):
    response = samples.tencent(SPOKEN, SPOKEN)
    expected = judou.sentences("a.json", response)
    for sentence in response["Response"]["Data"]["ResultDetail"]:
        for word in sentence["Words"]:
            word["OffsetStartMs"] += sentence["StartMs"]
            word["OffsetEndMs"] += sentence["StartMs"]
    assert judou.sentences("a.json", response) == expected


def test_elevenlabs_sounds_are_no_speech_and_its_marks_are_not_doubled(judou):
    said = [("(敲门)", 0, 0.3), ("好呀", 1, 2), ("？", 2, 2), ("走", 2, 3)]
    words = [row(*each, type="word") for each in said]
    words[0]["type"] = "audio_event"
    written = judou.json("a.json", with_text(words))
    assert [word["text"] for word in written["words"]] == ["(敲门)", "好呀", "？", "走。"]


@pytest.mark.parametrize("options", [[], ["--from", "vosk"]])
@pytest.mark.parametrize("before", ['{"text": "好呀"}\n', '{"text": "ok"}\n'])
def test_a_last_line_that_is_cut_inside_a_character_spares_the_rest(judou, options, before):
    cut = '{"text": "走啦'.encode()[:-1]
    result = judou.run("a.jsonl", before.encode() + cut, *options)
    assert result.exit_code == 1
    assert "line 2: some bytes are not text" in result.stderr and "--encoding" not in result.stderr
    first, second = result.stdout_bytes.splitlines()
    assert json.loads(first)["text"] in ("好呀？", "ok.") and second == cut


@pytest.mark.parametrize(
    "slow", [row("好", 10.52, 55.34), row("多谢", 0.5, 130), row("请大家点赞订阅转发", 5, 425.5)]
)
def test_a_drawn_out_whisper_segment_is_not_taken_for_milliseconds(judou, slow):
    assert judou.cues("a.json", {"segments": [slow]})[0][0] == slow["start"]


@pytest.mark.parametrize(
    ("rows", "starts"),
    [
        ([row("好", 1, 46), row(ASKED, 50, 53)], [1, 50]),
        ([row("好", 1, 46), row("係啦", 50, 51), row("走啦", 60, 61)], [1, 50, 60]),
        (
            [row(ASKED, 1, 3), row("请大家点赞订阅转发", 5, 425), row(ANSWERED, 430, 433)],
            [1, 5, 430],
        ),
        ([row("係啦", 1000, 1030), row(ASKED, 2000, 5000)], [1, 2]),
        ([row("係啦", 1000.0000000001, 1500)], [1]),
        ([row(ASKED, 1000.4, 3000.4)], [1]),
    ],
)
def test_one_odd_row_does_not_decide_the_unit(judou, rows, starts):
    found = [start for start, _, _ in judou.cues("a.jsonl", json_lines(*rows))]
    assert found[0] == starts[0] and set(starts) <= set(found)


def test_times_in_a_smaller_unit_still_are_refused(judou):
    assert "too large to be seconds" in judou.refusal("a.jsonl", row(ASKED, 10**6, 3 * 10**6))


@pytest.mark.parametrize("wrap", [lambda rows: rows, lambda rows: {"paragraphs": rows}])
def test_a_duration_may_stand_for_an_end(judou, wrap):
    rows = [{"text": ASKED, "start": 1, "duration": 2}, {"text": ANSWERED, "start": 9, "dur": 1.5}]
    assert judou.cues("a.json", wrap(rows)) == [(1, 3, f"{ASKED}？"), (9, 10.5, f"{ANSWERED}。")]


@pytest.mark.parametrize("gap", [None, "", float("nan")])
def test_a_tables_gap_is_a_missing_time(judou, gap):
    words = [{"word": "好", "start": gap, "end": gap}, {"word": "呀", "start": 1.5, "end": 2}]
    result = {"segments": [row("好呀", 1, 2, words=words)]}
    assert judou.sentences("a.json", result) == [("好呀？", 1, 2)]


def test_speakers_who_each_have_a_channel_keep_their_names(judou):
    channels = [
        with_text(letters(text, start, "text", speaker_id=f"speaker_{at}"))
        for at, (text, start) in enumerate([(ASKED, 0.5), (ANSWERED, 4)])
    ]
    webhook = {"data": {"transcription": {"transcripts": channels}}}
    shown = judou.cues("a.json", webhook, "--speaker", "speaker_1=陈医生")
    assert [text for _, _, text in shown] == [f"speaker_0: {ASKED}？", f"陈医生: {ANSWERED}。"]


def test_amazon_may_have_only_one_channel(judou):
    result = amazon(letters(ASKED, 1, "text", channel="A"), by_channel=True)
    del result["results"]["channel_labels"]["channels"][1]
    assert judou.cues("a.json", result) == [(1, 3.25, f"{ASKED}？")]


@pytest.mark.parametrize(
    ("key", "partial", "final"),
    [("end_of_turn", False, True), ("message_type", "PartialTranscript", "FinalTranscript")],
)
def test_assemblyais_partial_results_are_replaced(judou, key, partial, final):
    said = [(ASKED[:3], partial), (ASKED[:6], partial), (ASKED, final)]
    rows = json_lines(*(with_text(letters(text, 1, "text")) | {key: flag} for text, flag in said))
    assert judou("a.jsonl", rows, "--to", "text") == f"{ASKED}？\n"


def test_a_utf_16_file_that_is_cut_inside_a_character_spares_the_rest(judou):
    cut = '{"text": "好呀"}\n{"text": "好'.encode("utf-16")[:-1]
    result = judou.run("a.jsonl", cut, "--encoding", "utf-16", "--to", "text")
    assert (result.exit_code, result.stdout) == (1, "好呀？\n")
    assert "line 2: some bytes are not text" in result.stderr


def test_ctm_may_be_in_milliseconds(judou):
    assert judou.cues("a.ctm", "a 1 500 500 好\na 1 1000 500 呀\n") == [(0.5, 1.5, "好呀？")]
