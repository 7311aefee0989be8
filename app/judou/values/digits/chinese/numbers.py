"""Each number that a phrase may hold, and how likely it is between its neighbours."""

from collections.abc import Iterator, Sequence
from functools import cache

import regex

from judou.text.numbers import DIGIT, NUMERAL
from judou.values.digits.chinese.cues import (
    APPOINTMENT,
    BEFORE_CLOCK,
    BEFORE_CODE,
    BEFORE_POINTS,
    BEFORE_VERSION,
    COUNTER,
    CURRENCY,
    FUNCTION_WORD,
    HOUR,
    MEASURE,
    SINGLE,
    UNIT,
)
from judou.values.digits.chinese.forms import Form, find_forms
from judou.values.digits.chinese.lattice import Piece

_PER_NUMBER, _PER_NUMERAL, _PER_MEASURE = 5, 1, 2
_LONGEST_RUN = 26
_CONTEXT = 12  # So many characters are read on either side.

_RUN = regex.compile(f"{NUMERAL}(?:点?{NUMERAL})*")
_MEASURE = regex.compile(f"(?x){MEASURE}|月份?|[时房]")

_COUNTS = f"(?:(?![多余]){MEASURE}|[月折成])"
_MONEY = f"(?:{CURRENCY}|[元块蚊刀镑欧]|文{FUNCTION_WORD})"
# These name an amount, which is often said without its unit: 房租三千, 他今年三十.
_AMOUNT_OF = """(?:(?:
    .[价费薪租金款额] | 价[格钱] | 预算 | 工资 | 人工 | 薪水 | .票 | 成本 | 收入 | 首付 | 月供
    | 人均 | [付赚亏欠借花使畀考][了咗] | [我你他她佢爸妈]今年 | 年[龄纪] | 体重 | [气体]温
    | [总得满评]分 | 成绩 | 分数 | 身高 | [车时]速
)(?:[是系要才得有就为]|大[概约]|一共|总共|只要|已经)?)"""
_UNIT_OF_AMOUNT = f"(?:{_MONEY}|[岁分度斤磅]|(?!小时|分钟){UNIT})"
_YEAR = f"(?:一{DIGIT}|二[零〇]){DIGIT}{{2}}"

# Each sign is a pattern, in which the number stands between < and >, and the cost that it adds.
# Cutting one number in two costs about 7, so 5 makes a number doubtful and 12 rules it out.
_SIGNS_OF_AN_AMOUNT = [
    # An amount or a percentage does not count people or days: 门票五十|三个人, 百分之二十|三个月.
    (f"{_AMOUNT_OF}<(?:.{{2,}}|[廿卅])[^万亿]>(?!{_UNIT_OF_AMOUNT}){_COUNTS}", 5),
    (f"分之<.*[十点].*{SINGLE}>(?![股分]){_COUNTS}", 7),
    ("分之<[^>]*[万亿]", 12),
]
_SIGNS_OF_ANY_FORM = [
    # A number is less likely before a numeral, and least of all if its last digit can start one.
    (f">{NUMERAL}", 2),
    (f"<.+{SINGLE}>(?:[十百万亿](?!分)|千(?![瓦克伏卡]))", 10),
    # In a list, its last digit may start the next item: 一个六十|一个五十八, 一期九十|二期八十.
    (f"(?<!{NUMERAL})[一两](?P<item>{MEASURE}|比)[^<]{{0,6}}<.+[一二]>(?P=item)", 8),
    # It has only one 万: 一千万|一千多万.
    ("<.*万.+>[多余]万", 12),
]
_SIGNS = {
    Form.COUNTED: [
        *_SIGNS_OF_AN_AMOUNT,
        # Part of it may end the time, date or price before it: 三点二十|五个人, 十二块九|十个.
        (f"{HOUR}点<[二三四五]?十{SINGLE}>(?!分|点){_COUNTS}", 5),
        (f"{NUMERAL}月<[二三]?十{SINGLE}>(?!号){COUNTER}", 5),
        (f"{NUMERAL}[块毛米]<{SINGLE}十.?>{_COUNTS}", 10),
        # There is no such hour, month or discount: 张三|十点到, 五十|三月涨价.
        (f"<(?!{HOUR}>).{{2,3}}>点(?:[半钟整到]|{APPOINTMENT})", 5),
        ("<(?!十[一二]>).{2,}(?<![十百千万])>[月折]", 5),
        # A last 一 that counts nothing may be "as soon as": 六百八十|一刷全是这种.
        (f"十一>(?!{MEASURE}|{FUNCTION_WORD}|{NUMERAL}|[月时分])(?<!<十一>)", 5),
        # A rank is seldom so high: 排名第五|十万粉丝.
        (f"第<{SINGLE}.+[万亿]>", 12),
        # A digit belongs to the magnitude after it, unless that starts a unit such as 千瓦.
        (f"<{SINGLE}>(?:[十百万亿]|千(?![瓦克伏卡])) | <[百千万亿]>", 5),
        ("千>[瓦克伏卡]", 10),
        # A digit that counts nothing is no number of its own after another.
        (f"{NUMERAL}<{DIGIT}>(?![到至]{SINGLE}){FUNCTION_WORD}", 8),
        (f"点<{DIGIT}>{FUNCTION_WORD}", 3),
        # 十分 is "very", unless it is the minutes of a time.
        (
            f"""{BEFORE_CLOCK}{HOUR}[点时]<十>分 | <十>分钟 | (?<!{BEFORE_POINTS}){HOUR}[点时]<十>分
            (?:{FUNCTION_WORD}|{APPOINTMENT}|{NUMERAL}+秒)""",
            -5,
        ),
        # Durations and dates are likelier than the words that they happen to hold, such as 一小.
        (">(?:小时|分钟)", -3),
        ("月<.*>[日号] | <.*>月.{1,3}[日号]", -4),
    ],
    Form.CLIPPED: [
        # It seldom counts anything but money: 房租三千|五个人分, 三百|一块.
        (f">(?!{_MONEY}){_COUNTS} | 一>块", 7),
        # It tends to end its clause, and its last digit may belong to what follows: 八千|五险一金.
        (f">(?!{FUNCTION_WORD}|{_MONEY}|{NUMERAL}|[多买卖包起能够全给算不没唔冇太这那呢嗰])", 4),
        # Its last digit may start a range or another amount: 八千|一到两天, 五千|一万.
        (f"[一两]万> | >[到至]{SINGLE}(?!{NUMERAL})", 7),
        # Only Cantonese leaves out a leading 一, as in 百五蚊.
        ("<[百千万]", 1),
    ],
    Form.ROUGH: [],
    Form.SPELT: [
        # It names something, and counts nothing: 三零二|三个人.
        (f">(?![年号室路次楼栋期班后届级多]){_COUNTS}", 5),
        (f"<(?!..>|{_YEAR}>).*>年", 5),
        # Neither a rank nor a year at school is spelt: 第二|一年几百只.
        ("第<..> | >年级", 12),
        # Codes, years, minutes and the places of a height are said this way.
        (f"{BEFORE_CODE}< | [米秒度]<..> | <{_YEAR}>", -1),
        (f"{HOUR}点<零.>", -4),
    ],
    Form.DECIMAL: [
        *_SIGNS_OF_AN_AMOUNT,
        # Its 点 may end an hour, or be "a point": 下午三点|五公里跑, 这一点|三个人都同意.
        (f"<{HOUR}点.>", 1),
        (f"(?:{BEFORE_CLOCK}(?<![号日])|{BEFORE_POINTS})<{HOUR}点", 12),
        (f"<{HOUR}点(?:{SINGLE}>(?:{APPOINTMENT}|刻|个字) | 零.>(?:分|{APPOINTMENT}))", 12),
        (f"(?<!分之)<(?!零){HOUR}点(?:{SINGLE}>点 | 零.>(?!{MEASURE}))", 5),
        (f"<{HOUR}点{DIGIT}>(?!个(?:百分点|小时|钟|月|[亿点])){COUNTER}", 5),
        (f"(?<!分之)<一点{SINGLE}>(?!$|版|{MEASURE})", 5),
        (f"(?<!分之|{BEFORE_VERSION})<{HOUR}点{SINGLE}>(?!{FUNCTION_WORD}|{MEASURE}|[版星])", 3),
        # Its last places may start the next number: 八点|零五, 二点九|一九六九年.
        (f"点零>{DIGIT} | 点{DIGIT}{{3,}}>年", 12),
        # A last 一 may be "per" or "a": 利率零点四|一年.
        (f"点{DIGIT}+一>[个年天次度] | (?<!分之)<一点一>[个年天次]", 7),
        # A month is whole: 七点五|二月份.
        (f"点{DIGIT}{{2,}}>月", 12),
        # A percentage, several places, a unit of measure or a magnitude speaks for it.
        ("分之< | >版", -5),
        (f"点(?!零.>){DIGIT}{{2}}.*>(?!{NUMERAL}|点) | >{UNIT}", -2),
        (f"点{DIGIT}+[万亿]+>", -3),
    ],
    Form.DOTTED: [
        # It needs a sign that it is no series of decimals or hours: 三点五|四点五.
        (f"(?<!{BEFORE_VERSION})<(?!(?:[^点]+点){{3}}).*>(?!版)", 20),
        (f">[点分] | {BEFORE_CLOCK}< | {NUMERAL}[到至]<", 20),
    ],
}


def find_numbers(outline: str, mark_chances: Sequence[float]) -> Iterator[Piece]:
    """Yield a piece for each number that the numerals can hold, and one with its measure word."""
    for run in _RUN.finditer(outline):
        if len(run[0]) > _LONGEST_RUN:
            continue
        for start, stop, form in find_forms(run[0]):
            start, stop = start + run.start(), stop + run.start()
            number = outline[start:stop]
            # Words after a likely mark say nothing about the number.
            after = outline[stop : stop + _CONTEXT] if mark_chances[stop - 1] < 0.5 else ""
            context = f"{outline[max(start - _CONTEXT, 0) : start]}<{number}>{after}"
            cost = _PER_NUMBER + _PER_NUMERAL * len(number)
            cost += sum(extra for sign, extra in _signs(form) if sign.search(context))
            yield Piece(start, stop, cost, len(number))
            if measure := _MEASURE.match(after):
                yield Piece(start, stop + measure.end(), cost + _PER_MEASURE, len(number))


@cache  # Compiling takes a noticeable time, and many callers never ask for digits.
def _signs(form: Form) -> list[tuple[regex.Pattern[str], int]]:
    signs = [*_SIGNS[form], *_SIGNS_OF_ANY_FORM]
    return [(regex.compile(sign, regex.VERBOSE), cost) for sign, cost in signs]
