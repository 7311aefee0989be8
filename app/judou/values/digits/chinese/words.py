"""Each word that a phrase may hold, and how likely it is. Most come from jieba's dictionary."""

from collections.abc import Iterator
from functools import cache, lru_cache
from math import log

import regex
import rjieba

from judou.text.numbers import NUMERAL
from judou.values.digits.chinese.cues import MEASURE, SINGLE, UNIT
from judou.values.digits.chinese.lattice import Piece
from judou.values.digits.chinese.set_phrases import SET_PHRASE

_DICTIONARY_TOTAL = 60e6  # The sum of the dictionary's frequencies.
_LONGEST_WORD = 7
_UNKNOWN_CHARACTER = 12.0  # The dictionary lacks many characters that are common in Cantonese.
_STRAY_NUMERAL = 20.0
# Frequencies flatter the halves of a word, so they would too readily cut 四川 into 四 and 川.
_STARTS_WITH_NUMERAL = -6.0

# The dictionary lists many plain counts, such as 三十岁. Those are numbers here, and not words.
_COUNT = regex.compile(
    rf"""(?x)(?:[第近约上]|[百千]分之)?(?:{NUMERAL}|点)*{NUMERAL}[多余]?[万亿]?
    (?:{MEASURE} | 月份? | [时毛] | 分之 | 号. | 秒钟 | 米{SINGLE}+)?"""
)
# These are counts too, unless the dictionary says that they are nouns or idioms: 十月底, 三文鱼.
_LIKE_A_COUNT = regex.compile(rf"(?x)[百千万亿]|{NUMERAL}(?:{NUMERAL}|{MEASURE}|[月时])")
_COUNT_TAGS = {"m", "mq", "q", "t", "nr", "j"}
_NUMERAL = regex.compile(NUMERAL)

_SOLD_BY = "(?:[个只张件份杯碗瓶罐盒包盘套斤平呎天日晚年月次位间台人]|小时|公斤)"
_WEEKDAY = "(?:星期|礼拜|周)[一二三四五六]"
_SURNAME = "[张李王赵刘陈杨黄吴孙朱胡郭何林罗郑梁]"

# These words look like counts, or are missing from the dictionary. Each has its cost.
_OTHER_WORDS = [
    (regex.compile(pattern, regex.VERBOSE), cost)
    for pattern, cost in (
        (SET_PHRASE.pattern, 0),
        ("百分之", -3),
        (f"百分点 | 千[米克瓦卡伏] | 零下 | (?<!{NUMERAL})十[字足]", 3),
        ("一[起齐啲阵下些] | 一块儿 | 一点[点儿啲] | 一路(?=[上走])", 1),
        ("(?<=点)一(?=是|来|个是) | 一(?=是.*二是)", 1),
        ("一块(?=[去走来吃玩])", 3),
        (
            f"万一(?!{NUMERAL}|{MEASURE}) | (?<!{NUMERAL})千万(?!{NUMERAL}) | 千万(?=[别不要唔记])",
            5,
        ),
        ("十分", 8),
        # After an adjective, 一点 is "a little".
        ("(?<=[快慢早晚迟好多少差贵大小远]|便宜|小心|注意|认真|清楚|简单)一点", 4),
        # After a price, 一 is "per": 五百一晚.
        (f"(?<=[百千万块蚊元]{SINGLE}?)一{_SOLD_BY}", 1),
        (f"(?<![一两几每]){_WEEKDAY}", 4),
        (f"(?<=每){_WEEKDAY}", 8),
        # Years at school are named by number, and so are people: 高三, 老二, 张三.
        (f"(?:[高初研][一二三]|大[一二三四])(?!{NUMERAL}+{UNIT})", 8),
        (f"(?<![每这那]|{NUMERAL})(?:[老小阿]|{_SURNAME})(?!两){SINGLE}", 11),
    )
]


def find_words(outline: str) -> Iterator[Piece]:
    """Yield a piece for each word, and for each single character."""
    for start, character in enumerate(outline):
        yield Piece(start, start + 1, _character_cost(character))
        for stop in range(start + 2, min(start + _LONGEST_WORD, len(outline)) + 1):
            if rjieba.has_word(word := outline[start:stop]) and (cost := _word_cost(word)):
                yield Piece(start, stop, cost)
    for pattern, cost in _OTHER_WORDS:
        for match in pattern.finditer(outline, overlapped=True):
            yield Piece(*match.span(), cost)


@cache  # The number of Han characters bounds it.
def _character_cost(character: str) -> float:
    if _NUMERAL.match(character):
        return _STRAY_NUMERAL
    return min(_cost(character), _UNKNOWN_CHARACTER)


@lru_cache(maxsize=16384)
def _word_cost(word: str) -> float | None:
    """Return None for a word that is only a count."""
    if _COUNT.fullmatch(word):
        return None
    if _LIKE_A_COUNT.match(word):
        return None if rjieba.tag(word, hmm=False)[0][1] in _COUNT_TAGS else _cost(word)
    return _cost(word) + (_STARTS_WITH_NUMERAL if _NUMERAL.match(word) else 0)


def _cost(word: str) -> float:
    return log(_DICTIONARY_TOTAL / rjieba.suggest_freq(word))
