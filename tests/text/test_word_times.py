import pytest

from judou.requests import Word
from judou.text.word_times import settle_words


def settled(*rows):
    return [(each.word, each.start, each.end) for each in settle_words([Word(*r) for r in rows])]


def test_small_reversals_are_clamped():
    assert settled(("大家", 1.2, 1.199), ("好", 1.19, 1.195), ("啊", 1.3, 1.5)) == [
        ("大家", 1.2, 1.2),
        ("好", 1.2, 1.2),
        ("啊", 1.3, 1.5),
    ]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([("好", 2, 1.5)], "words.0 .* ends before it starts"),
        ([("好", 2, 3), ("嗎", 1, 3)], "words.1 .* starts before its speaker's previous word"),
        ([("你好", 1000, 1400), ("嗎", 1400, 1400)], "look like milliseconds"),
    ],
)
def test_impossible_times_are_refused_by_name(rows, cause):
    with pytest.raises(ValueError, match=cause):
        settled(*rows)


def test_a_word_that_is_drawn_out_is_still_in_seconds():
    assert settled(("嗯", 0, 30)) == [("嗯", 0, 30)]
    assert len(settled(("嗯", 0, 90), ("好", 90, 90.2))) == 2


def test_turns_that_overlap_stay_whole():
    first = [(each, at / 4, (at + 1) / 4, "A") for at, each in enumerate("你几时返嚟")]
    second = [(each, 0.6 + at / 4, 0.85 + at / 4, "B") for at, each in enumerate("听日下昼")]
    in_time_order = sorted(first + second, key=lambda row: row[1])
    assert settled(*in_time_order) == [row[:3] for row in first + second]


def test_turns_that_only_alternate_keep_their_order():
    rows = [("去唔去", 0, 1, "A"), ("去", 1, 1.2, "B"), ("好", 1.2, 1.4, "A")]
    assert settled(*rows) == [row[:3] for row in rows]
