"""Writing Mandarin and Cantonese numbers in figures.

There are two steps. The lattice finds the numbers that were clearly said, and then the rules of
style choose those that an editor would write in figures.
"""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import chain

import regex

from judou.text.edits import Edit
from judou.text.numbers import DIGIT, NUMERAL, figures
from judou.values.digits.chinese.lattice import best_reading
from judou.values.digits.chinese.numbers import find_numbers
from judou.values.digits.chinese.rules import RULES
from judou.values.digits.chinese.words import find_words
from judou.values.digits.phrases import Phrase
from judou.values.quantities import number_value

_NUMERAL = regex.compile(NUMERAL)
_SPELT_OUT = regex.compile(f"(?<!{NUMERAL}){NUMERAL}++(?:点{NUMERAL}++){{3}}|{DIGIT}{{2,}}")
_AROUND_NUMERALS = regex.compile(f".{{0,6}}?{NUMERAL}(?:.{{0,18}}?{NUMERAL})*+.{{0,12}}")


def write_numbers(phrase: Phrase) -> Iterator[Edit]:
    """Yield the figures to write in a phrase, in order."""
    outline = _outline_clear_numbers(phrase)
    for match in _rules().finditer(outline):
        if not (spans := match.spans("n")):
            continue
        text, at = "", spans[0][0]
        try:
            for start, stop in spans:
                text += "".join(phrase.words[at:start])
                text += _in_figures(outline[start:stop], phrase.words[start:stop])
                text += "%" if match["percent"] else ""
                at = stop
        except ValueError:  # It is two guesses, as in 两三百.
            continue
        yield Edit(match.start() if match["percent"] else spans[0][0], at, text)


@cache  # Compiling takes a noticeable time, and many callers never ask for digits.
def _rules() -> regex.Pattern[str]:
    return regex.compile(RULES)


def _outline_clear_numbers(phrase: Phrase) -> str:
    letters = [*map(_outline, phrase.keys, phrase.words)]
    outline = "".join(letters)
    # The search ends before the work begins, since it holds 200 bytes for each character.
    for stretch in [slice(*match.span()) for match in _AROUND_NUMERALS.finditer(outline)]:
        letters[stretch] = _keep_clear_numbers(outline[stretch], phrase.mark_chances[stretch])
    return "".join(letters)


def _outline(key: str, word: str) -> str:
    """Return the one character that stands for a unit in the patterns."""
    if key == "么":  # Both 幺, "one", and the 么 of 什么 fold to this key.
        return key if word == "幺" else "麽"
    if key == "percent":
        return "%"
    if key[0].isascii() and key[0].isalnum():
        return "a" if regex.search("[a-z]", key) else "0"
    return key[0]


def _keep_clear_numbers(outline: str, mark_chances: Sequence[float]) -> str:
    """Mask the numerals that are part of a word as `_`, and those that are in doubt as `?`."""
    # Speakers pause, and punctuators put commas, inside a telephone number or an address.
    spelt_out = {at for run in _SPELT_OUT.finditer(outline) for at in range(*run.span())[:-1]}
    mark_chances = [0 if at in spelt_out else chance for at, chance in enumerate(mark_chances)]
    pieces = chain(find_words(outline), find_numbers(outline, mark_chances))
    reading = list(best_reading(pieces, mark_chances))
    starts = {piece.start for piece, _ in reading if piece.numerals}
    stops = {piece.start + piece.numerals for piece, _ in reading if piece.numerals}
    masked = ""
    for (start, stop, _, numerals), is_clear in reading:
        number, rest = outline[start : start + numerals], outline[start + numerals : stop]
        # Two numbers that touch would be hard to tell apart in figures too.
        if not is_clear or (number and (start in stops or start + numerals in starts)):
            masked += _NUMERAL.sub("?", outline[start:stop])
        else:
            masked += number.replace("点", ".") + _NUMERAL.sub("_", rest.replace("百分", "佰分"))
    return masked


def _in_figures(numerals: str, words: Sequence[str]) -> str:
    """Keep 万 and 亿, in the speaker's script, where they spare a row of zeros."""
    count = numerals.rstrip("万亿")
    if "万" not in count and "亿" not in count and count != numerals:
        return _in_figures(count, words) + "".join(words[len(count) :])
    if "." in numerals:
        return ".".join(_in_figures(group, words) for group in numerals.split("."))
    if figures(numerals).isdecimal():
        return figures(numerals)
    value = number_value(numerals)
    if "亿" in numerals and value % 10**4 == 0:
        return f"{Decimal(int(value)) / 10**8:f}{words[numerals.index('亿')]}"
    return str(value)
