from hypothesis import given
from hypothesis import strategies as st

from judou.text.windows import plan_windows


@given(st.integers(1, 500), st.integers(12, 160), st.sets(st.integers(1, 500)))
def test_each_unit_is_kept_once_with_context_on_both_sides(length, size, boundaries):
    plans = plan_windows(length, size, sorted(boundaries))
    kept = [unit for plan in plans for unit in range(plan.keep_start, plan.keep_end)]
    assert kept == list(range(length))
    for plan in plans:
        assert plan.end - plan.start <= size
        assert plan.start == 0 or plan.start < plan.keep_start
        assert plan.end == length or plan.end > plan.keep_end


def test_a_window_hands_over_at_a_nearby_boundary():
    assert [plan.keep_end for plan in plan_windows(100, 60, [10, 45])] == [45, 85, 100]
