"""What a punctuator that wants a comma everywhere is allowed to do."""

import pytest
from tests.scripted import punctuate, scripted_engine


@pytest.fixture(scope="module")
def eager():
    return scripted_engine({}, otherwise="comma")


@pytest.mark.parametrize(
    "url",
    [
        "https://example.org/问答/你好请问怎么走.html",
        "https://example.org/wiki/你好请问怎么走",
        "https://example.org/s?问题=怎么走&page=2#第一段",
        "https://例子.中国/2024年报告.pdf",
        "www.example.org/你好吗/",
    ],
)
def test_a_url_with_han_characters_has_no_mark_or_sentence_end(eager, url):
    result = punctuate(eager, f"看{url} 好")
    assert url in result.text
    assert len(result.sentences) == 1


def test_speech_that_touches_a_url_is_still_marked(eager):
    assert punctuate(eager, "https://example.org/a?b=1睇下").text.endswith("b=1，睇，下。")


@pytest.mark.parametrize("amount", ["30㎡", "5 ㎏", "三十㎡", "30 ℃", "三十%", "30°C", "80㎞/h"])
def test_a_unit_symbol_stays_with_its_number(eager, amount):
    assert punctuate(eager, f"有{amount}").text == f"有，{amount}。"
    assert punctuate(eager, f"{amount}够").text == f"{amount}，够。"


@pytest.mark.parametrize(
    "line", ["[音乐]", "【音樂】", "（笑声）", " (door slams) ", "（電話鈴響）", "[掌声] [欢呼]"]
)
def test_a_line_that_only_describes_a_sound_gets_no_mark(eager, line):
    assert punctuate(eager, f"好\n{line}\n好").text == f"好。\n{line}\n好。"


def test_a_sound_within_speech_is_no_part_of_it(eager):
    assert punctuate(eager, "好[音乐]好（笑声）").text == "好，[音乐]好。（笑声）"
    assert punctuate(eager, "好[音乐]好（笑声）", tidy=True).text == "好，好。（笑声）"


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("She moved to the U.S. last year.", 1),
        ("We meet at 9 a.m. on Monday.", 1),
        ("We meet at 9 a.m. Monday.", 1),
        ("Acme Inc. makes it.", 1),
        ("I met J. K. Lee today.", 1),
        ("I met I. M. Pei and J. A. Smith.", 1),
        ("Ask Dr. Who about No. 5.", 1),
        ("She moved to the U.S. He stayed.", 2),
        ("We chose plan B. It worked.", 2),
        ("So do I. Tom does not.", 2),
        ("I said no. Tom agreed.", 2),
        ("Is it in the U.S.? Tom knows.", 2),
        ("他选了B。我选了C。", 2),
    ],
)
def test_an_abbreviation_or_initial_does_not_end_a_sentence(text, count):
    assert len(punctuate(scripted_engine({}), text).sentences) == count


def test_each_of_very_many_lines_gets_its_own_marks():
    text = punctuate(scripted_engine(), "好吗\n喂走啦\n是\n" * 700).text
    assert text == "好吗？\n喂，走啦。\n是。\n" * 700
