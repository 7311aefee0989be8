"""Kinds of input that trip other tools, through the library and scripted bundles."""

import doctest
from pathlib import Path

import pytest
from tests.scripted import write_scripted_punctuator

from judou import JudouError, Pipeline

TAGS = "<|yue|><|NEUTRAL|><|Speech|><|woitn|>"


@pytest.fixture(scope="module")
def pipeline(scripted_pipeline):
    return scripted_pipeline


@pytest.fixture(scope="module")
def eager(tmp_path_factory):
    """It wants a comma after every unit."""
    store = tmp_path_factory.mktemp("eager")
    write_scripted_punctuator(store / "punctuation/1", {}, otherwise="comma")
    return Pipeline(model_store=store)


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
        ("部𨋢壞咗我哋行樓梯啦👨‍👩‍👧好攰呀", ["𨋢", "👨‍👩‍👧"]),
    ],
)
def test_what_belongs_together_stays_together(eager, text, whole):
    result = eager.punctuate(text)
    assert result.marks
    assert [piece for piece in whole if piece not in result.text] == []


def test_english_keeps_its_case(pipeline):
    text = "my iPad will not charge so I bought a USB cable it works now"
    result = pipeline.punctuate(text)
    assert result.text.endswith(".")
    assert result.text.translate(str.maketrans("", "", ",.?")) == text


def test_written_marks_are_not_doubled(pipeline):
    assert pipeline.punctuate("喂，你去嗎？喂去啦。").text == "喂，你去嗎？喂，去啦。"


def test_blank_items_spare_their_neighbours(pipeline):
    results = pipeline.understand(["", " ", "帶我去機場", "\u3000", "\n"])
    assert [result.text for result in results] == ["", " ", "帶我去機場。", "\u3000", "\n"]
    assert [len(result.semantics) for result in results] == [0, 0, 1, 0, 0]


def test_unknown_words_are_not_cut(pipeline):
    assert pipeline.punctuate("zq7xk9vbn 型號 " * 400).text.count("zq7xk9vbn") == 400


def test_the_end_of_a_long_text_is_punctuated_like_its_start(pipeline):
    assert pipeline.punctuate("喂你去嗎我哋走啦" * 200).text == "喂，你去嗎？我哋走啦。" * 200


def test_a_partial_result_has_no_last_mark(pipeline):
    assert pipeline.punctuate("如果明天下雨我们就", final=False).text.endswith("就")


def test_a_line_break_ends_a_sentence(pipeline):
    result = pipeline.punctuate("多謝你\n我知道了")
    assert [(s.text, s.start, s.end) for s in result.sentences] == [
        ("多謝你。", 0, 3),
        ("我知道了。", 4, 8),
    ]


def test_tags_are_kept_unless_tidied(pipeline):
    text = f"{TAGS}帶 我 去 機 場"
    assert pipeline.punctuate(text).text == f"{text}。"
    result = pipeline.understand(text, tidy=True)
    assert (result.text, triples(result)) == ("帶我去機場。", [("inform", "终点名称", "機場")])
    assert result.semantics[0].raw == "機 場"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("导 航 到 机 场", [("inform", "操作", "导航"), ("inform", "终点名称", "机场")]),
        ("🙂去机场取消", [("inform", "终点名称", "机场"), ("inform", "操作", "取消")]),
        ("xqzvw jjkp", []),
        ("不是医院", [("deny", "poi名称", "医院")]),
    ],
)
def test_triples_come_in_spoken_order(pipeline, text, expected):
    assert triples(pipeline.understand(text)) == expected


def test_wordings_share_a_canonical_value(pipeline):
    results = pipeline.understand(["导航", "導 航"])
    assert [result.semantics[0].canonical for result in results] == ["navigate", "navigate"]


def test_a_long_text_loses_no_command(pipeline):
    result = pipeline.understand("导航去机场。今天天气不错。" * 60)
    assert [value for _, _, value in triples(result)] == ["导航", "机场"] * 60


def test_an_item_may_set_its_own_fields(pipeline):
    results = pipeline.punctuate(["多謝你", {"text": "多謝你", "final": True}], final=False)
    assert [result.text for result in results] == ["多謝你", "多謝你。"]


def test_an_unknown_domain_names_the_known_ones(pipeline):
    with pytest.raises(JudouError, match="known ones are: navigation"):
        pipeline.understand("播首歌", domain="music")


@pytest.mark.parametrize("name", ["library.md", "punctuation.md"])
def test_the_manual_gives_what_it_shows(name):
    page = Path(__file__).parents[1] / "docs" / name
    results = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert results.attempted
    assert not results.failed
