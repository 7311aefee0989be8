"""Spoken numbers in figures, as a careful editor writes them. In doubt, the words stay."""

from collections.abc import Collection, Iterator, Sequence

import regex

from judou.text.codes import find_codes
from judou.text.edits import Edit
from judou.text.numbers import figures
from judou.text.passages import Passage
from judou.text.spaces import find_pause_spaces
from judou.values.digits import chinese, english
from judou.values.digits.phrases import KEPT, Phrase

# An editor may part the guesses of a rough count: 两、三百人.
_TWO_GUESSES = regex.compile(
    "一、[两兩二]|[两兩二]、三|三、[四五]|四、五|五、六|六、七|七、八|八、九"
)
_AFTER_FIGURES = regex.compile(r"(?<=\d\p{Latin}{0,4})")  # Q3, 5G


def write_digits(
    passage: Passage,
    breaks: Collection[int] = (),
    mark_chances: Sequence[float] | None = None,
    kept: Collection[int] = (),
) -> list[Edit]:
    """Return the edits, in order, of each number in a passage that has one clear reading.

    No number runs on after a unit whose index is in `breaks`, or holds one that is in `kept`.
    `mark_chances` is the punctuator's probability of a mark after each unit. A likely mark is
    evidence that one number ends there and another starts.
    """
    speech, starts, ends, kept = passage.speech, passage.starts, passage.ends, set(kept)
    codes = dict(_write_codes(passage, kept))
    kept.update(*codes)
    edits = []
    for units in _split_phrases(passage, set(breaks)):
        phrase = Phrase(
            keys=[KEPT if index in kept else passage.keys[index] for index in units],
            words=[speech[starts[index] : ends[index]] for index in units],
            mark_chances=[0 if mark_chances is None else mark_chances[index] for index in units],
        )
        for language in chinese, english:
            for found in language.write_numbers(phrase):  # Its offsets count the phrase's units.
                said = units[found.start : found.end]
                edits.append(Edit(starts[said[0]], ends[said[-1]], found.text))
    edits = [each for each in sorted(edits) if not _is_a_guess(speech, each)]
    figure_ends = {each.end for each in edits if each.text[-1].isdecimal()}
    return sorted([*codes.values(), *(_set_apart(speech, each, figure_ends) for each in edits)])


def _split_phrases(passage: Passage, breaks: set[int]) -> Iterator[range]:
    """Cut at breaks and at anything written between two units, but for the spaces between words."""
    breaks |= find_pause_spaces(passage)
    first = 0
    for index in range(len(passage.keys) - 1):
        if index in breaks or not passage.only_spaces_within(range(index, index + 2)):
            yield range(first, index + 1)
            first = index + 1
    yield range(first, len(passage.keys))


def _write_codes(passage: Passage, kept: set[int]) -> Iterator[tuple[range, Edit]]:
    """Yield each code that has several spoken digits, with the edit that writes it in one piece."""
    for units in find_codes(passage.keys, passage.outline):
        digits = [index for index in units[1:] if passage.is_han(index)]
        if len(digits) > 1 and kept.isdisjoint(units) and passage.only_spaces_within(units):
            text = "".join(
                figures(passage.keys[index])
                if passage.is_han(index)
                else passage.speech[passage.starts[index] : passage.ends[index]]
                for index in range(digits[0], units.stop)
            )
            yield units, Edit(passage.starts[digits[0]], passage.ends[units[-1]], text)


def _is_a_guess(speech: str, edit: Edit) -> bool:
    return any(_TWO_GUESSES.match(speech, at) for at in (edit.start - 2, edit.end - 1) if at >= 0)


def _set_apart(speech: str, edit: Edit, figure_ends: set[int]) -> Edit:
    """Keep a space between new figures and those beside them: Q3三百万 is not Q3300万."""
    start, end, text = edit.start, edit.end, edit.text
    before = " " if start in figure_ends or _AFTER_FIGURES.match(speech, start) else ""
    after = " " if speech[end : end + 1].isdecimal() and text[-1].isdecimal() else ""
    return Edit(start, end, before + text + after)
