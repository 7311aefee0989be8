"""Finding the stretches of a turn that can be read as typed values."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple, get_args

import regex

from judou.text.numbers import DIGIT, NUMERAL
from judou.values.durations import DURATION_UNITS
from judou.values.money import CURRENCIES
from judou.values.quantities import MEASURES, ROUGH
from judou.values.reading import read_value
from judou.values.times.clock import DAY_PARTS
from judou.values.times.festivals import FESTIVAL_NAMES
from judou.values.typed import ValueType
from judou.values.wording import any_of

_ANY_DAY = datetime(2024, 1, 1, tzinfo=UTC)  # Whether words are a time does not depend on the day.
_MOST_UNREAD = 6  # 差五分八 is no time yet, but after so many pieces the search gives up.

# In these words 一 is no number, and 多 makes no count rough: 三点一起走, 调高一点, 两杯多少钱.
_NOT_A_NUMBER = regex.compile(
    "(?<![十第周期拜初])一(?=[起下些啲定直样齐阵会共般切])|(?<=[高低大小快慢早晚多少好])一(?=点$)"
    f"|多(?=[少谢加放久远糖冰奶辣])|几(?=[多钱时点耐])|余(?=额)|(?<={NUMERAL})来(?![{MEASURES}万])"
)
_COUNT = rf"(?:[0-9][^ ]*|(?:{NUMERAL}|[俩仨])++)"


def _pieces(*patterns: str) -> regex.Pattern[str]:
    return regex.compile("|".join([*patterns, _COUNT]))


# A value is a series of these pieces. They only propose stretches, and the grammar decides.
_PIECE: dict[ValueType, regex.Pattern[str]] = {
    "number": _pieces(f"[百千]?分之|零下|摄氏|[公毫厘]?[{MEASURES}]|[负点又半打成多几余来]"),
    "digits": _pieces(f"孖(?:{DIGIT}|[0-9][^ ]*)|[洞拐]"),
    "ordinal": _pieces(f"倒数|最[后尾前上下][面边]?|[第头首尾{MEASURES}]"),
    "duration": _pieces(any_of(DURATION_UNITS), "[点个粒半又成多几]"),
    "money": _pieces(
        any_of(CURRENCIES), "[嚿旧]水|[美欧]分|[点元块蚊文银个毛角毫分仙钱子皮刀半多几来]"
    ),
    "time": _pieces(
        any_of([*FESTIVAL_NAMES, *DAY_PARTS, *DURATION_UNITS]),
        f"(?:周|星期|礼拜)(?:{DIGIT}|[1-7日天末尾])|[农阴旧阳公]历|民国|未来|接下来|嚟紧|过去|最[后近]",
        "现在|马上|立[刻即]|即刻|[而依]家|[这呢]个?时[候间]|[上中下]旬|[当那嗰][天日]|[之以][前后内间]",
        "期间|假期|小?长假|黄金周|[春夏秋冬][天季]",
        "[今明听昨琴寻噚前后大上下这本呢去旧出来第个的嘅号份点半差争过迟踏搭正整多几内]",
        "[初头底尾末元腊闰节从由到至]",
    ),
}
_PIECE["past_time"] = _PIECE["time"]
# At a value's edge these belong to the sentence, though the grammar would read some of them.
_LOOSE_EDGE = regex.compile("^[的嘅到至点号]|[的嘅到至从由第]$|^[早晚夜朝晨]$")


class ValueSpan(NamedTuple):
    type: ValueType
    start: int
    stop: int


def find_values(
    keys: Sequence[str], types: Iterable[ValueType] = get_args(ValueType)
) -> list[ValueSpan]:
    """Find each type's longest values among units' keys, from left to right.

    Spans index `keys`. Those of one type never overlap, but those of two types may. A rough count
    such as 三十几 is found whole, though it has no value to read.
    """
    unit_at, text = {0: 0}, ""
    for index, key in enumerate(keys, 1):
        text += f"{key} " if key.isascii() else key
        unit_at[len(text)] = index
    text = _NOT_A_NUMBER.sub("_", text)
    return [
        ValueSpan(type, unit_at[edges[first]], unit_at[edges[stop]])
        for type in types
        for edges in _series(text, _PIECE[type], unit_at)
        for first, stop in _longest_values(text, edges, type)
    ]


def _series(text: str, piece: regex.Pattern[str], unit_at: dict[int, int]) -> Iterator[list[int]]:
    """Yield the offsets that bound the pieces of each unbroken series."""
    edges: list[int] = []
    for match in piece.finditer(text):
        start, end = match.start(), match.end() + text.startswith(" ", match.end())
        if start not in unit_at or end not in unit_at:  # It is only part of a Latin word.
            continue
        if edges and edges[-1] != start:
            yield edges
            edges = []
        edges += [end] if edges else [start, end]
    if edges:
        yield edges


def _longest_values(text: str, edges: list[int], type: ValueType) -> Iterator[tuple[int, int]]:
    first = 0
    while first < len(edges) - 1:
        stop = None
        for at in range(first + 1, len(edges)):
            if _is_value(text[edges[first] : edges[at]], type):
                stop = at
            elif at - (stop or first) >= _MOST_UNREAD:
                break
        if stop:
            yield first, stop
        first = stop or first + 1


@lru_cache(maxsize=16384)
def _is_value(words: str, type: ValueType) -> bool:
    if _LOOSE_EDGE.search(words):
        return False
    return any(read_value(each, type, _ANY_DAY) for each in {words, ROUGH.sub("", words)})
