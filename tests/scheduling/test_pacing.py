import pytest

from judou.scheduling import pacing
from judou.scheduling.errors import AbandonedError, TooSlowError
from judou.scheduling.pacing import PacedScorer, TimeBudget, current_budget
from judou.scoring import Window

WINDOWS = [Window(["好"] * (50 + index % 7), {"index": [index]}) for index in range(100)]


class Metered:
    """Takes a millisecond of its own clock for each unit: over five seconds for `WINDOWS`."""

    window_size = 64
    clock = 0.0

    def score(self, windows):
        self.clock += sum(len(window.keys) for window in windows) / 1000
        return [window.inputs for window in windows]


@pytest.fixture
def model(monkeypatch):
    model = Metered()
    monkeypatch.setattr(pacing, "thread_time", lambda: model.clock)
    return model


def score(model, is_wanted=lambda: True, deadline=10):
    current_budget.set(TimeBudget(is_wanted, deadline, started=0))
    return PacedScorer(model, "stage").score(WINDOWS)


def test_slices_come_back_in_order(model):
    assert score(model) == [window.inputs for window in WINDOWS]


def test_unwanted_work_stops_at_the_next_slice(model):
    with pytest.raises(AbandonedError):
        score(model, is_wanted=lambda: model.clock < 1)
    assert 1 <= model.clock < 1.2


def test_hopeless_work_stops_long_before_the_deadline(model):
    with pytest.raises(TooSlowError):
        score(model, deadline=4)
    assert model.clock < 0.5
