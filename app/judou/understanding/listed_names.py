"""Where a passage spells a name of the hints or the ontology, as an input for the tagger.

It lets a tagger keep a name whole though it reads like a refusal or a command (不见不散), and
still find no value in 北京天气.
"""

from collections.abc import Collection, Iterable
from itertools import accumulate, groupby

from judou.text.negations import NEGATIONS
from judou.text.numbers import NUMERALS
from judou.text.passages import Passage
from judou.understanding.matching.acceptance import SHORT_LIST
from judou.understanding.matching.lexicon import LONGEST_INEXACT, Lexicon
from judou.understanding.matching.spelling import spell

LISTED = "listed"
LISTED_LABELS = ("no", "first", "later")


def find_listed(passage: Passage, lexicons: Collection[Lexicon]) -> list[range]:
    """Return the units of the longest name that starts at each unit. One character is no name."""
    pieces, text, offsets = spell_passage(passage)
    ends = {offset: piece.stop for offset, piece in zip(offsets[1:], pieces, strict=True)}
    found = []
    for offset, piece in zip(offsets, pieces, strict=False):
        rest = text[offset : offset + LONGEST_INEXACT]
        lengths = [
            length
            for lexicon in lexicons
            for length in lexicon.prefixes(rest)
            # A long list holds parts of most names that it lacks, which would break those up. So
            # it shows only the names that the tagger could take for a refusal.
            if len(lexicon) <= SHORT_LIST or not NEGATIONS.isdisjoint(rest[:length])
        ]
        if length := max((n for n in lengths if n > 1 and offset + n in ends), default=0):
            found.append(range(piece.start, ends[offset + length]))
    return found


def listed_input(length: int, names: Iterable[range]) -> list[int]:
    """Return each unit's index in `LISTED_LABELS`. Of names that overlap, the longest is shown."""
    values = [0] * length
    for name in sorted(names, key=len, reverse=True):
        if not any(values[name.start : name.stop]):
            values[name.start : name.stop] = [1] + [2] * (len(name) - 1)
    return values


def spell_passage(passage: Passage) -> tuple[list[range], str, list[int]]:
    """Return a passage's pieces, its spelling, and the offset of each piece and of the end."""
    pieces = _pieces(passage)
    starts, speech = passage.starts, passage.speech
    spellings = [spell(speech[starts[piece[0]] : passage.ends[piece[-1]]]) for piece in pieces]
    return pieces, "".join(spellings), [*accumulate(map(len, spellings), initial=0)]


def _pieces(passage: Passage) -> list[range]:
    """Return each unit by itself, but a number's together, because it is spelt as a whole."""
    pieces: list[range] = []
    for is_number, run in groupby(passage.keys, NUMERALS.__contains__):
        start, count = pieces[-1].stop if pieces else 0, len(list(run))
        step = count if is_number else 1
        pieces += [range(at, at + step) for at in range(start, start + count, step)]
    return pieces
