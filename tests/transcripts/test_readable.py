"""New subtitles that a viewer can read, and paragraphs of a readable length."""

from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


def talk(*turns):
    keys = ("text", "start", "end", "speaker")
    return {"segments": [dict(zip(keys, turn, strict=False)) for turn in turns]}


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(
            st.text("我哋今日去喂呀啦", min_size=1, max_size=60),
            st.sampled_from([-0.2, 0, 0, 0.1, 0.5, 3]),
            st.sampled_from([0, 0.1, 0.4, 2, 9]),
        ),
        min_size=1,
        max_size=8,
    )
)
def test_cues_neither_overlap_nor_flash_where_there_is_room(judou, said):
    turns, end = [], 1
    for text, pause, length in said:
        turns.append((text, end + pause, end := end + pause + length))
    cues = judou.cues("a.json", talk(*turns))
    for (start, end, _), (following, _, _) in pairwise([*cues, (1e9, 0, "")]):
        assert start < end <= following
        assert round(end - start, 3) <= 7
        assert end - start >= 5 / 6 or end == following
    shown = "".join(text for _, _, text in cues)
    assert sorted(filter(str.isalnum, shown)) == sorted("".join(text for text, _, _ in said))


@pytest.mark.parametrize(
    ("options", "following", "end"),
    [([], 9, 2), (["--reading-speed", "6"], 9, 3), (["--reading-speed", "6"], 2.5, 2.5)],
)
def test_a_cue_is_lengthened_towards_the_reading_speed(judou, options, following, end):
    turns = talk(("好" * 16 + "啦", 0, 1.5), ("走啦", following, 10))
    assert judou.cues("a.json", turns, *options)[0][:2] == (0, end)


def test_a_cue_is_split_if_it_cannot_be_read_in_the_longest_time(judou):
    turns = talk(("好" * 14 + "喂" + "走" * 14 + "啦", 0, 6.9))
    assert len(judou.cues("a.json", turns)) == 1
    assert len(judou.cues("a.json", turns, "--reading-speed", "3")) == 2


def test_unnamed_people_who_start_together_are_both_seen(judou):
    cues = judou.cues("a.json", talk(("你哋去边呀", 1, 3), ("我哋走先啦", 1, 3)))
    assert cues == [(1, 1.834, "你哋去边呀？"), (1.834, 3, "我哋走先啦。")]


def test_a_speaker_is_named_where_the_speaker_changes(judou):
    who = ["speaker_1", "speaker_1", "speaker_2", "speaker_1"]
    turns = talk(*(("好呀", at, at + 1, name) for at, name in enumerate(who)))
    cues = judou.cues("a.json", turns, "--speaker", "speaker_2=陈医生")
    names = [text.removesuffix("好呀？") for _, _, text in cues]
    assert names == ["speaker_1: ", "", "陈医生: ", "speaker_1: "]


@pytest.mark.parametrize("old", ["2", "speaker_2", "Speaker 2"])
@pytest.mark.parametrize(
    ("to", "named"),
    [("paragraphs", "陈医生: 好"), ("vtt", "<v 陈医生>好"), ("json", '"speaker": "陈医生"')],
)
def test_even_a_lone_speaker_can_be_given_a_name(judou, old, to, named):
    assert named in judou("a.json", talk(("好", 0, 1, 2)), "--to", to, "--speaker", f"{old}=陈医生")


def test_a_name_that_cannot_be_used_is_refused(judou):
    turns = talk(("好", 0, 1, "A"), ("走", 1, 2, "B"))
    assert "who are: A, B" in judou.refusal("a.json", turns, "--to", "srt", "--speaker", "C=陈")
    assert "needs --to" in judou.refusal("a.json", turns, "--speaker", "A=陈")
    assert judou.run("a.json", turns, "--to", "srt", "--speaker", "陈").exit_code == 2


def test_the_comma_or_full_stop_that_ends_a_cue_can_be_dropped(judou):
    file = "".join(f"{at}\n00:00:0{at},000 --> 00:00:0{at + 1},000\n{{}}\n\n" for at in range(1, 4))
    bare = file.format("<i>喂走啦</i>", "好呀", "係。")
    assert judou("a.srt", bare, "--no-end-marks") == file.format("<i>喂，走啦</i>", "好呀？", "係")
    cues = judou.cues("a.srt", bare, "--no-end-marks")
    assert [text for _, _, text in cues] == ["喂，走啦", "好呀？", "係"]


@pytest.mark.parametrize(
    "speech",
    ["00:00:09,000 --> 00:00:59,000", "{\\an8}好", "<i>好</i>", "♪ --> & ♪", "a\\N b &lt; c"],
)
@pytest.mark.parametrize("to", ["srt", "vtt"])
def test_speech_and_names_never_become_markup(judou, speech, to):
    def letters(text):
        return "".join(filter(str.isalnum, text))

    turns = talk((speech, 0, 2, "A"), ("走啦", 3, 4, speech))
    written = judou("a.json", turns, "--to", to, "--line-width", "90")
    assert written.count("-->") == 2
    read_again = judou(f"b.{to}", written, "--to", "paragraphs")
    assert letters(read_again).count(letters(speech) + "走啦") == 1
    assert letters(read_again).removeprefix("A").startswith(letters(speech))


def test_a_long_talk_is_broken_at_its_longest_pauses(judou):
    pauses = {7: 1.5, 16: 1, 12: 0.5}
    turns, end = [], 0
    for number in range(24):
        start = end + pauses.get(number, 0.1)
        turns.append(("好" * 38 + "啦", start, end := start + 8))
    paragraphs = judou("a.json", talk(*turns), "--to", "paragraphs").split()
    assert [each.count("。") for each in paragraphs] == [7, 9, 8]


@pytest.mark.parametrize("clause", ["好好好好走啦", "好好好好好喂"])
def test_no_paragraph_passes_four_hundred_characters(judou, clause):
    paragraphs = judou("a.txt", clause * 300, "--to", "paragraphs").split()
    assert all(100 <= len(each) <= 400 for each in paragraphs)
    assert "".join(paragraphs) + "\n" == judou("a.txt", clause * 300)


@pytest.mark.parametrize(("second", "end"), [((2.2, 5), 2.2), ((0.4, 5), 3), ((1.5, 2.4), 3)])
def test_a_cue_that_has_been_read_makes_way_for_whoever_takes_over(judou, second, end):
    turns = talk(("你哋得唔得闲呀", 0, 3, "A"), ("得啦", *second, "B"))
    assert judou.cues("a.json", turns)[0][:2] == (0, end)
