import pytest

from judou.understanding.matching.spelling import spell


@pytest.mark.parametrize(
    "spellings",
    [
        ("銅鑼灣", "铜 锣 湾"),
        ("K11 Musea", "ｋ１１musea", "k一一 MUSEA"),
        ("7-Eleven", "7 eleven"),
        ("298号", "二百九十八号", "二九八号", "两百九十八號"),
        ("180", "一百八", "幺八零"),
        ("108", "一百零八", "一〇八"),
        ("10楼", "十楼"),
        ("23座", "廿三座"),
        ("200000", "二十万"),
        ("2.5期", "二点五期"),
    ],
)
def test_ways_of_writing_one_value_have_one_spelling(spellings):
    assert len({*map(spell, spellings)}) == 1


def test_different_values_keep_different_spellings():
    values = ["25", "2.5", "2-5", "52", "205", "250", "C", "C++", "C#"]
    assert len({*map(spell, values)}) == len(values)
