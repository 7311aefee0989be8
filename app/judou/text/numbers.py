"""Numbers, times and street numbers that span several units."""

from collections.abc import Iterator, Sequence

import regex

from judou.text.units import Unit

_DIGIT = "(?:[0〇零一二三四五六七八九两]|(?<![什怎这那多])么)"  # 幺, "one", folds to 么
_MAGNITUDE = "[十廿卅百千万亿]"
_NUMERAL = f"(?:{_DIGIT}|{_MAGNITUDE})"
_NUMBER = regex.compile(
    rf"(?:百分之|第)?{_NUMERAL}++(?:[点时分年月]{_NUMERAL}++)*+(?:点半|[点时分秒年月日号楼室])?"
)


def inside_numbers(units: Sequence[Unit]) -> Iterator[int]:
    """Yield the index of each unit that the next one continues as a number."""
    outline = "".join(
        unit.key[0] if unit.han else "0" if unit.key[0].isdigit() else "a" for unit in units
    )
    for number in _NUMBER.finditer(outline):
        yield from range(number.start(), number.end() - 1)
