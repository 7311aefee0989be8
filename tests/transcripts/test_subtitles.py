import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from tests.transcripts.conftest import only_gained_marks


def srt(*texts):
    return "".join(
        f"{number}\n00:00:{number:02},000 --> 00:00:{number + 1:02},000\n{text}\n\n"
        for number, text in enumerate(texts, 1)
    )


@pytest.mark.parametrize(
    ("cues", "marked"),
    [
        (["喂你", "好\n呀我走", "啦"], ["喂，你", "好\n呀？我走", "啦。"]),
        (["it is\nnot", "charging", "now"], ["it is\nnot", "charging.", "now."]),
        (["{\\an8}<i>你好呀</i>", "<b>走</b>"], ["{\\an8}<i>你好呀？</i>", "<b>走。</b>"]),
        (['<font color="well">char<b>ging</b> ok'], ['<font color="well">char<b>ging.</b> ok.']),
        (["你好", "-係\n<i>- 好 -唔好</i>"], ["你好。", "-係。\n<i>- 好。 -唔好。</i>"]),
        (["今日", "-5度"], ["今日", "-5度。"]),
        (["-幾多\n-5個"], ["-幾多。\n-5個。"]),
        (["R&amp;D says &quot;no&quot;"], ["R&amp;D says &quot;no&quot;."]),
        (["你好呀！", "「走啦」", "", "♪"], ["你好呀！", "「走啦」。", "", "♪"]),
        (["你好呀 走啦 ok"], ["你好呀？走啦。 ok."]),
        (["<ruby>走<rt>zau<rt>2</ruby>啦"], ["<ruby>走<rt>zau<rt>2</ruby>啦。"]),
        (["答案係", "42"], ["答案係", "42。"]),
        (["10:30:00", "\n見啦"], ["10:30:00", "\n見啦。"]),
    ],
)
def test_cues_are_punctuated_as_one_text(judou, cues, marked):
    assert judou("a.srt", srt(*cues)) == srt(*marked)
    assert judou("a.srt", srt(*marked)) == srt(*marked)


@pytest.mark.parametrize(
    "times",
    [
        "00:00:02,000 --> 00:00:01,000",
        "00:00:01,500 --> 00:00:01,500",
        "-00:00:01,000 --> 00:00:00,000",
        "0:0:2.5-->0:0:3",
        "00:00:02:000 --> 100:00:75,1234 X1:4 X2:9",
    ],
)
def test_odd_times_and_numbers_pass_through(judou, times):
    file = "7\n00:00:01,000 --> 00:00:02,000\n你好呀{}\n7\n" + times + "\n走啦{}\n"
    assert judou("a.srt", file.format("", "")) == file.format("？", "。")


def test_a_long_gap_ends_a_sentence_but_a_rolling_overlap_does_not(judou):
    file = (
        "00:01.000 --> 00:09.000\n我\n\n00:02.000 --> 00:03.000\n走{}\n\n"
        "00:08.000 --> 00:09.000\n好{}\n"
    )
    assert judou("a.vtt", file.format("", "")) == file.format("。", "。")


VTT = """\
WEBVTT - well a title
Kind: captions

STYLE
::cue {{ color: red }}

NOTE 你好呀
at 00:00:01.000

well an id
00:01.000 --> 00:02.000 align:start position:10%
<v Ann>我<00:01.500><c.loud>想</c>

00:02.000 --> 00:03.000
{blank}
<v.soft Ann><ruby>走<rt>zau2</rt></ruby>{0}
<v Bo>好{0}
"""


def test_webvtt_keeps_its_blocks_and_a_new_voice_ends_a_sentence(judou):
    assert judou("a.vtt", VTT.format("", blank=" ")) == VTT.format("。", blank=" ")


def test_a_mark_follows_a_ruby_annotation_even_without_its_end_tag(judou):
    file = "WEBVTT\n\n00:01.000 --> 00:02.000\n<ruby>呀<rt>aa</rt>{}<b>走</b><rt>zau</ruby>{}\n"
    assert judou("a.vtt", file.format("", "")) == file.format("？", "。")
    assert judou("a.vtt", file.format("", ""), "--to", "text") == "呀？\n走。\n"


def test_a_line_that_is_said_again_is_not_a_rolling_caption(judou):
    file = srt("你好", "你好\n走啦", "係呀", "係呀", "好")
    assert judou("a.srt", file, "--to", "text") == "你好你好走啦。\n係呀？\n係呀？\n好。\n"


def test_a_rolling_caption_may_say_its_line_twice(judou):
    file = srt("走啦{0}", "走啦{0}\n走啦{0}", "走啦{0}\n好{0}")
    assert judou("a.srt", file.format("")) == file.format("。")
    assert judou("a.srt", file.format(""), "--to", "text") == "走啦。\n走啦。\n好。\n"


ASS = r"""[V4+ Styles]
Format: Name, Fontname
[Events]
Format: Start, End, Actor, Text
Dialogue: 0:00:00.00,0:00:01.00,,{\p1}m 0 0 l 9 9{\p0}
Dialogue: 0:00:01.00,0:00:02.00,Ann,{well}喂~{\k20}1,000<b>呀^
Dialogue: 0:00:01.00,0:00:02.00,Ann,{\blur3}喂~1,000<b>呀^
Comment: 0:00:02.00,0:00:03.00,Ann,好呀
Dialogue: 0:00:02.00,0:00:03.00,,-你$\N-我\h走$
"""


def test_ass_drawings_notes_and_further_layers_are_not_speech(judou):
    bare = ASS.translate(str.maketrans("", "", "~^$"))
    marked = ASS.translate(str.maketrans("~^$", "，？。"))
    assert judou("a.ass", bare) == marked
    assert judou("a.ssa", bare, "--to", "text") == "喂，1,000<b>呀？\n你。\n我走。\n"


def test_a_bad_ass_row_is_named_and_kept(judou):
    file = "[Events]\nDialogue: 0,soon,0:00:01.00,,,0,0,0,,走啦\n"
    result = judou.run("a.ass", file)
    assert (result.exit_code, result.stdout) == (1, file)
    assert "line 2: expected the fields of the `Format` row" in result.stderr
    assert "expected ASS subtitles" in judou.refusal("a.ass", srt("走啦"))


def test_tidying_leaves_no_blank_line_in_a_cue(judou):
    assert judou("a.srt", srt("[Music]\n你 好 呀"), "--tidy") == srt("你好呀？")


@pytest.mark.parametrize("times", ["00:00:02,000 -> 00:00:03,000", "00:00:0x,000 --> 00:00:03"])
def test_unreadable_times_are_named_and_not_taken_for_speech(judou, times):
    file = srt("你好") + f"2\n{times}\n走啦"
    result = judou.run("a.srt", file)
    assert (result.exit_code, result.stdout) == (1, f"{file}。\n")
    assert "line 6: expected a cue's times" in result.stderr


def test_text_outside_any_cue_is_named(judou):
    assert (
        judou.refusal("a.srt", "你好\n走啦\n") == "judou: a.srt: line 1: this text is in no cue\n"
    )


FRAGMENTS = [*"喂呀啦好1-「」♪ \n<>{}", "well", "<i>", "</i>", "&lt;", "\\N", "👨‍👩‍👧", "[noise]"]


@settings(
    derandomize=True,
    max_examples=30,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join), max_size=5))
def test_any_cues_only_gain_marks(judou, cues):
    written = judou("a.srt", srt(*cues))
    assert only_gained_marks(srt(*cues), written)
