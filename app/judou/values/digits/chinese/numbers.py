"""Each number that a run of numerals may hold, and how likely it is between its neighbours."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache

import regex

from judou.text.numbers import (
    DIGIT,
    NUMERAL,
    TWO_GUESSES,
    integer_value,
    is_one_quantity,
    write_integer,
)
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
from judou.values.digits.chinese.lattice import Piece


class Form(Enum):
    COUNTED = auto()
    """三千五百"""
    CLIPPED = auto()
    """三千五, which leaves its last magnitude unsaid."""
    ROUGH = auto()
    """三四千"""
    SPELT = auto()
    """三五零零"""
    DECIMAL = auto()
    """三点五"""
    DOTTED = auto()
    """三点十点一, a version or an address."""


_PER_NUMBER, _PER_NUMERAL, _PER_MEASURE = 5, 1, 2
_LONGEST_RUN = 26
_CONTEXT = 12  # characters on either side

_RUN = regex.compile(f"{NUMERAL}(?:点?{NUMERAL})*")
_MEASURE = regex.compile(f"(?x){MEASURE}|月份?|[时房]")
_DIGITS = regex.compile(f"(?:(?!两){DIGIT})+")
_NEVER_COUNTED = regex.compile(f"^$|十两|两$|两十|^[零〇]|(?![零〇]){DIGIT}{{2}}")
_PLACES = regex.compile(f"{_DIGITS.pattern}万?亿?")
_DEEP_IN_DIGITS = regex.compile(f"(?<={DIGIT}{{3}})(?={DIGIT}{{3}})")
_LAST_MAGNITUDE = regex.compile("(?<=[百千万亿][^零])[十百千](?=万?$)")
_OPTIONAL_ZERO = regex.compile("(?<=万)零(?=.千)|(?<=亿)零(?=.千[^万]*万)")
# Each of these is another way to say what `write_integer` writes.
_FULL_FORMS = [
    (regex.compile(short), full)
    for short, full in (
        ("两", "二"),
        ("〇", "零"),
        ("(?<=[三四五六七八九])廿", "十"),
        ("廿", "二十"),
        ("卅", "三十"),
        ("^(?=[百千万][二三四五六七八九]万?$)|(?<=零)(?=十)", "一"),
        (_OPTIONAL_ZERO.pattern, ""),
    )
]

_COUNTS = f"(?:(?![多余]){MEASURE}|[月折成])"
_MONEY = f"(?:{CURRENCY}|[元块蚊刀镑欧]|文{FUNCTION_WORD})"
# These name an amount, which is often said without its unit: 房租三千, 他今年三十.
_AMOUNT_OF = """(?:(?:
    .[价费薪租金款额] | 价[格钱] | 预算 | 工资 | 人工 | 薪水 | .票 | 成本 | 收入 | 首付 | 月供
    | 人均 | [付赚亏欠借花使畀考][了咗] | [我你他她佢爸妈]今年 | 年[龄纪] | 体重 | [气体]温
    | [总得满评]分
)(?:[是系要才得有就为]|大[概约]|一共|总共|只要|已经)?)"""
_UNIT_OF_AMOUNT = f"(?:{_MONEY}|[岁分度斤磅]|(?!小时|分钟){UNIT})"
_YEAR = f"(?:一{DIGIT}|二[零〇]){DIGIT}{{2}}"

# The cost that a number gains or loses in a context, where it stands between < and >. Cutting one
# number in two costs about 7, so a cost of 5 makes it doubtful, and one of 12 rules it out.
_EVIDENCE = [
    (set(Form), f">{NUMERAL}", 2),
    # A clipped number seldom counts anything but money: 房租三千|五个人分, 三百|一块.
    ({Form.CLIPPED}, f">(?!{_MONEY}){_COUNTS} | 一>块", 7),
    # It tends to end its clause, and its last digit may belong to what follows: 八千|五险一金.
    (
        {Form.CLIPPED},
        f">(?!{FUNCTION_WORD}|{_MONEY}|{NUMERAL}|[多买卖包起能够全给算不没唔冇太这那呢嗰])",
        4,
    ),
    # Only Cantonese leaves out a leading 一, as in 百五蚊.
    ({Form.CLIPPED}, "<[百千万]", 1),
    # An amount does not count people or days: 门票五十|三个人.
    (
        {Form.COUNTED, Form.DECIMAL},
        f"{_AMOUNT_OF}<.{{2,}}[^万亿]>(?!{_UNIT_OF_AMOUNT}){_COUNTS}",
        5,
    ),
    # Nor does a percentage, or the minutes of a time: 百分之二十|三个月, 三点二十|五个人.
    ({Form.COUNTED, Form.DECIMAL}, f"分之<.*[十点].*{SINGLE}>(?![股分]){_COUNTS}", 5),
    ({Form.COUNTED}, f"{HOUR}点<[二三四五]?十{SINGLE}>(?!分|点){_COUNTS}", 5),
    # There is no such hour, month or discount: 张三|十点到, 五十|八点上班, 五十|三月涨价.
    ({Form.COUNTED}, f"<(?!{HOUR}>).{{2,3}}>点(?:[半钟整到]|{APPOINTMENT})", 5),
    ({Form.COUNTED}, "<(?!十[一二]>).{2,}(?<![十百千万])>[月折]", 5),
    # A digit belongs to the magnitude after it, and a magnitude needs a digit before it.
    ({Form.COUNTED}, f"<{SINGLE}>(?:[十百万亿]|千(?![瓦克伏卡])) | <[百千万亿]>", 5),
    ({Form.DECIMAL, Form.SPELT}, f"{SINGLE}>[十百千万亿](?!分)", 10),
    # A digit that counts nothing is no number of its own after another.
    ({Form.COUNTED}, f"{NUMERAL}<{DIGIT}>{FUNCTION_WORD}", 8),
    ({Form.COUNTED}, f"点<{DIGIT}>{FUNCTION_WORD}", 3),
    ({Form.COUNTED}, "千>[瓦克伏卡]", 10),
    # 十分 is "very", unless it is the minutes of a time.
    (
        {Form.COUNTED},
        f"""{BEFORE_CLOCK}{HOUR}[点时]<十>分 | <十>分钟
        | (?<!{BEFORE_POINTS}){HOUR}[点时]<十>分(?:{FUNCTION_WORD}|{APPOINTMENT}|{NUMERAL}+秒)""",
        -5,
    ),
    # 点 may end an hour, or be "a point": 下午三点|五公里跑, 这一点|三个人都同意.
    ({Form.DECIMAL}, f"(?:{BEFORE_CLOCK}(?<![号日])|{BEFORE_POINTS})<{HOUR}点", 12),
    (
        {Form.DECIMAL},
        f"<{HOUR}点(?:{SINGLE}>(?:{APPOINTMENT}|刻|个字)|零.>(?:分|{APPOINTMENT}))",
        12,
    ),
    ({Form.DECIMAL}, f"(?<!分之)<(?!零){HOUR}点(?:{SINGLE}>点|零.>(?!{MEASURE}))", 5),
    ({Form.DECIMAL}, f"<{HOUR}点{DIGIT}>(?!个(?:百分点|小时|钟|月|[亿点])){COUNTER}", 5),
    ({Form.DECIMAL}, f"(?<!分之)<一点{SINGLE}>(?!$|{MEASURE})", 5),
    (
        {Form.DECIMAL},
        f"(?<!分之|{BEFORE_VERSION})<(?!零){HOUR}点{SINGLE}>(?!{FUNCTION_WORD}|{MEASURE}|[版星])",
        3,
    ),
    ({Form.DECIMAL}, f"<{HOUR}点.>", 1),
    ({Form.DECIMAL}, f"点零>{DIGIT}", 10),
    ({Form.SPELT}, f"{HOUR}点<零.>", -4),
    # Other signs speak for a decimal: a percentage, several places, or a unit of measure.
    ({Form.DECIMAL}, "分之<", -5),
    ({Form.DECIMAL}, f"点(?!零.>){DIGIT}{{2}}.*>(?!{NUMERAL}|点) | >{UNIT}", -2),
    ({Form.DECIMAL}, f"点{DIGIT}+[万亿]+>", -3),
    ({Form.COUNTED}, ">(?:小时|分钟)", -3),
    ({Form.COUNTED}, "月<.*>[日号] | <.*>月.{1,3}[日号]", -4),
    # Digits that are spelt out name something, and count nothing: 三零二|三个人.
    ({Form.SPELT}, f">(?![年号室路次楼栋期班后届级多]){_COUNTS}", 5),
    ({Form.SPELT}, f"<(?!..>|{_YEAR}>).*>年", 5),
    ({Form.SPELT}, f"{BEFORE_CODE}< | [米秒度]<..> | <{_YEAR}>", -1),
    # Dots need a sign that they are no series of hours or decimals: 三点五|四点五.
    ({Form.DOTTED}, f"(?<!{BEFORE_VERSION})<(?!(?:[^点]+点){{3}}).*>(?!版)", 20),
    ({Form.DOTTED}, f">[点分] | {BEFORE_CLOCK}<", 20),
]
_EVIDENCE_BY_FORM = {
    form: [
        (regex.compile(pattern, regex.VERBOSE), cost)
        for forms, pattern, cost in _EVIDENCE
        if form in forms
    ]
    for form in Form
}


def find_numbers(outline: str, mark_chances: Sequence[float]) -> Iterator[Piece]:
    """Yield a piece for each number that the numerals can hold, and one with its measure word."""
    for run in _RUN.finditer(outline):
        if len(run[0]) > _LONGEST_RUN:
            continue
        for start, stop, form in _find_forms(run[0]):
            start, stop = start + run.start(), stop + run.start()
            number = outline[start:stop]
            # Words after a likely mark say nothing about the number.
            after = outline[stop : stop + _CONTEXT] if mark_chances[stop - 1] < 0.5 else ""
            context = f"{outline[max(start - _CONTEXT, 0) : start]}<{number}>{after}"
            cost = _PER_NUMBER + _PER_NUMERAL * len(number)
            cost += sum(
                cost for pattern, cost in _EVIDENCE_BY_FORM[form] if pattern.search(context)
            )
            yield Piece(start, stop, cost, number)
            if measure := _MEASURE.match(after):
                yield Piece(start, stop + measure.end(), cost + _PER_MEASURE, number)


def _find_forms(run: str) -> Iterator[tuple[int, int, Form]]:
    """Yield each stretch of a run that is a number. None starts or stops deep in spelt digits."""
    deep = {match.start() for match in _DEEP_IN_DIGITS.finditer(run)}
    edges = [at for at in range(len(run) + 1) if at not in deep]
    for index, start in enumerate(edges[:-1]):
        misses = 0
        for stop in edges[index + 1 :]:
            forms = _forms(run[start:stop])
            yield from ((start, stop, form) for form in forms)
            # 一百零 and 一亿两千三百 are no numbers yet, but they lead on to one.
            misses = 0 if forms or is_one_quantity(run[start:stop]) else misses + 1
            if misses == 2:
                break


@lru_cache(maxsize=4096)
def _forms(numerals: str) -> list[Form]:
    whole, *groups = numerals.split("点")
    if not groups:
        forms = [form] if (form := _counted_form(whole)) else []
        if len(whole) > 1 and _DIGITS.fullmatch(whole):
            forms.append(Form.SPELT)
        if TWO_GUESSES.search(whole) and _counted_form(TWO_GUESSES.sub("五", whole, count=1)):
            forms.append(Form.ROUGH)
        return forms
    is_whole = whole not in "百千万亿" and _counted_form(whole) is Form.COUNTED
    if is_whole and len(groups) == 1 and _PLACES.fullmatch(groups[0]):
        return [Form.DECIMAL]
    return [Form.DOTTED] if len(groups) <= 3 and all(map(_is_group, [whole, *groups])) else []


def _is_group(numerals: str) -> bool:
    """Return whether the numerals can stand between the dots of a version or an address."""
    is_number = _DIGITS.fullmatch(numerals) or _counted_form(numerals) is Form.COUNTED
    return bool(is_number) and numerals not in "两百" and integer_value(numerals) < 1000


@lru_cache(maxsize=4096)
def _counted_form(numerals: str) -> Form | None:
    """Compare numerals with the way that their value is said. 两万十 and 一十 are not numbers."""
    if len(numerals) == 1:
        return Form.COUNTED
    if _NEVER_COUNTED.search(numerals):
        return None
    said = numerals
    for short, full in _FULL_FORMS:
        said = short.sub(full, said)
    in_full = _OPTIONAL_ZERO.sub("", write_integer(integer_value(said)))
    if said == in_full:
        return Form.COUNTED
    clipped = _LAST_MAGNITUDE.sub("", in_full)
    return Form.CLIPPED if said in (clipped, clipped.removesuffix("万")) else None
