"""Restoring capitals: names and acronyms by the model, and sentence starts and `I` by rule."""

from collections.abc import Iterator

import regex

from judou.results import Edit
from judou.scoring import Scores
from judou.text.gaps import JOINED_GAP
from judou.text.marks import CASE_LABELS
from judou.text.passages import Passage

# One word, or a dotted abbreviation. An address or a file name keeps its case.
_WORD = regex.compile(r"(\w++(?:[-&]\w++|\.\w\b)*+\+*+#?)((?:['’]\w++)*+)")


def restore_capitals(passage: Passage, sentence: range, cases: Scores) -> Iterator[Edit]:
    """A word that has a capital already is left as it is."""
    english = not passage.has_han(sentence)
    for index in sentence:
        start, end = passage.starts[index], passage.ends[index]
        spelling = passage.speech[start:end]
        word = spelling.islower() and "_" not in spelling and _WORD.fullmatch(spelling)
        if not word or _is_in_address(passage, index):
            continue
        by_rule = english and (index == sentence.start or word[1] == "i")
        case = CASE_LABELS[cases[index].argmax()]
        if case == "upper":
            restored = word[1].upper() + word[2]  # AI's
        elif case == "capitalised" or by_rule:
            restored = spelling[0].title() + spelling[1:]
        else:
            continue
        if restored != spelling:
            yield Edit(start, end, restored)


def _is_in_address(passage: Passage, index: int) -> bool:
    """Such as the `html` of a URL that has Han characters, or a name after `@` or `#`."""
    start = passage.starts[index]
    joined = index > 0 and passage.gaps[index - 1] is JOINED_GAP
    return joined or passage.speech.endswith(("@", "#", "/"), 0, start)
