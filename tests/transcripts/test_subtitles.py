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
        (["你好呀 走啦 it is fine with me"], ["你好呀？走啦。 it is fine with me."]),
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


@pytest.mark.parametrize(
    "speech",
    [
        "会议 9:00 --> 10:30 大家记住",
        "9:00 --> 10:30",
        "00:00:01,000 先开始",
        "我看过<Harry Potter>",
        "假设a<b而且c>d",
        "if a<b and c>d",
        "C:\\new\\home",
        "D:\\Notes\\h",
    ],
)
@pytest.mark.parametrize(("name", "header"), [("a.srt", ""), ("a.vtt", "WEBVTT\n\n")])
def test_only_real_timings_and_tags_are_not_speech(judou, speech, name, header):
    written = judou(name, header + srt("走啦", speech, "好"), "--to", "text")
    assert speech.replace(" ", "") in written.replace(" ", "")


def test_text_on_a_line_of_times_or_before_the_first_cue_is_not_lost(judou):
    assert judou("a.srt", "1\n00:00:01,000 --> 00:00:02,000 走啦\n", "--to", "text") == "走啦。\n"
    assert "line 1: this text is in no cue" in judou.refusal("a.srt", "好" + srt("走啦")[1:])


def test_a_cue_that_is_cut_inside_a_character_spares_the_rest(judou):
    result = judou.run("a.srt", srt("好呀", "走啦").encode()[:-3], "--to", "text")
    assert (result.exit_code, result.stdout) == (1, "好呀？\n")
    assert "line 7: some bytes are not text" in result.stderr


def test_markup_stays_whole_whatever_is_done_to_the_speech(judou):
    font = '<font face="思源黑体 粗体">{}</font>'
    assert judou("a.srt", srt(font.format("你 好 呀")), "--tidy") == srt(font.format("你好呀？"))
    escaped = srt("有&#20108;&#21313;&#20116;个人")
    assert judou("a.srt", escaped, "--restore", "digits") == srt("有25个人。")


def test_a_line_that_is_shown_again_for_each_highlighted_word_is_said_once(judou):
    once = [
        "<u>你听日</u>得闲呀{0}",
        "你听日得闲呀{0}",
        "你听日<u>得闲</u>呀{0}",
        "你听日得闲<u>呀{0}</u>",
    ]
    file = srt(*once, *once)
    assert judou("a.srt", file.format("")) == file.format("？")
    assert judou.sentences("a.srt", file.format("")) == [
        ("你听日得闲呀？", 1, 5),
        ("你听日得闲呀？", 5, 9),
    ]


def events(*rows):
    return "[Events]\n" + "".join(
        f"Dialogue: 0,0:00:0{start}.00,0:00:0{start + 1}.00,{style},,0,0,0,,{text}\n"
        for start, style, text in rows
    )


CHINESE, ENGLISH = ["我哋听日", "先至走{0}"], ["We only leave", "tomorrow{1}"]


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("a.srt", srt(*map("\n".join, zip(CHINESE, ENGLISH, strict=True)))),
        ("a.srt", srt(*CHINESE) + srt(*ENGLISH)),
        ("a.ass", events(*((at, "A", f"{CHINESE[at]}\\N{ENGLISH[at]}") for at in (0, 1)))),
        (
            "a.ass",
            events(*((at, s, t[at]) for at in (0, 1) for s, t in [("A", CHINESE), ("B", ENGLISH)])),
        ),
    ],
)
def test_each_language_of_a_bilingual_file_runs_on_by_itself(judou, name, file):
    bare = file.format("", "")
    assert judou(name, bare) == file.format("。", ".")
    said = ["我哋听日先至走。", "We only leave tomorrow."]
    assert judou(name, bare, "--to", "text").splitlines() == said
    assert [text for _, _, text in judou.cues(name, bare)] == said


def test_a_name_on_its_own_line_is_no_second_language(judou):
    assert (
        judou("a.srt", srt("我用", "一部\niPhone", "影相"), "--to", "text")
        == "我用一部iPhone影相。\n"
    )


def test_styles_that_take_turns_are_one_text_and_may_come_in_any_order(judou):
    file = events((2, "A", "走{}"), (0, "A", "我哋"), (1, "B", "先至"))
    assert judou("a.ass", file.format("")) == file.format("。")
    assert judou("a.ass", file.format(""), "--to", "text") == "我哋先至走。\n"


def test_two_files_that_were_joined_are_not_shuffled_together(judou):
    file = srt("我哋", "先至", "走") + srt("你哋", "听日", "嚟")
    assert judou("a.srt", file, "--to", "text") == "我哋先至走。\n你哋听日嚟。\n"


def test_a_voice_ends_with_its_cue(judou):
    file = "WEBVTT\n\n" + srt("<v 甲>好", "係", "<v 乙>走</v>嚟")
    assert judou("a.vtt", file, "--to", "paragraphs") == "甲: 好。\n\n係。\n\n乙: 走。\n\n嚟。\n"


def test_a_line_that_grows_word_by_word_is_read_once(judou):
    growing = srt("喂", "喂你好", "喂你好呀", "我", "我走啦")
    assert judou.cues("a.srt", growing) == [(1, 4, "喂，你好呀？"), (4, 6, "我走啦。")]
    assert judou("a.srt", growing) == srt("喂，", "喂，你好", "喂，你好呀？", "我", "我走啦。")


def test_a_speaker_who_starts_again_is_not_a_growing_line(judou):
    restarted = srt("我", "我走啦", "好呀", "走啦")
    assert judou("a.srt", restarted, "--to", "text") == "我我走啦。\n好呀？\n走啦。\n"


@pytest.mark.parametrize("first", [["你好"], ["<u>你</u>好", "你<u>好</u>"]])
def test_whisperxs_labels_name_speakers(judou, first):
    labelled = srt(*(f"[SPEAKER_00]: {text}" for text in first), "[SPEAKER_01]: 走啦")
    shown = judou.cues("a.srt", labelled, "--speaker", "SPEAKER_01=乙")
    assert [text for _, _, text in shown] == ["SPEAKER_00: 你好。", "乙: 走啦。"]
    assert judou("a.srt", labelled).replace("。", "") == labelled


def test_a_sound_is_found_after_many_cues_of_two_lines(judou):
    file = srt(*["我哋今日\n一齐走啦"] * 20, "[用力聲]", "好")
    assert "\n[用力聲]\n" in judou("a.srt", file)
    assert "[用力聲]" in judou("a.srt", file, "--to", "text").splitlines()


def test_a_space_at_the_end_of_a_line_is_no_pause(judou):
    file = srt("你明天 \n 有空 ", "吗{} ")
    assert judou("a.srt", file.format("")) == file.format("？")
