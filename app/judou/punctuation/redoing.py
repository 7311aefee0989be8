"""Redoing a recogniser's marks, which then count as evidence and may go."""

from collections.abc import Mapping
from dataclasses import replace

import regex

from judou.punctuation.marked import MarkedPassage
from judou.punctuation.restraint import restrain
from judou.scoring import Scores
from judou.text.edits import Edit
from judou.text.gaps import Gap
from judou.text.marks import MarkKind
from judou.text.numbers import NUMERALS
from judou.text.passages import Passage

# These are in log-odds, and were chosen on validation text.
_FOR_ANY_MARK = 1.0
_FOR_THE_SAME_MARK = 4.0
_AGAINST_NEW_MARKS = 3.0

# Whisper also writes half-width marks in Chinese. A dot before a letter may start a file's type.
_LONE_MARK = regex.compile(r"(?:[，。？]|(?<=\p{Han})(?:[,?]|\.(?![a-zA-Z0-9])))[\t\p{Zs}]*+")
_SPACES_BEFORE_HAN = regex.compile(r"[\t\p{Zs}]++(?=\p{Han})")


def lift_marks(passage: Passage, *, is_finished: bool) -> tuple[Passage, dict[int, Gap]]:
    """Return a passage that has room for a mark where it had one, and the gaps as they were."""
    lifted = {
        index: gap
        for index, gap in enumerate(passage.gaps if is_finished else passage.gaps[:-1])
        if gap.written and _may_go(passage, index)
    }
    gaps = [
        Gap(0, MarkKind.NONE, gap.tail) if index in lifted else gap
        for index, gap in enumerate(passage.gaps)
    ]
    return replace(passage, gaps=gaps), lifted


def _may_go(passage: Passage, index: int) -> bool:
    """Without its mark, two numbers or two Latin words would run together."""
    is_last = index == len(passage.keys) - 1
    end = passage.end if is_last else passage.starts[index + 1]
    mark = _LONE_MARK.match(passage.speech, passage.ends[index], passage.end)
    sides = range(index, index + (1 if is_last else 2))
    are_numbers = all(passage.outline[at] in NUMERALS or passage.outline[at] == "0" for at in sides)
    return bool(mark and mark.end() == end) and passage.has_han(sides) and not are_numbers


def weigh_lifted(scores: Scores, lifted: Mapping[int, Gap]) -> Scores:
    """Favour the marks that the recogniser wrote, and no mark where it wrote none."""
    written = [lifted[index].written if index in lifted else 0 for index in range(len(scores))]
    weighed, units = restrain(scores, written, _AGAINST_NEW_MARKS).copy(), list(lifted)
    weighed[units] = scores[units]
    weighed[units, MarkKind.COMMA :] += _FOR_ANY_MARK
    weighed[units, [gap.written for gap in lifted.values()]] += _FOR_THE_SAME_MARK
    return weighed


def settle_lifted(marked: MarkedPassage) -> list[Edit]:
    """Put back each mark that was chosen again, and return the edits that delete the others."""
    passage, edits = marked.passage, []
    for index, gap in marked.lifted.items():
        if marked.inserted[index] == gap.written:
            passage.gaps[index], marked.inserted[index] = gap, MarkKind.NONE
            continue
        offset = passage.ends[index]
        edits.append(Edit(offset, offset + 1, ""))
        if spaces := _SPACES_BEFORE_HAN.match(passage.speech, offset + 1, passage.end):
            edits.append(Edit(*spaces.span(), ""))
    return edits
