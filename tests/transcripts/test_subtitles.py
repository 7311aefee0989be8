import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from tests.transcripts.conftest import WITHOUT_MARKS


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
<v.soft Ann><ruby>走{0}<rt>zau2</rt></ruby>
<v Bo>好{0}
"""


def test_webvtt_keeps_its_blocks_and_a_new_voice_ends_a_sentence(judou):
    assert judou("a.vtt", VTT.format("", blank=" ")) == VTT.format("。", blank=" ")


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
    max_examples=60,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join), max_size=5))
def test_any_cues_only_gain_marks(judou, cues):
    assert judou("a.srt", srt(*cues)).translate(WITHOUT_MARKS) == srt(*cues).replace(",", "")
