"""The forms in which a number is said, and the stretches of a run of numerals that have one."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache

import regex

from judou.text.numbers import DIGIT, TWO_GUESSES, integer_value, is_one_quantity, write_integer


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


_DIGITS = regex.compile(f"(?:(?!两){DIGIT})+")
_NEVER_COUNTED = regex.compile(f"^$|十两|两$|两十|^[零〇]|(?![零〇]){DIGIT}{{2}}")
_PLACES = regex.compile(f"{_DIGITS.pattern}万?亿?")
_DEEP_IN_DIGITS = regex.compile(f"(?<={DIGIT}{{3}})(?={DIGIT}{{3}})")
# Nobody clips across empty places, so 九百万一 is not 9,001,000.
_LAST_MAGNITUDE = regex.compile("(?<=[百千万亿][^零])(?<![百千][万亿].)[十百千](?=万?$)")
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


def find_forms(run: str) -> Iterator[tuple[int, int, Form]]:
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
