"""The spaces that Whisper writes for pauses, unlike those that Kaldi writes between all words."""

from bisect import bisect_left
from collections.abc import Iterable

import regex

from judou.text.passages import Passage
from judou.text.words import find_word_interiors

# A mark may stand beside the space already. A blanked tag is longer, and is no space.
_SPACE = regex.compile(r"(?<=\p{Han}[，。？！、]?)[\t\p{Zs}]{1,2}(?=\p{Han})")
_MOST_SPACED = 0.6  # If more of the gaps between words than this have a space, none is a pause.


def find_pause_spaces(passage: Passage, unwritten: Iterable[int] = ()) -> set[int]:
    """Return the Han units that are followed by a space which stands for a pause.

    `unwritten` are the offsets of words that came with a space before them, and lost it in joining.
    A space beside a Latin word is only a habit of typing, so it never counts.
    """
    written = (space.end() for space in _SPACE.finditer(passage.speech, passage.start, passage.end))
    spaced = {bisect_left(passage.starts, offset) - 1 for offset in (*written, *unwritten)}
    if not spaced:
        return spaced
    is_han = [passage.is_han(index) for index in range(len(passage.keys))]
    gaps = {index for index in range(len(is_han) - 1) if is_han[index] and is_han[index + 1]}
    spaced &= gaps
    # A mark may have taken the place of a space, so its gap counts for neither kind.
    unmarked = {index for index in gaps if not passage.gaps[index].written}
    between_words = (unmarked - find_word_interiors(passage.keys)) | spaced
    return set() if len(spaced) > _MOST_SPACED * len(between_words) else spaced
