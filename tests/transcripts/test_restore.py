"""`--restore`: every spelling of the speech is edited, and times stay with their words."""

import pytest
from tests.scripted import write_scripted_punctuator
from tests.transcripts.samples import BUILDERS, IN_FIGURES, sample, youtube

SPEECH = "嘩橙葡萄用ai平咗百分之二十五"


@pytest.mark.parametrize(
    ("flags", "text"),
    [
        ([], "嘩。橙，葡萄用ai平咗百分之二十五。"),
        (["digits"], "嘩。橙，葡萄用ai平咗25%。"),
        (["capitals,enumeration", "exclamation"], "嘩！橙、葡萄用AI平咗百分之二十五。"),
        (["all"], "嘩！橙、葡萄用AI平咗25%。"),
    ],
)
def test_both_commands_restore_what_is_named(judou, flags, text):
    options = [f"--restore={flag}" for flag in flags]
    assert judou("a.txt", SPEECH, *options) == f"{text}\n"
    assert judou.json("a.txt", SPEECH, *options, command="understand")["text"] == text


def test_all_is_what_the_punctuator_has_heads_for(judou):
    judou.store = judou.folder / "store"
    write_scripted_punctuator(judou.store / "punctuation/1", heads=["marks"])
    assert judou("a.txt", "ai 百分之五。", "--restore", "all") == "ai 5%。\n"
    refusal = judou.refusal("a.txt", "ai\nai", "--restore", "capitals")
    assert refusal.count("has no head for 'capitals'") == 1
    assert judou.run("a.txt", "ai", "--restore", "accents").exit_code == 2


@pytest.mark.parametrize("builder", BUILDERS, ids=lambda builder: builder.__name__)
def test_figures_take_the_place_and_the_time_of_their_words(judou, builder):
    name, content = sample(builder)
    written = judou(name, content, "--restore", "digits")
    if builder is youtube:  # its time tags stay, around nothing
        assert "<c>25%</c><00:00:01.700><c></c>" in written
    else:
        assert written == sample(builder, IN_FIGURES)[1]
    subtitles = judou(name, content, "--restore", "digits", "--to", "srt")
    assert "00:00:00,500 --> 00:00:02,500\n" in subtitles and "你哋加25%呀？\n" in subtitles
    assert judou(name, written, "--to", "srt") == subtitles


def test_capitals_leave_subwords_and_markup_in_place(judou):
    def result(*spelled):
        words = [{"word": text, "start": at, "end": at + 1} for at, text in enumerate(spelled)]
        return {"text": "".join(spelled), "segments": [{"text": "".join(spelled), "words": words}]}

    bare, restored = result(" in", " par", "is", " a", "i"), result(" In", " Par", "is", " A", "I.")
    assert judou.json("a.json", bare, "--restore", "capitals") == restored
    cue = "1\n00:00:01,000 --> 00:00:02,000\n"
    assert judou("a.srt", cue + "<i>a</i>i ok", "--restore", "all") == cue + "<i>A</i>I ok.\n"


def test_a_number_is_joined_across_lines_but_not_across_cues(judou):
    file = "1\n00:00:01,000 --> 00:00:02,000\n加百分之{}二十五啦"
    assert judou("a.srt", file.format("\n"), "--restore", "digits").endswith("加25%\n啦。\n")
    split = file.format("\n\n2\n00:00:02,000 --> 00:00:03,000\n")
    assert judou("a.srt", split, "--restore", "digits") == f"{split}。\n"
    wrapped = judou("a.txt", "we met twenty\nfive people", "--from", "wrapped", "--restore", "all")
    assert wrapped == "We met 25\npeople.\n"


def test_a_long_pause_ends_a_number(judou):
    ctm = "a 1 0 1 我今年三十\na 1 4 1 一直住喺度\n"
    assert (
        judou("a.ctm", ctm, "--restore", "digits", "--to", "text") == "我今年30。\n一直住喺度。\n"
    )
