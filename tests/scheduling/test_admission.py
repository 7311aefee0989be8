from contextlib import ExitStack

import pytest

from judou.scheduling.admission import SMALL_BODY, Admission
from judou.scheduling.errors import OverloadedError

MEGABYTE = 10**6


def test_a_flood_of_large_bodies_leaves_room_for_smaller_ones():
    admission = Admission(16 * MEGABYTE)
    with ExitStack() as tickets:
        with pytest.raises(OverloadedError):
            for _ in range(62):
                tickets.enter_context(admission.ticket()).hold(2 * MEGABYTE)
        assert admission.held == 14 * MEGABYTE
        tickets.enter_context(admission.ticket()).hold(MEGABYTE)
    assert admission.held == 0


def test_an_idle_worker_admits_any_body_and_a_full_one_a_small_body():
    admission = Admission(MEGABYTE)
    with admission.ticket() as first, admission.ticket() as second:
        first.hold(5 * MEGABYTE)
        second.hold(SMALL_BODY)
        with pytest.raises(OverloadedError):
            second.hold(SMALL_BODY + 1)


def test_only_bytes_that_have_arrived_take_room():
    admission = Admission(4 * MEGABYTE)
    with admission.ticket() as stalled, admission.ticket() as other:
        stalled.hold(10, announced=2 * MEGABYTE)
        other.hold(MEGABYTE)
        assert admission.held == MEGABYTE + 10
        with pytest.raises(OverloadedError):
            stalled.hold(20, announced=2 * MEGABYTE)
