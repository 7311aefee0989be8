import json
from io import BytesIO
from itertools import islice

import pytest

from judou.transcripts import TranscriptOptions
from judou.transcripts.conversion import Conversion


def test_text_keeps_one_line_for_each_line(judou):
    assert judou("a.txt", "喂你好呀我走啦\n\n  \nwell it works") == (
        "喂，你好呀？我走啦。\n\n  \nwell, it works.\n"
    )


def test_kaldi_ids_are_kept_and_never_punctuated(judou):
    kaldi = "well 喂 你 好 呀\nutt-2\t我走啦\nsilent\n"
    assert judou("text", kaldi) == "well 喂， 你 好 呀？\nutt-2\t我走啦。\nsilent\n"
    assert judou("a.txt", kaldi, "--from", "kaldi", "--tidy", "--to", "text") == (
        "喂，你好呀？\n我走啦。\n\n"
    )
    assert judou.json("a.kaldi", "u1 你好呀", "--to", "json")["utt_id"] == "u1"


def test_json_lines_keep_unknown_fields_even_if_named_like_a_recognisers(judou):
    own = {"id": 2**70, "timestamp": "noon", "result": [{"ok": 1}], "tokens": 3, "mode": "stereo"}
    written = judou.json("a.jsonl", {"text": "你好呀", **own})
    assert list(written.items()) == [("text", "你好呀？"), *own.items()]
    assert judou.json("a.jsonl", {"text": "你好呀", **own}, "--to", "json").items() >= own.items()


def test_a_lone_surrogate_in_an_unknown_field_survives(judou):
    line = '{"text": "你好呀", "note": "\\ud83d"}\n'
    assert judou("a.jsonl", line) == line.replace("呀", "呀？")


def test_a_request_of_timed_words_gains_a_text(judou):
    words = [
        {"word": "你好", "start": 0, "end": 1, "speaker": "A"},
        {"word": "係", "start": 0.5, "end": 1, "speaker": "B"},
    ]
    assert judou.json("a.jsonl", {"words": words}) == {"words": words, "text": "你好。係。"}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "你好', "not JSON at column 10"),
        ('["你好"]', "expected a JSON object; read lists with --from json"),
        ('"你好"', "expected a JSON object"),
        ('{"sentence": "你好"}', "expected a `text`"),
        ('{"text": 7}', "`text` must be a string"),
        ('{"text": "\\ud83d"}', "text: lone surrogate"),
        ('{"words": [{"word": "你", "start": 2, "end": 1}]}', "words.0 ('你') ends before"),
        ('{"text": "你好", "n": 1e999}', "a number in the JSON is too large"),
        pytest.param("[" * 100_000, "the JSON is nested too deeply", id="deep"),
        pytest.param("9" * 5000, "a number in the JSON is too long", id="long"),
    ],
)
def test_a_bad_line_is_named_and_passed_through_and_spares_the_rest(judou, line, cause):
    content = f'{{"text": "你好呀"}}\n\n{line}\n{{"text": "走啦"}}\n'
    result = judou.run("a.jsonl", content)
    assert result.exit_code == 1
    assert result.stderr.startswith(f"judou: a.jsonl: line 3: {cause}")
    assert result.stdout == f'{{"text": "你好呀？"}}\n{line}\n{{"text": "走啦。"}}\n'
    replies = judou.run("a.jsonl", content, "--to", "json").stdout.splitlines()
    assert [json.loads(reply).get("input") for reply in replies] == [None, line, None]
    assert json.loads(replies[1])["error"].startswith(f"line 3: {cause}")


CTM = """\
;; a call
call A 0.0 0.4 你好 0.9
call B 0.2 0.3 喂
call A 0.4 0.2 呀 0.8
call B 0.5 0.5 係
call A 0.6 0.1 <eps>
call A 0.7 0.5 走啦 NA
memo 1 3 0.5 it
memo 1 3.5 0.5 works
"""


def test_ctm_becomes_timed_sentences_by_recording_and_channel(judou):
    assert judou("a.ctm", CTM) == (
        ";; a call\n"
        "call A 0.000 0.600 你好呀？\n"
        "call A 0.700 0.500 走啦。\n"
        "call B 0.200 0.800 喂，係。\n"
        "memo 1 3.000 1.000 it works.\n"
    )


def test_only_the_first_of_a_ctms_alternatives_is_speech(judou):
    rows = ["* * <ALT_BEGIN>", "0 1 走", "* * <alt>", "0 1 酒", "* * <ALT_END>", "1 1 啦", "2 0 @"]
    assert judou("a.ctm", "".join(f"a 1 {row}\n" for row in rows)) == "a 1 0.000 2.000 走啦。\n"


def test_wrapped_text_runs_on_until_its_paragraph_ends(judou):
    text = "　　你好{1}\n我哋今\n日走{0}\n　　it is not\ncharging{2}\n\n \n好{0}\n"
    text = text.replace("你好", "你好呀")
    assert judou("a.txt", text.format("", "", ""), "--from", "wrapped") == text.format(*"。？.")


@pytest.mark.parametrize("row", ["a 1 0,5 0,2 你", "a 1 nan 1 你", "a 1 0 1", "a 1 0 1 two words"])
def test_a_bad_ctm_row_is_named_and_kept(judou, row):
    result = judou.run("a.ctm", f"a 1 0 1 走\n{row}\na 1 1 1 啦\n")
    assert (result.exit_code, result.stdout) == (1, f"a 1 0.000 2.000 走啦。\n{row}\n")
    assert "line 2: expected `file channel start duration word" in result.stderr


@pytest.mark.parametrize(
    ("kind", "line"),
    [
        ("text", "好{}"),
        ("kaldi", "u{} 好"),
        ("jsonl", '{{"text": "好{}"}}'),
        ("ctm", "f{} 1 0 1 好"),
    ],
)
def test_line_formats_read_only_a_little_ahead(scripted_pipeline, kind, line):
    binary = BytesIO("".join(f"{line.format(number)}\n" for number in range(50_000)).encode())
    options = TranscriptOptions.model_validate({"from": kind})
    conversion = Conversion(scripted_pipeline.engine, options, binary, on_bad_record=pytest.fail)
    assert len([*islice(conversion.chunks(), 200)]) == 200
    assert binary.tell() < 20_000


@pytest.mark.parametrize("line", ['{"注意"}係乜呀', "WEBVTT係乜呀", "[Script Info]係乜呀"])
def test_a_line_that_only_starts_like_another_format_is_text(judou, line):
    assert judou("a.txt", line) == f"{line}？\n"


@pytest.mark.parametrize(
    "stamp",
    [
        "[00:01.000 --> 00:02.000] ",
        "[00:00:01.000 --> 00:00:02.000]  ",
        "[00:00:01,000 --> 00:00:02,000] ",
        "[1.00s -> 2.00s] ",
        "[0:1.000,0:2.000]",
        "[00:01.00]",
    ],
)
def test_the_time_before_a_line_is_not_speech_and_can_time_a_cue(judou, stamp):
    assert judou("a.txt", f"{stamp}你明天有空吗", "--tidy") == f"{stamp}你明天有空吗？\n"
    [(start, _, text)] = judou.cues("a.txt", f"{stamp}你明天有空吗")
    assert (start, text) == (1, "你明天有空吗？")


def test_the_headers_and_word_times_of_lrc_are_not_speech(judou):
    file = "[ti:well 好呀]\n[00:01.00][00:31.00]<00:01.00>走<00:01.50>啦{}\n"
    assert judou("a.lrc", file.format("")) == file.format("。")


def test_records_whose_text_is_in_another_field_get_one_message(judou):
    refusal = judou.refusal("a.jsonl", '{"prediction": "好"}\n' * 2000)
    assert refusal.count("\n") == 1 and "'prediction'" in refusal and "--text-field" in refusal
