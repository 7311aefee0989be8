"""One script, terms by sound, loops and credits, and redone marks, in requests and streams."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.scripted import MARKS, punctuate, scripted_engine

from judou.pipeline import Stream
from judou.requests import StreamOptions, UnderstandRequest

NEVER = {"none": 1 - 1e-5}
ENGINE = scripted_engine(
    MARKS | {"天": NEVER, "讨": NEVER, "得": NEVER, "好": {"none": 0.7, "comma": 0.3}}
)
TERMS = ["宁德时代", "蜜雪冰城", "布洛芬", "市场经济", "汽车", "汽车产业", "权利", "gRPC"]


def streamed(text, step=2, **options):
    stream = Stream(ENGINE, StreamOptions(**options))
    updates = [stream.send(text[at : at + step]) for at in range(0, len(text), step)]
    return "".join(update.committed for update in [*updates, stream.send(final=True)])


@pytest.mark.parametrize(
    ("script", "text", "expected"),
    [
        ("simplified", "我们明天開會", "我们明天开会。"),
        ("traditional", "我们明天開會", "我們明天開會。"),
        ("traditional", "头发后面看着这里", "頭髮後面看著這裡。"),
        ("hong-kong", "头发后面看着这里", "頭髮後面看着這裏。"),
        ("traditional", "范先生來了", "范先生來了。"),
        ("simplified", "他看著显著的變化", "他看着显著的变化。"),
        ("simplified", "佢哋喺嗰度買餸喎", "佢哋喺嗰度买餸喎。"),
        ("hong-kong", "你睇吓佢食晒饭未", "你睇吓佢食晒飯未。"),
    ],
)
def test_text_comes_out_in_one_script(script, text, expected):
    result = punctuate(ENGINE, text, script=script)
    assert result.text == expected == streamed(text, script=script)
    assert all(edit.end - edit.start == len(edit.text) == 1 for edit in result.edits)


def test_terms_stay_as_listed_and_figures_follow_the_script():
    options = {"script": "traditional", "terms": ["宁德时代"], "restore": ["digits"]}
    assert punctuate(ENGINE, "寧德時代赚了三百亿", **options).text == "宁德时代賺了300億。"


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("我买了宁得时代", "我买了宁德时代。"),
        ("我買了寧得時代", "我買了宁德时代。"),
        ("我们去蜜月冰城", "我们去蜜雪冰城。"),
        ("先吃布洛分", "先吃布洛芬。"),
        ("汽车铲业的grpc", "汽车产业的gRPC。"),
    ],
)
def test_a_misheard_term_is_corrected(heard, expected):
    assert punctuate(ENGINE, heard, terms=TERMS, restore="all").text == expected
    assert streamed(heard, terms=TERMS, restore=["terms"]) == expected
    assert punctuate(ENGINE, heard, terms=TERMS, restore=["digits"]).text == f"{heard}。"


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("他是市场经理", TERMS),
        ("这是他的权力", TERMS),
        ("安宁。得时代者得民心", TERMS),
        ("我在南京大学", ["北京大学"]),
        ("我买了宁得时代", ["宁德时代", "宁得时代"]),
        ("我找张伟鸣", ["张伟明", "张伟铭"]),
        ("这是崔校长的书", ["徐校长"]),
        ("佢做陶藝㗎", ["陶艺家"]),
        ("坐四号航站楼", ["十号航站楼"]),
    ],
)
def test_words_that_make_sense_or_could_be_two_terms_stay(text, terms):
    assert punctuate(ENGINE, text, terms=terms, restore=["terms"]).edits == []


def test_a_long_list_forgives_only_the_same_sounds():
    terms = [*TERMS, *(f"term{number}" for number in range(1000))]
    result = punctuate(ENGINE, "宁得时代和蜜月冰城", terms=terms, restore=["terms"])
    assert result.text == "宁德时代和蜜月冰城。"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("开始啦" + "我们下期再见" * 9 + "走啦", "开始啦。我们下期再见走啦。"),
        ("明日见。" + "我们下期再见。" * 9 + "走啦", "明日见。我们下期再见。走啦。"),
        ("我们下期再见，" * 9 + "我们下", "我们下期再见。"),
        ("thank you " * 20 + "now", "thank you now."),
        ("走啦字幕由Amara.org社區提供", "走啦。"),
        ("请不吝点赞 订阅 转发 打赏支持明镜与点点栏目", ""),
        ("走啦\n中文字幕志愿者 李宗盛", "走啦。\n"),
    ],
)
def test_fluent_text_has_no_loops_or_credits(text, expected):
    assert punctuate(ENGINE, text, fluent=True).text == expected
    assert punctuate(ENGINE, text, restore=["terms"]).edits == []


@pytest.mark.parametrize(
    "text",
    [
        "中国队加油" * 3,
        "对" * 8,
        "号码是" + "零" * 30,
        "一二三四" * 8,
        "谢谢观看",
        "我是字幕志愿者小王",
    ],
)
def test_what_people_do_say_stays(text):
    assert punctuate(ENGINE, text, fluent=True).edits == []


def test_several_speakers_who_say_the_same_are_no_loop():
    words = [{"word": "老师再见", "start": at, "end": at + 1, "speaker": at} for at in range(9)]
    assert punctuate(ENGINE, words=words, fluent=True).edits == []


def test_a_stream_stops_committing_a_loop():
    text = streamed("下期再见" * 50 + "走啦", fluent=True)
    assert text.count("下期再见") <= 5
    assert text.endswith("走啦。")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("因为他昨天。没有来上班。", "因为他昨天没有来上班。"),
        ("我们讨。 论一下", "我们讨论一下。"),
        ("你好，我们讨,论吗。", "你好，我们讨论吗？"),
        ("昨天。「你好」！走啦", "昨天。「你好」！走啦。"),
        ("三，四个", "三，四个。"),
    ],
)
def test_a_written_mark_stays_only_if_it_may_be_right(text, expected):
    assert punctuate(ENGINE, text, redo_marks=True).text == expected
    assert streamed(text * 4, redo_marks=True) == punctuate(ENGINE, text * 4, redo_marks=True).text


def test_a_mark_that_stays_is_no_edit_and_sentences_follow_the_new_marks():
    result = punctuate(ENGINE, "你好，他昨天。没来", redo_marks=True)
    assert [(edit.start, edit.end, edit.text) for edit in result.edits] == [(6, 7, "")]
    assert [sentence.text for sentence in result.sentences] == ["你好，他昨天没来。"]


def test_a_redone_mark_does_not_hide_a_term():
    result = punctuate(ENGINE, "宁得。时代", redo_marks=True, terms=TERMS, restore=["terms"])
    assert result.text == "宁德时代。"


def test_a_stream_is_tidied_as_the_whole_text_is():
    text = "<|zh|>喂 你 在 哪 里 [音乐] 我 们 用 open ai 的 模 型 吗 是 的, 走 啦 " * 3
    assert streamed(text, 7, tidy=True) == punctuate(ENGINE, text, tidy=True).text


PARTS = ["昨天", "。", "，", " ", "嗯", "吗", "開會", "宁得时代", "三百", "ai", "\n", "再见啦" * 9]


@given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join))
def test_all_the_options_together_give_edits_that_never_overlap(text):
    options = {"restore": "all", "fluent": True, "redo_marks": True, "script": "simplified"}
    [result] = ENGINE.understand([UnderstandRequest(text=text, terms=TERMS, **options)])
    spans = [(edit.start, edit.end) for edit in result.edits]
    bounds = [at for span in sorted(spans + [(m.offset,) * 2 for m in result.marks]) for at in span]
    assert bounds == sorted(bounds)
    assert result.text.count("开会") == text.count("開會") or "開會" * 12 in text
