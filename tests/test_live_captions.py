"""`final: false`, and the `settled` offset that comes with it."""

import numpy as np
import pytest

from judou.punctuation.settling import count_settled
from judou.results import Mark, Punctuated
from judou.text.passages import split_passages
from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore
from judou_export.punctuation.evaluation import run_together, strip_marks

SPEECH = (
    "你食咗飯未呀我哋一齊去啦我今朝七點就起身搭巴士返工點知塞車塞咗成個鐘"
    "老細問我點解遲到我都唔知點答佢你話係咪好慘呀"
)


def heard(text):
    return [text[:end] for end in range(1, len(text) + 1)]


def test_unfinished_speech_has_no_mark_at_its_end_and_lags_by_a_window_at_most(scripted_pipeline):
    window_size = scripted_pipeline.engine.models["punctuation"].bundle.manifest.window_size
    for text in heard(SPEECH * 3):
        result = scripted_pipeline.punctuate(text, final=False)
        assert all(mark.offset < len(text) for mark in result.marks)
        assert max(len(text) - window_size, 0) <= result.settled < len(text)


def test_a_final_result_has_no_settled_offset(scripted_pipeline):
    assert scripted_pipeline.punctuate(SPEECH).settled is None


@pytest.mark.parametrize("text", ["", " ", "<|yue|>", "多謝你\n"])
def test_text_with_nothing_unfinished_is_settled(scripted_pipeline, text):
    assert scripted_pipeline.punctuate(text, final=False).settled == len(text)


def test_an_earlier_line_is_finished_and_settled(scripted_pipeline):
    result = scripted_pipeline.punctuate("🙂多謝你\n如果", final=False)
    assert (result.text, result.settled) == (
        scripted_pipeline.punctuate("🙂多謝你").text + "\n如果",
        5,
    )


@pytest.mark.parametrize(
    ("unit", "lead", "settled"),
    [(80, 1, 80), (60, 1, 90), (60, 0, 60), (10, 0, 90)],
    ids=["recent", "older", "a tie", "in a full window"],
)
def test_a_close_call_holds_settled_back_while_it_could_still_turn(unit, lead, settled):
    scores = np.tile(np.array([0, -9, -9, -9], np.float32), (100, 1))
    scores[unit, 1] = -lead
    [passage] = split_passages("好" * 100)
    assert count_settled(passage, [scores], range(54, 100)) == settled


def test_a_mark_that_the_final_mode_would_change_is_not_settled_however_old():
    scores = np.tile(np.array([0, -9, -9, -9], np.float32), (60, 1))
    rival = scores.copy()
    rival[3] = [-9, 0, -9, -9]
    [passage] = split_passages("好" * 60)
    assert count_settled(passage, [scores, rival], range(60)) == 3


@pytest.mark.parametrize("text", ["我们明天一起去公园里面走一走", "we went out to the park"])
def test_a_stream_commits_what_a_partial_result_calls_settled(scripted_pipeline, text):
    settled = scripted_pipeline.punctuate(text, final=False).settled
    assert scripted_pipeline.stream().send(text).committed == text[:settled] != ""


def test_no_value_straddles_settled_and_the_newest_lies_past_it(scripted_pipeline):
    command = "取消导航带我去官员批发市集"
    for result in scripted_pipeline.understand(heard(command), final=False):
        assert not any(each.start < result.settled < each.end for each in result.semantics)
    assert result.semantics[-1].start >= result.settled


def count_changes(replies):
    """Count the settled places that ever held a mark, and those where it later changed."""
    promised, changed, reach = {}, set(), 0
    for reply in replies:
        marks = {mark.offset: mark.mark for mark in reply.marks}
        changed |= {at for at, _ in promised.items() ^ marks.items() if at <= reach}
        settled = max(reach, reply.settled or 0)
        promised |= {at: mark for at, mark in marks.items() if reach < at <= settled}
        reach = settled
    return len(promised.keys() | changed), len(changed)


def test_a_settled_mark_that_appears_vanishes_or_changes_is_counted():
    def reply(settled, marks):
        marks = [Mark(offset, mark, 1) for offset, mark in marks.items()]
        return Punctuated(text="", marks=marks, sentences=[], models={}, settled=settled)

    replies = [
        reply(8, {2: "，", 4: "，", 8: "。", 11: "，"}),
        reply(6, {2: "，", 6: "，", 8: "？"}),
        reply(None, {2: "，", 4: "，", 8: "。", 12: "。"}),
    ]
    assert count_changes(replies) == (4, 3)


def test_under_two_percent_of_settled_marks_change(pipeline, corpora):
    utterances = Sources(CorpusStore(corpora)).documents("ud-cantonese")
    counts = []
    for text in map(strip_marks, run_together(utterances, 3)[::2]):
        partial = pipeline.punctuate(
            [text[:end] for end in range(3, len(text) + 3, 3)], final=False
        )
        counts.append(count_changes([*partial, pipeline.punctuate(text)]))
    marks, changed = np.sum(counts, axis=0)
    assert changed < 0.02 * marks
