"""Which units speak for which intent, by ridge regression on a domain's few turns.

From so few examples, a network and a bag of units make different mistakes, so together they make
fewer.
"""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from judou.understanding.intents import OUT_OF_DOMAIN
from judou_export.understanding.tagged import Tagged

# These were chosen on few-example samples of the CAIS and NLPCC training sets.
_PENALTY = 1.0
_LOG_ODDS = 7.5  # An intent gains so much when the regression is sure of it.


def fit_cues(turns: Sequence[Tagged], replies: Collection[str] = ()) -> dict[str, dict[str, float]]:
    """Return each intent's weight for each unit. Every intent counts equally.

    The intents in `replies` get none, since the network has many written examples of those.
    """
    turns = [turn for turn in turns if turn.intent not in (None, OUT_OF_DOMAIN, *replies)]
    sizes = Counter(str(turn.intent) for turn in turns)
    if len(sizes) < 2:
        return {}
    units = sorted({key for turn in turns for key in turn.keys})
    bags = np.array([np.isin(units, turn.keys) for turn in turns], float)
    bags /= np.linalg.norm(bags, axis=1, keepdims=True)
    right = np.array([[turn.intent == intent for intent in sizes] for turn in turns], float)
    penalties = _PENALTY * (right @ [*sizes.values()]) * len(sizes) / len(turns)
    weights = bags.T @ np.linalg.solve(bags @ bags.T + np.diag(penalties), right)
    return {
        intent: dict(zip(units, cues, strict=True))
        for intent, cues in zip(sizes, (_LOG_ODDS * weights.T).round(2).tolist(), strict=True)
    }
