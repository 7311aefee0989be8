from itertools import accumulate

import pytest

from judou.text.markup import unspace


def segment(text, start=0, end=5):
    return {"segments": [{"text": text, "start": start, "end": end}]}


def cues(subtitles):
    return [block.split("\n")[1:] for block in subtitles.strip().split("\n\n")]


def test_subtitles_are_cut_at_sentence_ends(judou):
    file = "1\n00:59:58,000 --> 01:00:02,000\n你好呀我\n\n2\n01:00:02,000 --> 01:00:03,500\n走啦\n"
    assert judou("a.srt", file, "--to", "srt") == (
        "1\n00:59:58,000 --> 01:00:01,000\n你好呀？\n\n"
        "2\n01:00:01,000 --> 01:00:03,500\n我走啦。\n\n"
    )


def test_webvtt_text_is_escaped(judou):
    assert judou("a.json", segment("R&D <b> 啦"), "--to", "vtt") == (
        "WEBVTT\n\n1\n00:00:00.000 --> 00:00:05.000\nR&amp;D &lt;b&gt;啦。\n\n"
    )


def test_a_long_sentence_is_cut_and_wrapped_at_its_commas(judou):
    first, second, third = "好" * 9 + "喂", "走" * 14 + "喂", "去" * 19 + "啦"
    assert cues(judou("a.json", segment(first + second + third, 0, 9), "--to", "srt")) == [
        ["00:00:00,000 --> 00:00:05,000", f"{first}，", f"{second}，"],
        ["00:00:05,000 --> 00:00:09,000", f"{third}。"],
    ]


def test_a_sentence_with_no_comma_is_wrapped_between_words(judou):
    found = cues(judou("a.json", segment("longish " * 300), "--to", "srt"))
    lines = [line for _, *own in found for line in own]
    assert " ".join(lines) == " ".join(["longish"] * 300) + "."
    assert max(map(len, lines)) <= 42
    assert max(map(len, found)) == 3


def seconds(clock):
    return int(clock[3:5]) * 60 + float(clock[6:].replace(",", "."))


@pytest.mark.parametrize(
    "words",
    [
        "她 昨天 下午 从 图书馆 借 回来 一本 关于 海洋 生物 进化 历史 的 科普 读物",
        "她 昨天 下午 從 圖書館 借 回來 一本 關於 海洋 生物 進化 歷史 的 科普 讀物",
        "我哋 老闆 覺得 新 嘅 產品 設計 需要 重新 考慮 顧客 嘅 習慣 同 經濟 環境",
    ],
)
@pytest.mark.parametrize(
    ("width", "lines", "length"), [(42, 2, 6), (42, 2, 20), (14, 1, 6), (17, 3, 9)]
)
def test_cues_fit_and_break_only_between_words(judou, words, width, lines, length):
    options = ["--to", "srt", "--line-width", str(width), "--max-lines", str(lines)]
    found = cues(judou("a.json", segment(words.replace(" ", ""), 0, length), *options))
    shown = [line for _, *own in found for line in own]
    assert "".join(shown) == words.replace(" ", "") + "。"
    assert set(accumulate(map(len, shown[:-1]))) <= set(accumulate(map(len, words.split())))
    assert not any(line[0] in "的嘅哋" for line in shown)
    assert max(map(len, shown)) * 2 <= width and max(map(len, found)) - 1 <= lines
    times = [[*map(seconds, clocks.split(" --> "))] for clocks, *_ in found]
    assert all(0 < end - start <= 7 for start, end in times)
    assert times[0][0] == 0 and length <= times[-1][1] < length + 5 / 6


@pytest.mark.parametrize(
    ("first", "pause", "lines"),
    [
        ("我們", 0, ["我們今天下午一起", "討論這個重要問題。"]),
        ("我們", 0.5, ["我們今天下午", "一起討論這個重要問題。"]),
        ("我們也好喂", 0.5, ["我們也好喂，", "今天下午一起討論這個重要問題。"]),
    ],
)
def test_a_line_breaks_at_a_mark_or_else_a_pause_or_else_the_middle(judou, first, pause, lines):
    words = [
        {"word": f"{first}今天下午", "start": 0, "end": 1.5 - pause},
        {"word": "一起討論這個重要問題", "start": 1.5, "end": 3},
    ]
    found = cues(judou("a.json", {"words": words}, "--to", "srt", "--line-width", "30"))
    assert found == [["00:00:00,000 --> 00:00:03,000", *lines]]


@pytest.mark.parametrize(("end", "shown"), [(1, "01,834"), (60, "08,000")])
def test_a_cue_is_on_screen_for_a_while_and_at_most_seven_seconds(judou, end, shown):
    found = cues(judou("a.json", segment("走啦", 1, end), "--to", "srt"))
    assert found == [[f"00:00:01,000 --> 00:00:{shown}", "走啦。"]]


def talk(*turns):
    keys = ("text", "start", "end", "speaker")
    return {"segments": [dict(zip(keys, turn, strict=True)) for turn in turns]}


@pytest.mark.parametrize(
    ("second", "options", "texts"),
    [
        (2, ["--to", "srt"], ["Speaker 1: 好呀？", "Speaker 2: 走啦。"]),
        ("<B>\n\nO", ["--to", "vtt"], ["<v Speaker 1>好呀？", "<v &lt;B&gt; O>走啦。"]),
        (2, ["--to", "srt", "--no-speakers"], ["好呀？", "走啦。"]),
        (1, ["--to", "srt"], ["好呀？", "走啦。"]),
    ],
)
def test_speakers_are_named_if_there_are_several(judou, second, options, texts):
    written = judou("a.json", talk(("好呀", 0, 1, 1), ("走啦", 1, 2, second)), *options)
    assert [text for _, text in cues(written.removeprefix("WEBVTT"))] == texts


def test_a_speakers_name_takes_room_in_its_line(judou):
    turns = talk(("我們今天下午", 0, 1, "Ann"), ("好", 1, 2, "Bo"))
    found = cues(judou("a.json", turns, "--to", "srt", "--line-width", "14"))
    assert found[0][1:] == ["Ann: 我們", "今天下午。"]


def test_a_brief_sentence_joins_its_neighbour_or_else_stays_on_screen_longer(judou):
    turns = talk(
        ("係啦", 0, 0.4, 1), ("我哋走啦", 0.4, 2, 1), ("好", 2, 2.2, 2), ("好", 2.3, 2.4, 1)
    )
    assert cues(judou("a.json", turns, "--to", "srt", "--no-speakers")) == [
        ["00:00:00,000 --> 00:00:02,000", "係啦。我哋走啦。"],
        ["00:00:02,000 --> 00:00:02,300", "好。"],
        ["00:00:02,300 --> 00:00:03,134", "好。"],
    ]


@pytest.mark.parametrize(
    "lines",
    [["nobody lost anything", "in the first place."], ["我哋上個月已經", "同香港方面開會討論。"]],
)
def test_a_preposition_or_an_article_stays_with_what_follows(judou, lines):
    speech = unspace(" ".join(lines))[:-1]
    assert (
        cues(judou("a.json", segment(speech), "--to", "srt", "--line-width", "28"))[0][1:] == lines
    )


def test_a_lyric_is_its_own_sentence_and_a_sound_needs_no_speech(judou):
    found = cues(judou("a.json", talk(("嚟", 0, 1, 1), ("♪ 走吧 ♪", 1, 2, 1)), "--to", "srt"))
    assert [text for _, text in found] == ["嚟。", "♪走吧。♪"]
    assert cues(judou("a.json", segment("[音乐]"), "--to", "srt"))[0][1] == "[音乐]"


def test_paragraphs_begin_at_a_new_speaker_or_a_long_pause(judou):
    said = [
        ("好呀走啦", 0, 1, "A"),
        ("係啦", 4, 5, "A"),
        ("it is not charging so we have to go", 5, 6, "B"),
    ]
    assert judou("a.json", talk(*said), "--to", "paragraphs") == (
        "A: 好呀？走啦。\n\nA: 係啦。\n\nB: it is not charging. so we have to go.\n"
    )
    assert judou("a.txt", "好呀走啦\n\n係", "--to", "paragraphs") == "好呀？走啦。\n\n係。\n"


@pytest.mark.parametrize(
    "sound", ["[音乐]", "【音樂】", "（笑声）", "(電話響)", "[door slams]", "♪ ♪"]
)
def test_a_sound_keeps_its_own_cue_and_gets_no_mark(judou, sound):
    def said(*texts):
        return talk(*((text, at, at + 1, None) for at, text in enumerate(texts)))

    marked = (sound, "好呀？", sound, "走啦。", sound)
    result = said(sound, "好呀", sound, "走啦", sound)
    assert judou.json("a.json", result)["segments"] == said(*marked)["segments"]
    assert cues(judou("a.json", result, "--to", "srt")) == [
        [f"00:00:0{at},000 --> 00:00:0{at + 1},000", text] for at, text in enumerate(marked)
    ]


def test_channels_are_merged_in_time_order(judou):
    ctm = "a A 0 1 好呀\na A 2 1 走啦\na B 1 1 係\n"
    assert [text for _, text in cues(judou("a.ctm", ctm, "--to", "srt"))] == [
        "好呀？",
        "係。",
        "走啦。",
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "你好", "line 1 has no times"),
        ("a.ctm", "a 1 0 1 好\nb 1 5 1 好", "line 2 starts another recording"),
        ("a.json", [segment("好"), segment("走")], "item [1] starts another recording"),
    ],
)
def test_subtitles_need_one_timed_recording(judou, name, content, cause):
    assert cause in judou.refusal(name, content, "--to", "srt")


def test_an_output_named_as_subtitles_is_subtitles(judou):
    judou("a.json", segment("走啦"), "-o", "a.SRT")
    assert cues((judou.folder / "a.SRT").read_text("utf-8"))[0][1] == "走啦。"


@pytest.mark.parametrize("text", ["我先去把车停好", "我先去把车停好喂然后再回来找你们几个"])
def test_a_cue_that_is_mostly_silence_is_shown_once_from_its_start(judou, text):
    file = f"1\n00:00:10,000 --> 00:00:40,000\n{text}啦\n\n2\n00:00:40,000 --> 00:00:41,000\n好\n"
    assert [cue[:2] for cue in judou.cues("a.srt", file)] == [(10, 17), (40, 41)]
