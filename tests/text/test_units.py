import pytest

from judou.text.markup import tidy
from judou.text.units import unit_keys


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("廣場", ["广", "场"]),
        ("噉呀囖", ["咁", "啊", "啰"]),
        ("ＷｉＦｉ密碼", ["wifi", "密", "码"]),
        ("Don’t go, OK", ["don't", "go", "ok"]),
        ("減15%到48.9", ["减", "15%", "到", "48.9"]),
        ("去https://example.com/a?b=1睇", ["去", "https://example.com/a?b=1", "睇"]),
        ("🙂，…", []),
    ],
)
def test_units_are_folded_characters_words_and_numbers(text, keys):
    assert list(unit_keys(text)) == keys


@pytest.mark.parametrize(
    ("text", "tidied"),
    [
        ("<|zh|><|Speech|>你 好", "你好"),
        ("開 會 ， 好 嗎", "開會，好嗎"),
        ("see[noise]you", "see you"),
        ("買 USB cable", "買 USB cable"),
        ("a < b > c", "a < b > c"),
        ("AES， CRC （ SHA ） 等", "AES，CRC（SHA）等"),
        ("你好, 用 AES , 行吗? 好!", "你好，用 AES，行吗？好！"),
        ("OK, 我用 python. I like it, too. 好.", "OK，我用 python。I like it, too. 好。"),
        ("用Python,Java,Go赚1,000", "用Python，Java，Go赚1,000"),
        ("用.Net就得.Thanks", "用.Net就得。Thanks"),
        ("他说 “ 好 ” 就 …… said “ok” then", "他说“好”就…… said “ok” then"),
        ("涨了3.5%, 10:30见:)", "涨了3.5%，10:30见:)"),
        ("打开报告.pdf... 找 Dr. Lee", "打开报告.pdf... 找 Dr. Lee"),
        ("看 https://例子.中国/s?问题=1", "看 https://例子.中国/s?问题=1"),
        ('甲&amp;乙<font face="黑体,宋体">', '甲&amp;乙<font face="黑体,宋体">'),
    ],
)
def test_tidy_drops_tags_and_spaces_and_widens_the_marks_of_chinese(text, tidied):
    assert tidy(text) == tidied
