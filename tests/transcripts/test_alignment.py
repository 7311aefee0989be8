import random

from judou.transcripts.alignment import match_letters


def test_a_respelled_stretch_is_shared_among_the_other_spellings_letters():
    assert match_letters("加25呀", "加百分之二十五呀") == {
        0: range(0, 1),
        1: range(1, 4),
        2: range(4, 7),
        3: range(7, 8),
    }


def test_a_long_text_stays_aligned_past_what_one_spelling_leaves_out():
    source = [chr(code) for code in random.Random(0).choices(range(0x4E00, 0x5000), k=30_000)]
    matched = match_letters(source, source[:4000] + source[5000:])
    assert all(matched[at][0] == at - 1000 for at in range(5010, len(source)))
