"""When unfinished speech is settled. `final: false` reports this, and a stream commits by it."""

from collections.abc import Sequence

import numpy as np

from judou.scoring import Scores
from judou.text.marks import MarkKind
from judou.text.passages import Passage
from judou.text.terms import Terms

LOOKAHEAD = 10  # So many units must follow a mark before it is settled.
_WORD = LOOKAHEAD / 3  # Ten English words are a long wait, so each counts for this many units.
_DRIFT = 28  # More speech seldom moves a unit's log-odds by more than this divided by its age.


def count_settled(
    passage: Passage, readings: Sequence[Scores], open_to_doubt: range, terms: Sequence[Terms] = ()
) -> int:
    """Count the units before the newest few, or before the first that is in doubt.

    `open_to_doubt` ends with the last unit that was heard, and earlier units cannot wait. A unit
    is in doubt if it is a close call, or if the `readings` choose different marks for it. Those are
    the biased scores of each mode that the finished speech may be read in.
    """
    heard = open_to_doubt.stop
    views = np.stack(readings)[:, open_to_doubt.start : heard]
    weights = [_WORD if passage.outline[index] == "a" else 1 for index in open_to_doubt]
    ages = np.cumsum(weights[::-1])[::-1]
    ranked, kinds = np.sort(views, axis=2), views.argmax(axis=2)
    is_close = (ranked[..., -1] - ranked[..., -2] < _DRIFT / ages).any(axis=0)
    is_open = is_close | (kinds != kinds[0]).any(axis=0) | (ages.round(3) <= LOOKAHEAD)
    count = open_to_doubt.start + int(is_open.argmax())
    count = min([count, *(index.first_unfinished(passage.keys[:heard]) for index in terms)])
    while count and passage.gaps[count - 1][:2] == (None, MarkKind.NONE):
        count -= 1  # A number is settled whole.
    return count
