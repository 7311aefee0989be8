from math import log

import pytest
from tests.scripted import punctuate, scripted_engine

from judou import Stream
from judou.requests import StreamOptions, UnderstandRequest


@pytest.fixture(scope="module")
def engine():
    return scripted_engine({"去": "period", "票": "period"}, heads=["marks", "turn_end"])


@pytest.mark.parametrize(
    ("text", "chance"), [("订一张去", 0), ("订一张票", 1), ("票\n去", 0), ("", 0)]
)
def test_a_partial_result_says_whether_its_last_word_ends_a_turn(engine, text, chance):
    [understood] = engine.understand([UnderstandRequest(text=text, final=False)])
    found = punctuate(engine, text, final=False).turn_end
    assert found == understood.turn_end == pytest.approx(chance, abs=0.01)


def test_the_bundles_bias_is_added_to_the_log_odds():
    ends = {"票": {"unfinished": 0.8, "finished": 0.2}}
    biased = scripted_engine(ends=ends, heads=["marks", "turn_end"], turn_end_bias=log(4))
    assert punctuate(biased, "票", final=False).turn_end == pytest.approx(0.5, abs=0.001)


def test_a_final_result_and_a_bundle_without_the_head_have_none(engine):
    assert punctuate(engine, "订一张票").turn_end is None
    assert punctuate(scripted_engine(), "订一张票", final=False).turn_end is None


def test_a_pause_ends_a_sentence_only_where_the_turn_may_be_over(engine):
    stream = Stream(engine, StreamOptions())
    thinking, done = stream.send("订一张去", pause=3), stream.send("票", pause=3)
    assert (thinking.committed, thinking.sentences) == ("订一张去", [])
    assert done.committed.endswith("票。")
    assert thinking.turn_end < 0.5 < done.turn_end
    assert stream.send(final=True).turn_end == 1
