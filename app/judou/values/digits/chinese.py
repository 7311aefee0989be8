"""Write Mandarin and Cantonese numbers in figures."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache

import regex

from judou.text.numbers import NUMERAL, figures
from judou.values.digits.chinese_rules import RULES
from judou.values.digits.set_phrases import SET_PHRASE
from judou.values.quantities import number_value

_ANY_NUMERAL = regex.compile(NUMERAL)


@cache  # compiling takes a noticeable time, and many callers never ask for digits
def _rules() -> regex.Pattern[str]:
    return regex.compile(RULES)


def find_numbers(keys: Sequence[str], words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Yield the range of units of each number in a phrase, and what to write there."""
    outline = "".join(map(_outline, keys, words))
    outline = SET_PHRASE.sub(lambda phrase: _ANY_NUMERAL.sub("_", phrase[0]), outline)
    for match in _rules().finditer(outline):
        if not (spans := match.spans("n")):
            continue
        text, at = "", spans[0][0]
        try:
            for start, stop in spans:
                text += "".join(words[at:start]) + _in_figures(
                    outline[start:stop], words[start:stop]
                )
                text += "%" if match["percent"] else ""
                at = stop
        except ValueError:  # two guesses, as in 两三百, or two numbers run together
            continue
        yield match.start() if match["percent"] else spans[0][0], at, text


def _outline(key: str, word: str) -> str:
    if key == "么":  # both 幺, "one", and the 么 of 什么
        return key if word == "幺" else "吗"
    if key == "percent":
        return "%"
    return "0" if key[0].isdigit() else "a" if key[0].isascii() else key[0]


def _in_figures(numerals: str, words: Sequence[str]) -> str:
    """Keep 万 and 亿, in the speaker's script, where they spare a row of zeros."""
    value = number_value(numerals)
    if (spelt_out := figures(numerals).replace("点", ".")).replace(".", "").isdecimal():
        return spelt_out
    count = numerals.rstrip("万亿")
    if "万" not in count and "亿" not in count and count != numerals:
        return _in_figures(count, words) + "".join(words[len(count) :])
    if "亿" in numerals and value % 10**4 == 0:
        return f"{Decimal(int(value)) / 10**8:f}{words[numerals.index('亿')]}"
    whole, point, places = numerals.partition("点")
    return f"{number_value(whole)}.{figures(places)}" if point else str(value)
