"""When a match is good enough to replace what was heard.

The thresholds were chosen on held-out dialogues of the navigation training set.
"""

from collections.abc import Sequence
from enum import Enum

from judou.understanding.matching.contrasts import contrasts
from judou.understanding.matching.lexicon import Match


class Standard(Enum):
    """The least score, and the least lead over any other entry."""

    CAUTIOUS = (0.85, 0.05)
    BOLD = (0.4, 0.0)


def choose(heard: str, matches: Sequence[Match], standard: Standard) -> Match | None:
    least, lead = standard.value
    fits = [m for m in matches if m.score >= least - lead and not contrasts(heard, m.name)]
    return fits[0] if fits and fits[0].score >= least else None
