from math import log
from random import Random

import numpy as np
import pytest
from tests.understanding.scripted import triple

from judou.understanding.calibration import calibrate
from judou_export.understanding.calibration import fit_calibration, fit_temperature


@pytest.mark.parametrize(
    ("calibration", "confidence"), [((1, 0), 0.9), ((0.5, 0), 0.75), ((1, -log(9)), 0.5)]
)
def test_a_triple_reports_the_calibrated_confidence(calibration, confidence):
    found = triple("去[to=0.9 旺角]", calibration=calibration)
    assert found.confidence == pytest.approx(confidence, abs=0.001)


def test_fitting_recovers_the_curve_of_an_overconfident_tagger():
    random = Random(1)
    claims = [random.uniform(0.5, 1) for _ in range(5000)]
    judged = [(claim, random.random() < calibrate(claim, 0.5, -0.4)) for claim in claims]
    assert fit_calibration(judged) == pytest.approx((0.5, -0.4), abs=0.11)


def test_too_few_triples_leave_confidence_as_it_is():
    assert fit_calibration([(0.99, False)] * 9) == (1, 0)


@pytest.mark.parametrize(("right", "wrong", "confidence"), [(80, 20, 0.8), (10, 0, 11 / 12)])
def test_an_intents_confidence_becomes_its_share_of_right_answers(right, wrong, confidence):
    scores = np.log([0.99, 0.01])
    temperature = fit_temperature([(scores, 0)] * right + [(scores, 1)] * wrong)
    weights = np.exp(scores / temperature)
    assert weights[0] / weights.sum() == pytest.approx(confidence, abs=0.02)
