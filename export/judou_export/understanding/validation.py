"""What a tagger makes of turns that it did not learn: its scores, and the fields tuned on them."""

import logging
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from judou.scoring import Scores
from judou.text.units import unit_keys
from judou.understanding.tags import Span
from judou_export.corpora.turns import Turn
from judou_export.report import Report
from judou_export.understanding.calibration import FEWEST_CASES, fit_calibration, fit_temperature
from judou_export.understanding.evaluation import Item, Scorecard

_THRESHOLDS = (0, 0.3, 0.4, 0.5)  # A value that is likelier than not is never dropped.
_FEWEST_FOR_A_THRESHOLD = 500  # One that fewer values choose can lose far more than it gains.

logger = logging.getLogger(__name__)


class Prediction(NamedTuple):
    turn: Turn
    keys: tuple[str, ...]
    spans: list[Span]
    intents: Sequence[str]
    """The model's intents. Those of cross-validation's models may differ."""
    intent_scores: Scores | None
    """Those of the turn's main request."""
    intent: str | None


def score(predictions: Sequence[Prediction], least_confidence: float = 0) -> Report:
    card = Scorecard()
    for turn, keys, spans, _, _, intent in predictions:
        got = [_item(keys, span) for span in spans if span.confidence >= least_confidence]
        card.add(turn, _expected(turn), got, intent)
    return card.report()


def mean_score(scores: Report) -> float:
    names = scores.headline.keys() & {"accuracy", "f1", "intent"}
    return fmean(scores.headline[name] for name in names)


def tune(predictions: Sequence[Prediction], name: str) -> dict[str, Any]:
    """Return the manifest's threshold and calibration, and the scores under `name`."""
    judged = [
        (span, _item(each.keys, span) in _expected(each.turn))
        for each in predictions
        for span in each.spans
    ]
    if len(predictions) < FEWEST_CASES:
        logger.warning("too few turns to calibrate on, so confidence will be too high")
    thresholds = _THRESHOLDS if len(judged) >= _FEWEST_FOR_A_THRESHOLD else (0,)
    reports = {least: score(predictions, least) for least in thresholds}
    best = max(reports, key=lambda least: mean_score(reports[least]))
    intents = [
        (each.intent_scores, each.intents.index(each.turn.intent))
        for each in predictions
        if each.intent_scores is not None
        and each.turn.intent in each.intents
        and not any(request.refused for request in each.turn.requests or ())
    ]
    kept = [(span, is_right) for span, is_right in judged if span.confidence >= best]
    chances = [(span.confidence * span.label_confidence, is_right) for span, is_right in kept]
    return {
        "least_confidence": best,
        "calibration": fit_calibration(chances),
        "intent_temperature": fit_temperature(intents),
        "scores": {name: reports[best].headline},
    }


def _item(keys: tuple[str, ...], span: Span) -> Item:
    return Item(span.slot, span.action, "".join(keys[span.first : span.last + 1]))


def _expected(turn: Turn) -> list[Item]:
    return [Item(slot, action, "".join(unit_keys(value))) for action, slot, value in turn.triples]
