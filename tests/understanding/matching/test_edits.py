import pytest
from hypothesis import given
from hypothesis import strategies as st

from judou.understanding.matching.edits import distance, edits
from judou.understanding.matching.sounds import UNLIKE, languages

SPELLINGS = st.text("青清南蓝山三角国a𨋢", max_size=6)


def test_a_closer_sound_costs_less():
    mandarin, _ = languages()
    costs = [mandarin.cost("山", other) for other in "山衫闪伞谈路"]
    assert costs == sorted(set(costs))
    assert (costs[0], costs[-1]) == (0, UNLIKE)


def test_each_language_has_its_own_homophones():
    mandarin, cantonese = languages()
    assert cantonese.cost("黄", "王") < mandarin.cost("黄", "王")
    assert mandarin.cost("是", "室") < cantonese.cost("是", "室")


@given(SPELLINGS, SPELLINGS)
def test_edits_turn_one_spelling_into_the_other_at_the_least_cost(heard, listed):
    changes, mended = edits(heard, listed), heard
    for at, ours, theirs, _ in reversed(changes):
        assert mended[at : at + len(ours)] == ours
        mended = mended[:at] + theirs + mended[at + len(ours) :]
    assert mended == listed
    least = min(distance(heard, listed, language) for language in languages())
    assert sum(edit.cost for edit in changes) == pytest.approx(least)
