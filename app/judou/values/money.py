"""Amounts of money: 三块五, 廿五蚊, 两美元又三美分."""

from fractions import Fraction
from typing import NamedTuple

import regex

from judou.text.numbers import DIGIT
from judou.values.quantities import NUMBER, WHOLE, number_value
from judou.values.wording import any_of, by_word

CURRENCIES = by_word(
    {
        "CNY": "人民币 人仔 rmb cny ¥",
        "HKD": "港元 港币 港纸 港银 hkd hk$",
        "MOP": "澳门元 澳门币 葡币 mop",
        "TWD": "台币 新台币 twd nt$",
        "USD": "美元 美金 美刀 usd us$",
        "EUR": "欧元 欧罗 欧 eur €",
        "GBP": "英镑 镑 gbp £",
        "JPY": "日元 日币 円 jpy",
        "KRW": "韩元 韩币 韩圜 krw ₩",
        "SGD": "新加坡元 新加坡币 新币 新元 坡纸 sgd",
        "AUD": "澳元 澳币 澳大利亚元 aud",
        "CAD": "加元 加币 加拿大元 cad",
        "NZD": "新西兰元 纽元 纽币 nzd",
        "CHF": "瑞士法郎 瑞郎 chf",
        "THB": "泰铢 泰币 thb",
        "MYR": "林吉特 令吉 马币 myr",
        "VND": "越南盾 vnd",
        "IDR": "印尼盾 idr",
        "PHP": "菲律宾比索",
        "INR": "印度卢比 inr",
        "RUB": "卢布 俄罗斯卢布 rub",
    }
)
_HOME_CURRENCIES = by_word({"CNY": "元 块 毛 角 分", "HKD": "蚊 文 银 毫 仙 个", "USD": "美分"})

_SLANG = {
    "嚿水": "百蚊",
    "旧水": "百蚊",
    "皮嘢": "万蚊",
    "皮": "万蚊",
    "刀": "美元",
    "k": "千",
    "w": "万",
}
_SLANG_UNIT = regex.compile(f"(?<![a-z美]){any_of(_SLANG)}$")

_NAME = rf"(?P<name>{any_of(CURRENCIES)})"
_MONEY = regex.compile(
    rf"(?:{_NAME}|\$)?"
    rf"(?:(?P<whole>{NUMBER})(?:(?P<unit>[元块蚊文银个])[钱鸡]?|{_NAME})?|(?P<one>个)(?=半|{DIGIT}))?又?"
    rf"(?:(?P<half>半)|零?(?P<tenths>[0-9]|{DIGIT})(?:(?P<unit>[毛角毫])[钱子纸]?)"
    rf"|(?<=[元块蚊文个])(?P<tenths>[1-9]|(?!零){DIGIT})(?!{WHOLE}))?"
    rf"(?:(?P<cents>{WHOLE})(?P<unit>[美欧]?分|仙|便士)钱?|(?<=[毛角毫])(?P<cents>{WHOLE})"
    rf"|(?<=[元块蚊])(?P<cents>零{DIGIT}))?整?{_NAME}?"
)


class Money(NamedTuple):
    amount: Fraction
    currency: str | None
    """None when the words name none, as in 一万二 and $20."""


def read_money(words: str) -> Money | None:
    """Read folded words as an amount, with or without its currency."""
    match = _MONEY.fullmatch(_SLANG_UNIT.sub(lambda unit: _SLANG[unit[0]], words))
    if not match or not any(match.group("whole", "one", "tenths", "cents")):
        return None
    named = {CURRENCIES[name] for name in match.captures("name")}
    try:
        amount = number_value(match["whole"] or ("1" if match["one"] else "0"))
        amount += number_value(match["tenths"] or ("5" if match["half"] else "0")) / 10
        amount += number_value(match["cents"] or "0") / 100
    except ValueError:
        return None
    if len(named) > 1:
        return None
    unit = match["one"] or next(iter(match.captures("unit")), "")
    return Money(amount, named.pop() if named else _HOME_CURRENCIES.get(unit))
