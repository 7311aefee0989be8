"""Writing English numbers in figures."""

from collections.abc import Iterator
from functools import cache
from itertools import accumulate

import regex

from judou.text.edits import Edit
from judou.text.english_numbers import SCALES
from judou.values.digits.english.readings import has_second_reading
from judou.values.digits.english.rules import DECADES, ORDINALS, RULES, VALUES
from judou.values.digits.phrases import Phrase

_NUMBER_WORDS = {*VALUES, *SCALES, *ORDINALS, *DECADES} - {"a", "oh"}


@cache  # Compiling takes a noticeable time, and many callers never ask for digits.
def _rules() -> regex.Pattern[str]:
    return regex.compile(RULES)


def write_numbers(phrase: Phrase) -> Iterator[Edit]:
    """Yield the figures to write in a phrase, in order."""
    spelt = [
        f"{key.replace('-', '_') if _NUMBER_WORDS.issuperset(key.split('-')) else key}_"
        for key in phrase.keys
    ]
    outline = "".join(spelt)
    if _NUMBER_WORDS.isdisjoint(outline.split("_")):
        return
    unit_at = {offset: index for index, offset in enumerate(accumulate(map(len, spelt), initial=0))}
    for match in _rules().finditer(outline):
        first, stop = unit_at.get(match.start()), unit_at.get(match.end())
        if first is None or stop is None or not (text := _written(match)):
            continue
        # A capital within a sentence makes a name: Forever Twenty One.
        if any(word.istitle() and len(word) > 1 for word in phrase.words[first or 1 : stop]):
            continue
        if not has_second_reading(phrase, first, stop, is_count=bool(match["n"])):
            yield Edit(first, stop, text)


def _written(match: regex.Match[str]) -> str | None:
    if match["hour"]:
        minutes = f":{_value(match['minute']):02}" if match["minute"] else ""
        half = f" {match['half']}.m." if match["half"] else ""
        return f"{_value(match['hour'])}{minutes}{half}"
    if match["century"]:
        years = (
            f"{DECADES[match['decade']]}s" if match["decade"] else f"{_value(match['years']):02}"
        )
        return f"{_value(match['century'])}{years}"
    if match["millennium"]:
        return "2000"
    if match["nth"]:
        value = _value(match["nth"])
        return f"{value}{match['nth'][-3:-1]}"  # "first" ends as "1st" does.
    if match["digits"]:
        return _digits(match["digits"])
    if not match["n"]:
        return None
    amounts = [_amount(amount) for amount in match.group("low", "n") if amount]
    link = f" {match['link']} "
    if match["dollars"]:
        cents = f".{_value(match['cents']):02}" if match["cents"] else ""
        return link.join(f"${amount}" for amount in amounts) + cents
    return link.join(amounts) + ("%" if match["percent"] else "")


def _amount(words: str) -> str:
    """Keep million and above as words where they spare a row of zeros."""
    *count, last = _split(words)
    if SCALES.get(last, 0) >= 10**6 and all(SCALES.get(word, 0) < 10**6 for word in count):
        return f"{_amount('_'.join(count))} {last}"
    whole, point, places = words.partition("point_")
    value = _value(whole)
    like_a_year = 2000 < value < 2100
    return f"{value:{'' if like_a_year else ','}}{'.' if point else ''}{_digits(places)}"


def _digits(words: str) -> str:
    """Join groups that are read one after another: "three twenty five" is 325."""
    groups = "_".join(str(VALUES[word]) for word in _split(words))
    return regex.sub(r"(?<=[2-9])0_(?=[1-9](?![0-9]))|_", "", groups)


def _value(words: str) -> int:
    total = 0
    for word in _split(words):
        if scale := SCALES.get(word):
            total += total % scale * (scale - 1)
        else:
            total += VALUES.get(word) or ORDINALS.get(word, 0)
    return total


def _split(words: str) -> list[str]:
    return words.replace("_", " ").split()
