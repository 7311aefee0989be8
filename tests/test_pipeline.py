"""Kinds of input that trip other tools, through the library and real bundles."""

import doctest
from pathlib import Path

import pytest

from judou import JudouError, Pipeline

TAGS = "<|yue|><|NEUTRAL|><|Speech|><|woitn|>"


@pytest.fixture(scope="module")
def pipeline():
    """Pinned, so that a new default bundle changes none of these answers."""
    return Pipeline(device="cpu", pins={"punctuation": 3, "navigation": 1})


def triples(result):
    return [(each.action, each.slot, each.value) for each in result.semantics]


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("呢包米重2.5公斤賣48.9蚊會員再減15%你要唔要", ["2.5", "48.9", "15%"]),
        (
            "打開Settings: Network再去https://example.com/a?b=1睇下10:30有冇更新",
            ["Settings: Network", "https://example.com/a?b=1", "10:30"],
        ),
        ("唔該幫我講聲 see you next week", ["see you next week"]),
        ("部𨋢壞咗我哋行樓梯啦👨‍👩‍👧好攰呀", ["𨋢", "👨‍👩‍👧"]),
    ],
)
def test_what_belongs_together_stays_together(pipeline, text, whole):
    result = pipeline.punctuate(text)
    assert result.marks
    assert [piece for piece in whole if piece not in result.text] == []


def test_english_keeps_its_case(pipeline):
    text = "my iPad will not charge so I bought a USB cable it works now"
    result = pipeline.punctuate(text)
    assert result.text.endswith(".")
    assert result.text.translate(str.maketrans("", "", ",.?")) == text


def test_written_marks_are_not_doubled(pipeline):
    result = pipeline.punctuate("你食咗飯未？我未食，等陣一齊去啦。")
    assert result.text.startswith("你食咗飯未？我未食，等")
    assert result.text.endswith("去啦。")


def test_blank_items_spare_their_neighbours(pipeline):
    results = pipeline.understand(["", " ", "帶我去旺角", "\u3000", "\n"])
    assert [result.text for result in results] == ["", " ", "帶我去旺角。", "\u3000", "\n"]
    assert [len(result.semantics) for result in results] == [0, 0, 1, 0, 0]


def test_unknown_words_are_not_cut(pipeline):
    assert pipeline.punctuate("zq7xk9vbn 型號 " * 400).text.count("zq7xk9vbn") == 400


def test_the_end_of_a_long_text_is_punctuated_like_its_start(pipeline):
    paragraph = "我琴日去咗街市買餸點知落大雨啊你有冇帶遮呀我冇帶所以成身濕晒"
    offsets = [mark.offset for mark in pipeline.punctuate(paragraph * 40).marks]
    first = sum(offset <= 5 * len(paragraph) for offset in offsets)
    last = sum(offset > 35 * len(paragraph) for offset in offsets)
    assert first >= 5
    assert last == pytest.approx(first, rel=0.25)


def test_a_partial_result_has_no_last_mark(pipeline):
    assert pipeline.punctuate("如果明天下雨我们就", final=False).text.endswith("就")


def test_a_line_break_ends_a_sentence(pipeline):
    result = pipeline.punctuate("多謝你\n我知道了")
    assert [(s.text, s.start, s.end) for s in result.sentences] == [
        ("多謝你。", 0, 3),
        ("我知道了。", 4, 8),
    ]


def test_tags_are_kept_unless_tidied(pipeline):
    text = f"{TAGS}帶 我 去 旺 角"
    assert pipeline.punctuate(text).text == f"{text}。"
    result = pipeline.understand(text, tidy=True)
    assert (result.text, triples(result)) == ("帶我去旺角。", [("inform", "终点名称", "旺角")])
    assert result.semantics[0].raw == "旺 角"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("导 航 到 人 民 广 场", [("inform", "操作", "导航"), ("inform", "终点名称", "人民广场")]),
        ("🙂导航去机场", [("inform", "操作", "导航"), ("inform", "终点名称", "机场")]),
        ("xqzvw jjkp", []),
        ("嗯", []),
        ("今天天气不错", []),
        ("不要走高速", [("inform", "路线偏好", "不要走高速")]),
        ("不是人民医院", [("deny", "poi名称", "人民医院")]),
        (
            "取消导航带我去火车站",
            [
                ("inform", "操作", "取消"),
                ("inform", "对象", "导航"),
                ("inform", "终点名称", "火车站"),
            ],
        ),
    ],
)
def test_triples_come_in_spoken_order(pipeline, text, expected):
    assert triples(pipeline.understand(text)) == expected


@pytest.mark.parametrize(
    ("texts", "canonical"),
    [
        (["不走高速", "不要走高速", "唔好行高速"], "avoid_highway"),
        (["关闭导航", "关掉导航", "閂咗個導航"], "close"),
        (["第二个", "第2個"], 2),
    ],
)
def test_wordings_share_a_canonical_value(pipeline, texts, canonical):
    assert {result.semantics[0].canonical for result in pipeline.understand(texts)} == {canonical}


def test_a_long_text_loses_no_command(pipeline):
    result = pipeline.understand("导航去机场。今天天气不错。" * 60)
    assert [value for _, _, value in triples(result)] == ["导航", "机场"] * 60


def test_an_item_may_set_its_own_fields(pipeline):
    results = pipeline.punctuate(["多謝你", {"text": "多謝你", "final": True}], final=False)
    assert [result.text for result in results] == ["多謝你", "多謝你。"]


def test_an_unknown_domain_names_the_known_ones(pipeline):
    with pytest.raises(JudouError, match="known ones are: navigation"):
        pipeline.understand("播首歌", domain="music")


def test_the_reference_gives_what_it_shows():
    page = Path(__file__).parents[1] / "docs" / "library.md"
    results = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert results.attempted
    assert not results.failed
