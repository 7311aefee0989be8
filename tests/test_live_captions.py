"""`final: false`, and the `settled` offset that comes with it."""

import numpy as np
import pytest

from judou.punctuation.choice import count_settled
from judou.results import Mark, Punctuated

SPEECH = (
    "你食咗飯未呀我哋一齊去啦我今朝七點就起身搭巴士返工點知塞車塞咗成個鐘"
    "老細問我點解遲到我都唔知點答佢你話係咪好慘呀"
)
NO_BIAS = np.zeros(4, np.float32)


def heard(text):
    return [text[:end] for end in range(1, len(text) + 1)]


def test_unfinished_speech_has_no_mark_at_its_end_and_a_bounded_lag(pipeline):
    for text in heard(SPEECH):
        result = pipeline.punctuate(text, final=False, mode="transcript")
        assert all(mark.offset < len(text) for mark in result.marks)
        assert max(len(text) - 32, 0) <= result.settled < len(text)


def test_a_final_result_has_no_settled_offset(pipeline):
    assert pipeline.punctuate(SPEECH).settled is None


@pytest.mark.parametrize("text", ["", " ", "<|yue|>", "多謝你\n"])
def test_text_with_nothing_unfinished_is_settled(pipeline, text):
    assert pipeline.punctuate(text, final=False).settled == len(text)


def test_an_earlier_line_is_finished_and_settled(pipeline):
    result = pipeline.punctuate("🙂多謝你\n如果", final=False)
    assert (result.text, result.settled) == (pipeline.punctuate("🙂多謝你").text + "\n如果", 5)


def test_a_recent_close_call_holds_settled_back_but_an_old_one_does_not():
    def settled(close_call):
        scores = np.tile(np.array([0, -9, -9, -9], np.float32), (100, 1))
        scores[close_call] = [-0.7, -0.7, -9, -9]
        return count_settled(scores, NO_BIAS)

    assert settled(close_call=90) == 90
    assert settled(close_call=10) == settled(close_call=99) > 90


def test_a_mark_that_the_final_mode_would_change_is_not_settled_however_old():
    scores = np.tile(np.array([0, -9, -9, -9], np.float32), (60, 1))
    rival = scores.copy()
    rival[3] = [-9, 0, -9, -9]
    assert count_settled(scores, NO_BIAS, rival) == 3


def test_no_value_straddles_settled_and_the_newest_lies_past_it(pipeline):
    command = "取消导航带我去上海市浦东新区人民医院"
    for result in pipeline.understand(heard(command), final=False):
        assert not any(each.start < result.settled < each.end for each in result.semantics)
    assert result.semantics[-1].start >= result.settled


def test_the_benchmark_counts_marks_that_appear_vanish_or_change_once_settled():
    benchmark = pytest.importorskip("benchmarks.settled")

    def reply(settled, marks):
        marks = [Mark(offset, mark, 1) for offset, mark in marks.items()]
        return Punctuated(text="", marks=marks, sentences=[], models={}, settled=settled)

    replies = [
        reply(8, {2: "，", 4: "，", 8: "。", 11: "，"}),
        reply(6, {2: "，", 6: "，", 8: "？"}),
        reply(None, {2: "，", 4: "，", 8: "。", 12: "。"}),
    ]
    assert benchmark.stability(replies) == (4, 3)
