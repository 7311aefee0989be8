"""From Whisper's raw output to a clean file, by the command and by `Pipeline.convert`."""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from tests.scripted import MARKS, write_scripted_punctuator
from tests.transcripts.conftest import cues, json_lines

from judou import JudouError, Pipeline


def segment(text, start, **fields):
    words = [
        {"word": word, "start": start + at / 4, "end": start + (at + 1) / 4, "probability": 0.9}
        for at, word in enumerate(text)
    ]
    return {"text": text, "start": start, "end": words[-1]["end"], "words": words} | fields


def whisper(*segments):
    return {"text": "".join(each["text"] for each in segments), "segments": list(segments)}


TALK = whisper(segment("喂你買了宁得时代吗", 0), segment("走啦", 4))
CLEAN = [(0, 2.25, "喂，你买了宁德时代吗？"), (4, 4.834, "走啦。")]
OPTIONS = {"to": "srt", "restore": "all", "script": "simplified", "terms": ["宁德时代"]}


@pytest.fixture(scope="module")
def doubting(tmp_path_factory):
    store = tmp_path_factory.mktemp("doubting")
    doubts = {"好": {"none": 0.6, "comma": 0.4}, "哦": {"none": 0.2, "comma": 0.8}}
    marks = MARKS | doubts | {"天": {"none": 1}, "吗": {"question": 1}}
    write_scripted_punctuator(store / "punctuation/1", marks)
    return Pipeline(model_store=store, device="cpu")


def test_the_library_writes_what_the_command_does(judou, scripted_pipeline):
    Path("terms.txt").write_text("宁德时代", "utf-8")
    options = ["--restore", "all", "--script", "simplified", "--terms", "terms.txt"]
    written = judou("talk.json", TALK, "--to", "srt", *options)
    assert cues(written) == CLEAN
    assert scripted_pipeline.convert(Path("talk.json"), **OPTIONS) == written
    assert scripted_pipeline.convert(TALK, **OPTIONS) == written


def test_objects_with_the_same_fields_are_read(scripted_pipeline):
    objects = [
        SimpleNamespace(**each | {"end": np.float32(each["end"])}) for each in TALK["segments"]
    ]
    assert cues(scripted_pipeline.convert(objects, **OPTIONS)) == CLEAN
    assert cues(scripted_pipeline.convert((iter(objects), object()), **OPTIONS)) == CLEAN
    assert scripted_pipeline.convert(iter([]), to="srt") == ""


def test_faster_whispers_own_segments_are_read(scripted_pipeline):
    classes = pytest.importorskip("faster_whisper.transcribe")
    figures = {"avg_logprob": -0.2, "compression_ratio": 1, "no_speech_prob": 0, "temperature": 0}
    segments = (
        classes.Segment(
            **each | {"words": [classes.Word(**word) for word in each["words"]]},
            **figures | {"id": 1, "seek": 0, "tokens": [1]},
        )
        for each in TALK["segments"]
    )
    assert cues(scripted_pipeline.convert(segments, **OPTIONS)) == CLEAN


@pytest.mark.parametrize("source", ["talk.json", 5, object(), {"audio": "talk.wav"}])
def test_what_is_no_result_is_refused(scripted_pipeline, source):
    with pytest.raises(JudouError, match=r"Path|JSON object|result"):
        scripted_pipeline.convert(source)


@pytest.mark.parametrize(
    ("text", "figures", "kept"),
    [
        ("谢谢观看", {"no_speech_prob": 0.1}, "谢谢观看"),
        ("谢谢观看", {"no_speech_prob": 0.9}, ""),
        ("还有问题", {"no_speech_prob": 0.9}, "还有问题"),
        ("再见" * 5, {"compression_ratio": 1.2}, "再见" * 5),
        ("再见" * 5, {"compression_ratio": 3.0}, "再见"),
        ("中国队加油" * 3, {"compression_ratio": 3.0}, "中国队加油" * 3),
    ],
)
def test_whispers_figures_settle_what_may_have_been_said(scripted_pipeline, text, figures, kept):
    result = whisper(segment("走啦", 0), segment(text, 1, **figures))
    written = json.loads(scripted_pipeline.convert(result, fluent=True))
    assert written["text"].replace("。", "") == f"走啦{kept}"
    assert "".join(w["word"] for w in written["segments"][1]["words"]).rstrip("。") == kept


@pytest.mark.parametrize(("options", "fate"), [((), "kept"), (("--fluent",), "dropped")])
def test_loops_and_credits_are_named_even_if_they_are_kept(judou, options, fate):
    talk = whisper(segment("下期再见" * 7, 0), segment("字幕由Amara.org社区提供", 30))
    result = judou.run("talk.json", talk, "--to", "srt", *options)
    loop, credit = result.stderr.splitlines()
    assert result.exit_code == 0
    assert f"{fate} a loop of 24 characters at 1.0 s: '下期再见" in loop
    assert f"{fate} a credit of 16 characters at 30.0 s" in credit
    assert ("字幕" in result.stdout) == (fate == "kept")


def test_marks_are_redone_in_every_spelling(doubting):
    talk = whisper(segment("他昨天。", 0), segment("来了吗。", 1), segment("走啦。", 2))
    written = json.loads(doubting.convert(talk, redo_marks=True))
    assert written["text"] == "他昨天来了吗？走啦。"
    assert [each["text"] for each in written["segments"]] == ["他昨天", "来了吗？", "走啦。"]
    words = [word["word"] for each in written["segments"] for word in each["words"]]
    assert "".join(words) == written["text"]
    assert [cue[2] for cue in cues(doubting.convert(talk, redo_marks=True, to="srt"))] == [
        "他昨天来了吗？",
        "走啦。",
    ]


@pytest.mark.parametrize("option", [("--redo-marks",), ("--script", "simplified")])
def test_the_only_copy_of_the_input_is_not_replaced(judou, option):
    assert "holds less" in judou.refusal("a.txt", "頭髮。\n", "-o", "a.txt", *option)


def test_the_review_list_has_the_most_doubtful_place_first(doubting, tmp_path):
    (file := tmp_path / "a.txt").write_text(
        "嗯三百个宁得时代\n哦你好我来啦\n" + "再见" * 20, "utf-8"
    )
    options = {"to": "review", "restore": "all", "terms": ["宁德时代"], "fluent": True}
    doubts = [json.loads(line) for line in doubting.convert(file, **options).splitlines()]
    assert [(each["kind"], each["record"], each["start"], each["end"]) for each in doubts] == [
        ("missing_mark", "line 2", 3, 3),
        ("mark", "line 2", 1, 1),
        ("loop", "line 3", 2, 40),
        ("correction", "line 1", 4, 8),
        ("figure", "line 1", 1, 3),
        ("deletion", "line 1", 0, 1),
    ]
    assert doubts[0]["confidence"] == pytest.approx(0.6, abs=0.01)
    assert (doubts[3]["heard"], doubts[3]["text"]) == ("宁得时代", "300个宁德时代。")


def test_a_doubt_in_a_recording_has_its_times(doubting):
    [line] = doubting.convert(whisper(segment("你好我来啦", 8)), to="review").splitlines()
    assert (json.loads(line)["start_time"], json.loads(line)["end_time"]) == (8.25, 8.5)


def test_cues_may_have_spaces_for_marks(judou):
    new = judou.cues("talk.json", TALK, "--spaces-for-marks")
    assert [text for _, _, text in new] == ["喂 你買了宁得时代吗？", "走啦"]
    old = "1\n00:00:01,000 --> 00:00:04,000\n<i>喂走啦</i>\n他说「好。」有3.5元吗\n"
    assert judou("a.srt", old, "--spaces-for-marks").splitlines()[2:] == [
        "<i>喂 走啦</i>",
        "他说「好」有3.5元吗？",
    ]


def test_a_named_field_holds_the_text(judou):
    rows = json_lines({"id": 1, "asr": {"best": "走啦"}, "text": "参考"})
    named = ("--text-field", "asr.best")
    assert judou.json("a.jsonl", rows, *named) == {
        "id": 1,
        "asr": {"best": "走啦。"},
        "text": "参考",
    }
    reply = judou.json("a.jsonl", rows, *named, command="understand")
    assert (reply["text"], reply["input_text"], reply["id"]) == ("走啦。", "参考", 1)


def test_a_text_field_that_cannot_be_used_is_named(judou):
    assert "expected the field 'asr'" in judou.refusal("a.json", {"id": 1}, "--text-field", "asr")
    assert "`id` must be a string" in judou.refusal("a.json", {"id": 1}, "--text-field", "id")
    assert "needs --from json" in judou.refusal("a.txt", "走啦", "--text-field", "asr")
