import pytest


def segment(text, start=0, end=10):
    return {"segments": [{"text": text, "start": start, "end": end}]}


def cues(subtitles):
    return [block.split("\n")[1:] for block in subtitles.strip().split("\n\n")]


def test_subtitles_are_recut_at_sentence_ends(judou):
    file = "1\n00:59:58,000 --> 01:00:02,000\n你好呀我\n\n2\n01:00:02,000 --> 01:00:03,500\n走啦\n"
    assert judou("a.srt", file, "--to", "srt") == (
        "1\n00:59:58,000 --> 01:00:01,000\n你好呀？\n\n"
        "2\n01:00:01,000 --> 01:00:03,500\n我走啦。\n\n"
    )


def test_webvtt_text_is_escaped(judou):
    assert judou("a.json", segment("R&D <b> 啦"), "--to", "vtt") == (
        "WEBVTT\n\n1\n00:00:00.000 --> 00:00:10.000\nR&amp;D &lt;b&gt;啦。\n\n"
    )


def test_a_long_sentence_is_cut_and_wrapped_at_its_commas(judou):
    first, second, third = "好" * 9 + "喂", "走" * 14 + "喂", "去" * 19 + "啦"
    assert cues(judou("a.json", segment(first + second + third, 0, 45), "--to", "srt")) == [
        ["00:00:00,000 --> 00:00:25,000", f"{first}，", f"{second}，"],
        ["00:00:25,000 --> 00:00:45,000", f"{third}。"],
    ]


def test_a_sentence_with_no_comma_is_wrapped_between_words(judou):
    found = cues(judou("a.json", segment("longish " * 300), "--to", "srt"))
    lines = [line for _, *own in found for line in own]
    assert " ".join(lines) == " ".join(["longish"] * 300) + "."
    assert max(map(len, lines)) <= 42
    assert max(map(len, found)) == 3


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
