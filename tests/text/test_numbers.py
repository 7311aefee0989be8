import pytest

from judou.text.numbers import integer_value
from judou.text.passages import split_passages


@pytest.mark.parametrize(
    ("numerals", "value"),
    [
        ("二百九十八", 298),
        ("二九八", 298),
        ("一百八", 180),
        ("一百零八", 108),
        ("廿三", 23),
        ("么〇两", 102),
        ("二十万", 200_000),
        ("一亿二千万零五", 120_000_005),
    ],
)
def test_numerals_add_up(numerals, value):
    assert integer_value(numerals) == value


@pytest.mark.parametrize(
    ("text", "inside"),
    [
        ("有三十五个", [1, 2]),
        ("三点半见", [0, 1]),
        ("第3號", [0, 1]),
        ("什么一样", []),
        ("两点一是", [0]),
        ("三千五个", [0]),
        ("CA一八三一", [0, 1, 2, 3]),
        ("nine p m", [0, 1]),
        ("the twenty five day trial", [1]),
        ("two hundred thousand three hundred", [0, 1, 3]),
        ("forty percent", [0]),
        ("one two twenty thirty", []),
    ],
)
def test_units_that_continue_a_number(text, inside):
    [passage] = split_passages(text)
    assert [index for index, gap in enumerate(passage.gaps) if gap.mark_at is None] == inside
